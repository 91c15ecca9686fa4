// The directory that receives a search's journal and result files.
//
// Invariant: at every instant, and so after any crash or failed write, the result files and the
// journal are all of the previous run or all of the next. Without `overwrite`, the only files that
// are replaced or removed are those that the manifest shows to be unmodified, and only by a run
// that is no regression. A file that no run wrote is never lost. docs/formats.md has the rules.
#pragma once

#include "engine/output/journal.hpp"
#include "engine/output/manifest.hpp"
#include "engine/platform/file/directory_lock.hpp"
#include "engine/platform/file/file.hpp"

namespace foldwise {

inline constexpr const char* kResultFile = "result.json";
inline constexpr const char* kModelFile = "model.fw";
inline constexpr const char* kBestSpecFile = "best_spec.json";
inline constexpr const char* kCvResultsFile = "cv_results.csv";
inline constexpr const char* kReportFile = "report.html";
inline constexpr const char* kOutOfFoldFile = "out_of_fold.csv";

class OutputDirectory {
 public:
  struct File {
    std::string name;
    ContentWriter write_content;  // called on any thread
  };

  // How the directory will change.
  struct Update {
    RunSummary summary;
    std::vector<File> files;  // under their final names; empty if the previous run is kept
    std::vector<std::string> obsolete_names;
    std::vector<std::string> backup_names;  // the obsolete files that are renamed, not removed
    std::string backup_suffix;
    std::vector<Warning> warnings;
  };

  // Creates and locks the directory. Throws, having changed no content, if it is already locked
  // or, without `overwrite`, if it holds another run.
  OutputDirectory(std::filesystem::path path, bool overwrite, const RunIdentity& identity);

  // The journal is open until publish or discard_pending_journal closes it.
  [[nodiscard]] Journal& get_journal() { return *journal_; }
  void commit_journal();
  // For an overwrite that recorded nothing worth resuming.
  void discard_pending_journal();

  // Whether the run that is being continued has out_of_fold.csv.
  [[nodiscard]] bool has_out_of_fold() const;

  // Changes nothing. `time_limit` is the run's "seconds" budget.
  [[nodiscard]] Update plan_update(std::vector<File> files, const RunSummary& summary,
                                   std::optional<double> time_limit) const;
  // Applies the update atomically. `should_sync` is as for write_new_file.
  void publish(const Update& update, const std::function<bool()>& should_sync);

 private:
  enum class Mode : uint8_t {
    kContinue,        // uses journal.sqlite
    kOverwrite,       // uses a new pending journal, which replaces journal.sqlite on publishing
    kResumeOverwrite  // uses the pending journal of an earlier overwrite, and backs everything up
  };
  struct PreviousRun;

  void open_journal(bool overwrite, const RunIdentity& identity);
  void remove_pending_journal() const;
  [[nodiscard]] std::optional<std::string> find_result_file() const;
  [[nodiscard]] PreviousRun load_previous_run() const;
  [[nodiscard]] std::optional<std::string> find_reason_to_keep(
      const PreviousRun& previous, const Update& update, std::optional<double> time_limit) const;
  void classify_existing_files(const PreviousRun& previous, Update& update) const;
  void rename_conflicting_files(Update& update) const;
  void choose_backup_suffix(Update& update) const;

  std::filesystem::path path_;
  DirectoryLock lock_;
  Mode mode_ = Mode::kContinue;
  std::unique_ptr<Journal> journal_;
};

}  // namespace foldwise
