// The search on one CvPartition, as a state machine: it issues rounds of jobs, accepts their
// results in any order, and reports them to the strategy in the order proposed.
#pragma once

#include <map>
#include <set>

#include "engine/tuning/retention_limits.hpp"
#include "engine/tuning/trial.hpp"

namespace foldwise {

class Tuner {
 public:
  // A job, and where its result belongs.
  struct JobAssignment {
    Job job;
    size_t active_trial = 0;
    size_t position = 0;  // index into the partition's folds
  };

  // Data released by trials, for the caller to free once it holds no lock.
  using DeferredDeletions = std::vector<std::pair<CandidatePipelinePtr, std::vector<Evaluation>>>;

  // `available_bytes` is as for RetentionLimits.
  Tuner(const Problem& problem, const CvPartition& partition, const CancellationToken& stop,
        size_t available_bytes);

  // Call it once every assignment of the last round is recorded. Empty when tuning has finished. If
  // the stop is requested it may throw FW_CANCELLED, after which it must not be called again.
  std::vector<JobAssignment> plan_next_round();
  void record(const JobAssignment& assignment, Evaluation evaluation, double elapsed);
  DeferredDeletions take_deferred_deletions() { return std::exchange(deferred_deletions_, {}); }

  [[nodiscard]] const CvPartition& partition() const { return partition_; }
  [[nodiscard]] const std::deque<Trial>& trials() const { return trials_; }
  [[nodiscard]] const Point& point(size_t trial) const {
    return strategy_runner_.candidate(trial).point;
  }
  // The highest-scoring trial at the highest fidelity; ties go to the lowest index.
  [[nodiscard]] std::optional<size_t> best_trial_index() const { return best_; }
  // Excludes siblings.
  [[nodiscard]] size_t finalized_count() const { return finalized_count_; }
  // The expected trial count, excluding siblings; 0 if only the time limit ends the search.
  [[nodiscard]] uint64_t planned_trial_count() const { return planned_; }
  [[nodiscard]] uint64_t unproposed_trial_count() const {
    return planned_ - std::min(planned_, strategy_runner_.budgeted_count());
  }
  [[nodiscard]] bool is_last_batch() const { return strategy_runner_.is_exhausted(); }

  [[nodiscard]] const RetentionLimits& limits() const { return limits_; }
  [[nodiscard]] size_t retained_count() const { return retained_.size(); }
  // Upper bound on the bytes that the tuner holds until the open round ends.
  [[nodiscard]] size_t estimate_held_bytes() const;
  // Whether the memory limit reduced a batch or evicted predictions; and whether it ended tuning.
  [[nodiscard]] bool is_memory_limited() const { return is_memory_limited_; }
  [[nodiscard]] bool is_out_of_memory() const { return is_out_of_memory_; }

 private:
  // A trial of the open batch.
  struct ActiveTrial {  // NOLINT(bugprone-exception-escape): a Json only asserts as it moves
    size_t trial = 0;
    Fidelity target;
    Json params;
    std::string params_text;
    CandidatePipelinePtr
        candidate_pipeline;  // null if the parameters were rejected; `folds` has the error
    std::vector<Evaluation> folds;
    size_t pending_job_count = 0;
    bool is_finalized = false;
  };
  using RankKey = std::tuple<Fidelity, double, int64_t>;  // greater is better

  bool open_batch();
  void add_siblings(size_t index, std::vector<size_t>& indices);
  [[nodiscard]] ActiveTrial make_active_trial(size_t index) const;
  void start_trial(ActiveTrial& active_trial);
  void prune_trials();
  void close_batch();
  void finalize_trial(ActiveTrial& active_trial, double elapsed);
  void update_best_trial(size_t index, const std::optional<RankKey>& previous_key);
  void retain_model(Evaluation& evaluation);
  void update_retained_trials(size_t index);
  void release_trial(size_t index);
  [[nodiscard]] RankKey get_rank_key(size_t index) const;

  const Problem& problem_;
  const CvPartition& partition_;
  const Strategy& strategy_;
  const CancellationToken& stop_;
  RetentionLimits limits_;
  StrategyRunner strategy_runner_;
  uint64_t planned_;
  std::deque<Trial> trials_;
  std::vector<ActiveTrial> batch_;
  size_t completed_folds_ = 0;  // by the active trials that have not been pruned
  size_t finalized_count_ = 0;
  double elapsed_ = 0;
  bool is_memory_limited_ = false;
  bool is_out_of_memory_ = false;
  DeferredDeletions deferred_deletions_;
  std::optional<size_t> best_;
  // The top trials, which keep their predictions.
  std::set<RankKey> retained_;
  // For an ensemble, the top trials of each estimator, which keep their fold models too.
  std::map<const Descriptor*, std::set<RankKey>> eligible_;
  std::shared_ptr<std::atomic<size_t>> model_bytes_ = std::make_shared<std::atomic<size_t>>(0);
};

}  // namespace foldwise
