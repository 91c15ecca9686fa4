// The record of finished work units, in SQLite, from which a search resumes. docs/formats.md has
// its tables.
#pragma once

#include <condition_variable>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include "engine/platform/json/digest.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace foldwise {

// Digests of the user's data and spec. No release may change how these are derived.
struct RunIdentity {
  Digest data;
  Digest spec;
};

// Thread-safe. Only one process may have it open; OutputDirectory ensures that.
class Journal {
 public:
  struct Entry {
    Digest setting;      // what the result depends on, apart from the unit and the build
    std::string build;   // the CPU level and the plugins' versions
    std::string limits;  // those that can make a fit fail
    std::string unit;
    std::string result;
  };

  // Throws FW_BAD_SPEC, having changed nothing, if the file records another run, or records none
  // and `may_create` is false. Waits for other processes that are reading it.
  Journal(std::filesystem::path file, const RunIdentity& identity, bool may_create);
  // Commits what it can.
  ~Journal();
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;

  // Visits the entries, oldest first, unchecked and without their results.
  void list(const std::function<void(int64_t id, const Entry& entry)>& visit);
  // Nothing if the entry is damaged.
  [[nodiscard]] std::optional<Entry> read(int64_t id);

  // Moves the entries into one transaction, which is committed within a quarter of a second. One
  // that exceeds SQLite's row size limit is skipped. Throws if an earlier commit failed.
  void add(std::span<Entry> entries);
  // Appends and commits the undamaged entries of another journal of the same run.
  void import_entries(Journal& source);
  // On failure the file is unchanged, and the entries stay pending.
  void commit();

 private:
  struct Close {
    void operator()(sqlite3* database) const;
    void operator()(sqlite3_stmt* statement) const;
  };
  using Statement = std::unique_ptr<sqlite3_stmt, Close>;

  void check(int code) const;
  void execute(const char* sql);
  Statement prepare(const char* sql);
  bool next_row(const Statement& statement) const;
  void create(const RunIdentity& identity);
  void check_identity(const RunIdentity& identity);
  void insert(const std::vector<Entry>& batch);
  void commit_until_closed();

  std::filesystem::path file_;
  std::mutex database_mutex_;  // locked before pending_mutex_
  std::unique_ptr<sqlite3, Close> database_;

  std::mutex pending_mutex_;
  std::vector<Entry> pending_;
  size_t pending_bytes_ = 0;
  bool failing_ = false;
  bool closing_ = false;
  std::condition_variable commit_requested_;
  // Workers may all be inside long fits, so none can be relied on to commit.
  std::thread committer_;
};

}  // namespace foldwise
