// One search from its spec to its files: the state machine, an executor and an output directory.
#pragma once

#include "engine/execution/local_executor.hpp"
#include "engine/output/output_directory.hpp"
#include "engine/output/result_json.hpp"
#include "engine/session/engine.hpp"
#include "engine/session/replay.hpp"

namespace foldwise {

// A unit for another process. Units of equal affinity share a prepared input.
struct SerializedUnit {
  std::string bytes;
  uint64_t affinity = 0;
};

// Use it from one thread at a time, except for cancel and get_progress.
class Session {
 public:
  // Checks everything that can be checked before a fit. The table is not needed afterwards.
  Session(const Engine& engine, const Table& table, Json spec, const Json& options);

  // Runs whatever units are left, then the refit, and updates the output directory.
  void run();
  void cancel() { search_->cancel(); }
  [[nodiscard]] Json get_progress() const { return search_->get_progress(); }

  // These throw FW_BAD_ARGUMENT until run has succeeded.
  [[nodiscard]] const std::string& result() const;
  [[nodiscard]] std::string summary() const;
  [[nodiscard]] const SearchResult& search_result() const;

  // To drive the search from outside: take the pending units, have any session with the same table,
  // spec and plugins compute them, and submit the results, until none are left. Then call run.
  std::vector<SerializedUnit> take_units();
  std::vector<std::string> compute(std::span<const std::string_view> serialized_units);
  void submit(std::string_view unit_bytes, std::string_view result_bytes);

 private:
  std::vector<const Unit*> get_pending_units();
  void accept(const Unit& unit, UnitResult result);
  void finish_replay();
  void report_results(const FinalizationDeadlines& deadlines);
  void write_results(const Json& importance, const Leaderboard& leaderboard);
  [[nodiscard]] std::vector<OutputDirectory::File> list_files(const Leaderboard& leaderboard) const;
  [[nodiscard]] Digest fingerprint();
  [[nodiscard]] Unit deserialize_unit(std::string_view bytes);

  Resources resources_;
  std::shared_ptr<const Problem> problem_;
  std::optional<Search> search_;
  std::optional<LocalExecutor> executor_;
  std::optional<OutputDirectory> output_directory_;
  std::optional<Replay> replay_;  // with an output directory, until the last round has ended
  std::optional<Warning> replay_warning_;
  std::optional<Digest> fingerprint_;
  SearchResult search_result_;
  std::string result_;
  Json head_;  // of the result
  bool with_importance_ = false;
  bool with_out_of_fold_ = false;
};

}  // namespace foldwise
