#include "engine/output/journal.hpp"

#include <sqlite3.h>

#include <cstring>

#include "engine/platform/message/error.hpp"

namespace foldwise {
namespace {

constexpr int kJournalFormat = 1;
constexpr int kApplicationId = 0x46574a4c;  // "FWJL"
constexpr std::chrono::milliseconds kCommitInterval{250};
constexpr int kBusyTimeoutMilliseconds = 30'000;
// With this many pending bytes, a commit starts without waiting for kCommitInterval.
constexpr size_t kEarlyCommitBytes = size_t{1} << 20;
// Above this, add() commits synchronously, so a slow disk slows the search instead of using memory.
constexpr size_t kMaxPendingBytes = size_t{4} << 20;

std::string_view key_bytes(const Digest& key) {
  return {reinterpret_cast<const char*>(&key), sizeof(key)};
}

int bind_bytes(sqlite3_stmt* statement, int index, std::string_view bytes) {
  return sqlite3_bind_blob64(statement, index, bytes.data(), bytes.size(), SQLITE_STATIC);
}

int bind_text(sqlite3_stmt* statement, int index, const std::string& text) {
  return sqlite3_bind_text(statement, index, text.c_str(), -1, SQLITE_STATIC);
}

std::string_view read_column(sqlite3_stmt* statement, int index) {
  const void* bytes = sqlite3_column_blob(statement, index);
  return {static_cast<const char*>(bytes),
          static_cast<size_t>(sqlite3_column_bytes(statement, index))};
}

// From a row that begins with setting, build, limits and unit.
Journal::Entry read_entry(sqlite3_stmt* row) {
  Journal::Entry entry{{},
                       std::string(read_column(row, 1)),
                       std::string(read_column(row, 2)),
                       std::string(read_column(row, 3))};
  const std::string_view setting = read_column(row, 0);
  if (setting.size() == sizeof(Digest)) std::memcpy(&entry.setting, setting.data(), sizeof(Digest));
  return entry;
}

Digest compute_checksum(const Journal::Entry& entry) {
  return entry.setting.with_bytes(entry.unit).with_bytes(entry.result);
}

// An upper bound.
size_t count_row_bytes(const Journal::Entry& entry) {
  constexpr size_t kHeaderAndDigestBytes = 128;
  return kHeaderAndDigestBytes + entry.build.size() + entry.limits.size() + entry.unit.size() +
         entry.result.size();
}

}  // namespace

void Journal::Close::operator()(sqlite3* database) const {
  sqlite3_close_v2(database);
}

void Journal::Close::operator()(sqlite3_stmt* statement) const {
  sqlite3_finalize(statement);
}

Journal::Journal(std::filesystem::path file, const RunIdentity& identity, bool may_create)
    : file_(std::move(file)) {
  sqlite3* database = nullptr;
  // An absolute path, so that SQLite cannot take it for a URI.
  const int opened = sqlite3_open(std::filesystem::absolute(file_).c_str(), &database);
  database_.reset(database);
  check(opened);
  check(sqlite3_busy_timeout(database, kBusyTimeoutMilliseconds));
  // A commit survives kill -9 without waiting for the disk. After a power failure, an entry's
  // checksum shows whether it is intact.
  execute("PRAGMA page_size = 16384; PRAGMA synchronous = OFF");
  const auto query_integer = [&](const char* sql) {
    const Statement query = prepare(sql);
    next_row(query);
    return sqlite3_column_int(query.get(), 0);
  };
  if (may_create && query_integer("PRAGMA schema_version") == 0) {
    create(identity);
  } else if (query_integer("PRAGMA application_id") != kApplicationId) {
    fail(FW_BAD_SPEC,
         "{} is not a Foldwise journal; choose another directory, or replace it with --overwrite",
         file_.string());
  } else if (const int format = query_integer("PRAGMA user_version"); format > kJournalFormat) {
    fail(FW_BAD_SPEC,
         "{} has format {}, and this version of Foldwise reads format {}; upgrade Foldwise",
         file_.string(), format, kJournalFormat);
  } else {
    check_identity(identity);
  }
  // The reads above have rolled back any interrupted commit, so a remaining rollback file is stale.
  std::filesystem::remove(file_.string() + "-journal");
  // The lock is acquired now and never released, so that no reader can delay a commit.
  execute("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT");
  committer_ = std::thread([this] { commit_until_closed(); });
}

Journal::~Journal() {
  {
    const std::lock_guard lock(pending_mutex_);
    closing_ = true;
  }
  commit_requested_.notify_one();
  committer_.join();
}

void Journal::create(const RunIdentity& identity) {
  execute(
      "BEGIN; CREATE TABLE run (data BLOB, spec BLOB);"
      "CREATE TABLE units (id INTEGER PRIMARY KEY, setting BLOB, build TEXT, limits TEXT,"
      " unit BLOB, checksum BLOB, result BLOB)");
  const Statement row = prepare("INSERT INTO run VALUES (?, ?)");
  check(bind_bytes(row.get(), 1, key_bytes(identity.data)));
  check(bind_bytes(row.get(), 2, key_bytes(identity.spec)));
  check(sqlite3_step(row.get()));
  execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; COMMIT",
                      kApplicationId, kJournalFormat)
              .c_str());
}

void Journal::check_identity(const RunIdentity& identity) {
  const Statement run = prepare("SELECT data, spec FROM run");
  next_row(run);
  const char* mismatch = read_column(run.get(), 1) != key_bytes(identity.spec)   ? "another spec"
                         : read_column(run.get(), 0) != key_bytes(identity.data) ? "other data"
                                                                                 : nullptr;
  if (mismatch != nullptr) {
    fail(FW_BAD_SPEC,
         "{} holds a run with {}; choose another directory, or replace it with --overwrite",
         file_.parent_path().string(), mismatch);
  }
}

void Journal::check(int code) const {
  if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return;
  const char* reason = sqlite3_errmsg(database_.get());
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR) {
    fail(FW_BAD_SPEC, "{} is damaged ({}); start afresh with --overwrite", file_.string(), reason);
  }
  if (code == SQLITE_BUSY) {
    fail(FW_IO_ERROR, "cannot use {}: another process has held a lock on it for {} seconds",
         file_.string(), kBusyTimeoutMilliseconds / 1000);
  }
  fail(FW_IO_ERROR, "cannot use {}: {}", file_.string(), reason);
}

void Journal::execute(const char* sql) {
  check(sqlite3_exec(database_.get(), sql, nullptr, nullptr, nullptr));
}

Journal::Statement Journal::prepare(const char* sql) {
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v2(database_.get(), sql, -1, &statement, nullptr));
  return Statement(statement);
}

bool Journal::next_row(const Statement& statement) const {
  const int code = sqlite3_step(statement.get());
  check(code);
  return code == SQLITE_ROW;
}

void Journal::list(const std::function<void(int64_t, const Entry&)>& visit) {
  const std::lock_guard lock(database_mutex_);
  const Statement rows = prepare("SELECT setting, build, limits, unit, id FROM units ORDER BY id");
  while (next_row(rows)) visit(sqlite3_column_int64(rows.get(), 4), read_entry(rows.get()));
}

std::optional<Journal::Entry> Journal::read(int64_t id) {
  const std::lock_guard lock(database_mutex_);
  const Statement row =
      prepare("SELECT setting, build, limits, unit, checksum, result FROM units WHERE id = ?");
  check(sqlite3_bind_int64(row.get(), 1, id));
  if (!next_row(row)) return std::nullopt;
  Entry entry = read_entry(row.get());
  entry.result = read_column(row.get(), 5);
  if (read_column(row.get(), 4) != key_bytes(compute_checksum(entry))) return std::nullopt;
  return entry;
}

void Journal::add(std::span<Entry> entries) {
  {
    const std::lock_guard lock(pending_mutex_);
    for (Entry& entry : entries) {
      pending_bytes_ += entry.unit.size() + entry.result.size();
      pending_.push_back(std::move(entry));
    }
    if (pending_bytes_ >= kEarlyCommitBytes) commit_requested_.notify_one();
    if (!failing_ && pending_bytes_ < kMaxPendingBytes) return;
  }
  commit();
}

void Journal::import_entries(Journal& source) {
  std::vector<int64_t> ids;
  source.list([&](int64_t id, const Entry&) { ids.push_back(id); });
  for (const int64_t id : ids) {
    if (std::optional<Entry> entry = source.read(id)) add({&*entry, 1});
  }
  commit();
}

void Journal::commit() {
  const std::lock_guard database_lock(database_mutex_);
  std::vector<Entry> batch;
  {
    const std::lock_guard lock(pending_mutex_);
    batch.swap(pending_);
    pending_bytes_ = 0;
    failing_ = false;
  }
  try {
    if (!batch.empty()) insert(batch);
  } catch (...) {
    // After some errors SQLite has rolled back already, and then this one fails harmlessly.
    sqlite3_exec(database_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    const std::lock_guard lock(pending_mutex_);
    pending_.insert(pending_.begin(), std::move_iterator(batch.begin()),
                    std::move_iterator(batch.end()));
    failing_ = true;
    throw;
  }
}

void Journal::insert(const std::vector<Entry>& batch) {
  execute("BEGIN");
  const Statement row = prepare("INSERT INTO units VALUES (NULL, ?, ?, ?, ?, ?, ?)");
  const auto max_row_bytes =
      static_cast<size_t>(sqlite3_limit(database_.get(), SQLITE_LIMIT_LENGTH, -1));
  for (const Entry& entry : batch) {
    if (count_row_bytes(entry) > max_row_bytes) continue;
    const Digest checksum = compute_checksum(entry);
    check(bind_bytes(row.get(), 1, key_bytes(entry.setting)));
    check(bind_text(row.get(), 2, entry.build));
    check(bind_text(row.get(), 3, entry.limits));
    check(bind_bytes(row.get(), 4, entry.unit));
    check(bind_bytes(row.get(), 5, key_bytes(checksum)));
    check(bind_bytes(row.get(), 6, entry.result));
    check(sqlite3_step(row.get()));
    check(sqlite3_reset(row.get()));
  }
  execute("COMMIT");
}

void Journal::commit_until_closed() {
  for (bool last = false; !last;) {
    {
      std::unique_lock lock(pending_mutex_);
      commit_requested_.wait_for(lock, kCommitInterval, [&] {
        return closing_ || (!failing_ && pending_bytes_ >= kEarlyCommitBytes);
      });
      last = closing_;
    }
    // The next add() or commit() hits the same failure, and reports it to its caller.
    sdk::guard([&] { commit(); }, [](fw_status, const char*) {});
  }
}

}  // namespace foldwise
