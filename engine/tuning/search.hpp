// A search as a state machine. It has no loop of its own: it issues rounds of work units and
// accepts their results from any executor. With nested cross-validation, the rounds of every outer
// fold's search are planned together.
#pragma once

#include <mutex>

#include "engine/plugin_host/host/execution_context.hpp"
#include "engine/tuning/model_selection.hpp"

namespace foldwise {

// An outer fold's best trial, scored on rows that were excluded from its search.
struct OuterFoldResult {
  size_t best_trial_index = 0;
  Evaluation evaluation;
};

class Search {
 public:
  struct Options {
    double started = 0;                 // when the run began, on now()'s clock
    size_t available_bytes = 0;         // the memory limit minus the program and dataset
    double reserved_time_fraction = 0;  // of budget.seconds, for the caller after the refit
  };

  Search(std::shared_ptr<const Problem> problem, const Options& options);

  // The units that have no result yet; opens the next round if there are none. The pointers stay
  // valid until that round opens. Empty when the search has finished. Call it inside Arena::run.
  // Until it returns, other threads may call only get_progress() and cancel().
  std::vector<const Unit*> get_pending_units();
  // Thread-safe. A second result for one unit is ignored.
  void submit(const Unit& unit, UnitResult result);
  // The unit of the open round with this key, or null.
  [[nodiscard]] const Unit* find_unit(Digest key) const;

  // Cancels the units of the open round: at the time limit, or on cancel().
  [[nodiscard]] const CancellationToken& stop() const { return stop_; }
  void cancel() { stop_.cancel(); }
  // Whether later rounds may use this round's folds again.
  [[nodiscard]] bool reuses_folds() const;
  // Upper bound on the bytes that the search holds until the open round ends.
  [[nodiscard]] size_t estimate_held_bytes() const;
  // Thread-safe; docs/embedding.md lists its fields.
  [[nodiscard]] Json get_progress() const;

  [[nodiscard]] const Problem& problem() const { return *problem_; }
  [[nodiscard]] double elapsed() const { return now() - options_.started; }
  // When the last fit must end for the result to be written within budget.seconds; or kNoDeadline.
  [[nodiscard]] double get_finalization_deadline() const;
  // These are final once get_pending_units() is empty.
  [[nodiscard]] const std::deque<Tuner>& tuners() const { return tuners_; }
  [[nodiscard]] const std::vector<std::optional<OuterFoldResult>>& outer() const { return outer_; }
  [[nodiscard]] bool timed_out() const { return timed_out_; }
  [[nodiscard]] bool is_out_of_memory() const;

 private:
  enum class Phase : uint8_t { kTuning, kOuterFolds, kFinished };
  struct JobAssignment {
    size_t tuner = 0;
    Tuner::JobAssignment assignment;  // for an outer fold, `active_trial` is the best trial's index
  };
  struct Progress {
    Phase phase = Phase::kTuning;
    size_t done_count = 0;
    uint64_t planned_count = 0;
    double remaining_work_ratio = HUGE_VAL;  // remaining jobs divided by completed jobs
    Json best_score;
    Json best_params;
  };

  [[nodiscard]] Progress measure_progress() const;
  void open_round();
  void add_tuning_assignments();
  void add_outer_assignments();
  void update_deadline();

  std::shared_ptr<const Problem> problem_;
  Options options_;
  CancellationToken stop_;
  mutable std::mutex mutex_;
  std::deque<Tuner> tuners_;
  std::vector<std::optional<OuterFoldResult>> outer_;  // by tuner index
  Phase phase_ = Phase::kTuning;
  bool timed_out_ = false;
  std::optional<Progress> frozen_progress_;  // set while open_round() runs without the mutex

  std::vector<JobAssignment> assignments_;
  Plan plan_{{}, true};
  std::vector<bool> has_result_;
  mutable std::unordered_map<Digest, size_t, DigestHash>
      unit_index_by_key_;  // built by the first find_unit()
  size_t completed_job_count_ = 0;
  size_t remaining_job_count_ = 0;
};

}  // namespace foldwise
