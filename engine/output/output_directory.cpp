#include "engine/output/output_directory.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/platform/file/directory_transaction.hpp"
#include "engine/platform/file/file.hpp"
#include "engine/platform/parallel/threads.hpp"

namespace foldwise {
namespace {

namespace fs = std::filesystem;

constexpr const char* kManifestFile = ".foldwise-manifest.json";
constexpr const char* kJournalFile = "journal.sqlite";
constexpr const char* kPendingJournalFile = ".foldwise-pending.sqlite";
constexpr const char* kRollbackFileSuffix = "-journal";  // SQLite's
constexpr std::array kResultFiles{kResultFile,    kModelFile,  kBestSpecFile,
                                  kCvResultsFile, kReportFile, kOutOfFoldFile};

// ("model.fw", ".new") gives "model.new.fw".
std::string insert_suffix(const fs::path& name, std::string_view suffix) {
  return fmt::format("{}{}{}", name.stem().string(), suffix, name.extension().string());
}

// Whether `name` is `base_name`, with or without an inserted suffix.
bool is_variant_of(const fs::path& name, const fs::path& base_name) {
  return name == name.filename() && name.extension() == base_name.extension() &&
         name.stem().stem() == base_name.stem();
}

// The first of ".WORD", ".WORD2", ".WORD3"... that satisfies `is_available`.
std::string find_available_suffix(std::string_view word,
                                  const std::function<bool(const std::string&)>& is_available) {
  std::string suffix = fmt::format(".{}", word);
  for (size_t number = 2; !is_available(suffix); ++number)
    suffix = fmt::format(".{}{}", word, number);
  return suffix;
}

// Null if the file is absent, damaged or the journal of another run.
std::unique_ptr<Journal> open_matching_journal(const fs::path& path, const RunIdentity& identity) {
  try {
    if (fs::exists(path)) return std::make_unique<Journal>(path, identity, /*may_create=*/false);
  } catch (const Failure& failure) {
    if (failure.status() != FW_BAD_SPEC) throw;
  }
  return nullptr;
}

}  // namespace

struct OutputDirectory::PreviousRun {
  [[nodiscard]] bool has_file(const char* base_name) const {
    return std::ranges::any_of(
        digests, [&](const auto& entry) { return is_variant_of(entry.first, base_name); });
  }

  std::optional<RunSummary> summary;
  // Its files that still exist, by name. Without a manifest, as from 1.0.0, the digests are
  // unknown.
  std::map<std::string, std::optional<std::string>> digests;
};

OutputDirectory::OutputDirectory(fs::path path, bool overwrite, const RunIdentity& identity)
    : path_(std::move(path)), lock_(path_) {
  DirectoryTransaction::recover(path_, kResultFile);
  translate_file_errors(path_, [&] { open_journal(overwrite, identity); });
}

void OutputDirectory::open_journal(bool overwrite, const RunIdentity& identity) {
  const fs::path journal_path = path_ / kJournalFile;
  const fs::path pending_path = path_ / kPendingJournalFile;
  if (fs::is_directory(journal_path))
    fail(FW_IO_ERROR, "cannot use {}: it is a directory", journal_path.string());
  const bool has_journal = fs::exists(journal_path);
  // They are one file after a crash that immediately followed the commit.
  if (overwrite ||
      (has_journal && fs::exists(pending_path) && fs::equivalent(pending_path, journal_path))) {
    remove_pending_journal();
  }
  const std::optional<std::string> result_name = find_result_file();
  if (overwrite && (has_journal || result_name)) {
    mode_ = Mode::kOverwrite;
    journal_ = std::make_unique<Journal>(pending_path, identity, /*may_create=*/true);
    return;
  }

  std::unique_ptr<Journal> pending = open_matching_journal(pending_path, identity);
  if (!pending) {
    if (result_name && !has_journal) {
      fail(FW_BAD_SPEC, "{} exists; choose another directory, or replace it with --overwrite",
           (path_ / *result_name).string());
    }
    journal_ = std::make_unique<Journal>(journal_path, identity, /*may_create=*/!result_name);
    return;
  }
  journal_ = open_matching_journal(journal_path, identity);
  if (!journal_) {
    mode_ = Mode::kResumeOverwrite;
    journal_ = std::move(pending);
    return;
  }
  journal_->import_entries(*pending);
  pending.reset();
  remove_pending_journal();
}

void OutputDirectory::commit_journal() {
  if (journal_) journal_->commit();
}

void OutputDirectory::discard_pending_journal() {
  if (mode_ == Mode::kContinue) return;
  journal_.reset();
  translate_file_errors(path_, [&] { remove_pending_journal(); });
}

void OutputDirectory::remove_pending_journal() const {
  fs::remove(path_ / kPendingJournalFile);
  fs::remove(path_ / kPendingJournalFile += kRollbackFileSuffix);
}

std::optional<std::string> OutputDirectory::find_result_file() const {
  for (const char* name : kResultFiles) {
    if (fs::exists(path_ / name)) return name;
  }
  return std::nullopt;
}

bool OutputDirectory::has_out_of_fold() const {
  bool found = false;
  translate_file_errors(path_, [&] {
    found = mode_ == Mode::kContinue && load_previous_run().has_file(kOutOfFoldFile);
  });
  return found;
}

OutputDirectory::PreviousRun OutputDirectory::load_previous_run() const {
  PreviousRun previous;
  if (const std::optional<Manifest> manifest = Manifest::load(path_ / kManifestFile)) {
    for (const auto& [name, digest] : manifest->digests) {
      const auto matches = [&](const char* base_name) { return is_variant_of(name, base_name); };
      if (std::ranges::any_of(kResultFiles, matches) && fs::is_regular_file(path_ / name))
        previous.digests[name] = digest;
    }
    if (!previous.digests.empty()) previous.summary = manifest->summary;
  } else if (fs::exists(path_ / kJournalFile) && fs::is_regular_file(path_ / kResultFile)) {
    for (const char* name : kResultFiles) {
      if (fs::is_regular_file(path_ / name)) previous.digests[name] = std::nullopt;
    }
    const std::string text = read_file_contents(path_ / kResultFile, FW_IO_ERROR);
    sdk::guard([&] { previous.summary = RunSummary::from_result_text(text); },
               [](fw_status, const char*) {});
  }
  return previous;
}

OutputDirectory::Update OutputDirectory::plan_update(std::vector<File> files,
                                                     const RunSummary& summary,
                                                     std::optional<double> time_limit) const {
  Update update{.summary = summary, .files = std::move(files)};
  translate_file_errors(path_, [&] {
    const PreviousRun previous = load_previous_run();
    if (const auto reason = find_reason_to_keep(previous, update, time_limit)) {
      update.files.clear();
      update.warnings.push_back(
          {"previous_run_kept",
           fmt::format("The result files in {} are still those of the previous run, because {}. "
                       "The journal has this run's trials; to continue, run the search {}with a "
                       "larger budget.",
                       path_.string(), *reason,
                       mode_ == Mode::kContinue ? "" : "without --overwrite and ")});
      return;
    }
    classify_existing_files(previous, update);
    rename_conflicting_files(update);
    choose_backup_suffix(update);
  });
  return update;
}

std::optional<std::string> OutputDirectory::find_reason_to_keep(
    const PreviousRun& previous, const Update& update, std::optional<double> time_limit) const {
  if (update.summary.refit_row_count == 0 && fs::exists(path_ / kModelFile))
    return "this run has no model";
  const bool adds_model = !previous.has_file(kModelFile) &&
                          std::ranges::contains(update.files, kModelFile, &File::name);
  if (mode_ != Mode::kContinue || !previous.summary || adds_model) return std::nullopt;
  return find_regression(*previous.summary, update.summary, time_limit);
}

// Decides which existing files become obsolete, and which of those are backed up.
void OutputDirectory::classify_existing_files(const PreviousRun& previous, Update& update) const {
  const auto add_obsolete = [&](const std::string& name, bool needs_backup) {
    update.obsolete_names.push_back(name);
    if (needs_backup) update.backup_names.push_back(name);
  };
  if (mode_ == Mode::kContinue) {
    // A worse run replaces a better one only to restore its absent model, which may have been
    // moved.
    const bool is_worse = previous.summary && previous.summary->score > update.summary.score;
    for (const auto& [name, digest] : previous.digests) {
      const fs::path path = path_ / name;
      if (!digest || (!fs::is_symlink(path) && compute_file_digest(path) == digest))
        add_obsolete(name, !digest || (is_worse && !previous.has_file(kModelFile)));
    }
    return;
  }
  const bool needs_backup =
      mode_ == Mode::kResumeOverwrite || (!update.summary.is_complete() && previous.summary);
  for (const auto& [name, digest] : previous.digests) add_obsolete(name, needs_backup);
  for (const char* suffix : {"", kRollbackFileSuffix}) {
    const std::string name = std::string(kJournalFile) + suffix;
    if (has_entry(path_ / name)) add_obsolete(name, needs_backup);
  }
  for (const File& file : update.files) {
    if (!previous.digests.contains(file.name) && fs::is_regular_file(path_ / file.name))
      add_obsolete(file.name, true);
  }
}

// Gives another name to each new file whose own is taken by a file that stays.
void OutputDirectory::rename_conflicting_files(Update& update) const {
  const auto is_available = [&](const std::string& name) {
    return std::ranges::contains(update.obsolete_names, name) || !has_entry(path_ / name);
  };
  for (File& file : update.files) {
    if (is_available(file.name)) continue;
    const std::string new_name =
        insert_suffix(file.name, find_available_suffix("new", [&](const std::string& suffix) {
                        return is_available(insert_suffix(file.name, suffix));
                      }));
    update.warnings.push_back(
        {"modified_file_kept",
         fmt::format("{} was modified or created outside the search, so it is unchanged. This "
                     "run's version is {}.",
                     (path_ / file.name).string(), new_name)});
    file.name = new_name;
  }
}

void OutputDirectory::choose_backup_suffix(Update& update) const {
  if (update.backup_names.empty()) return;
  std::vector<std::string> new_names;
  update.backup_suffix = find_available_suffix("earlier", [&](const std::string& suffix) {
    new_names.clear();
    for (const std::string& name : update.backup_names)
      new_names.push_back(insert_suffix(name, suffix));
    return std::ranges::none_of(new_names,
                                [&](const std::string& name) { return has_entry(path_ / name); });
  });
  update.warnings.push_back(
      {"previous_files_renamed", fmt::format("The previous files in {} are kept as {}.",
                                             path_.string(), fmt::join(new_names, ", "))});
}

void OutputDirectory::publish(const Update& update, const std::function<bool()>& should_sync) {
  if (update.files.empty()) return;
  const DirectoryTransaction transaction(path_, kResultFile);
  Manifest manifest{.summary = update.summary};
  std::mutex manifest_mutex;
  parallel_for(update.files.size(), [&](size_t index) {
    const File& file = update.files[index];
    const std::optional<std::string> digest =
        compute_file_digest(transaction.stage_file(file.name, file.write_content, should_sync));
    if (!digest) fail(FW_IO_ERROR, "cannot read {} after writing it", (path_ / file.name).string());
    const std::lock_guard lock(manifest_mutex);
    manifest.digests[file.name] = *digest;
  });
  transaction.stage_file(
      kManifestFile, [&](const ByteSink& write) { write(manifest.serialize()); }, should_sync);
  for (const std::string& name : update.backup_names)
    transaction.stage_copy(insert_suffix(name, update.backup_suffix), name);
  if (mode_ != Mode::kContinue) {
    commit_journal();
    journal_.reset();
    transaction.stage_copy(kJournalFile, kPendingJournalFile);
  }
  transaction.commit(update.obsolete_names);
  // The run is published, so a failure to clean up is left to the next one.
  if (mode_ != Mode::kContinue)
    sdk::guard([&] { remove_pending_journal(); }, [](fw_status, const char*) {});
}

}  // namespace foldwise
