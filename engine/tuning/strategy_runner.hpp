// Runs a strategy plugin: collects its proposals, rejects duplicates, enforces the trial budget and
// reports observations to it. Used by both Tuner and Study.
#pragma once

#include <cmath>
#include <deque>
#include <unordered_map>

#include "engine/plugin_host/host/execution_context.hpp"
#include "engine/problem/space/space.hpp"
#include "engine/problem/space/strategy.hpp"

namespace foldwise {

// How much of the data a candidate is scored on.
struct Fidelity {
  auto operator<=>(const Fidelity&) const = default;  // NOLINT(modernize-use-nullptr)

  double fraction = 1;
  uint32_t folds = 1;
};

// Large enough to share work widely, and small enough to plan quickly.
constexpr size_t kMaxBatchSize = 4096;

struct Candidate {
  Json initial_params;  // an initial candidate's parameters; otherwise null
  Point point;
  int32_t origin = FW_ORIGIN_PROPOSED;
  Fidelity fidelity;  // of its latest proposal
  bool is_observed = false;
};

struct Observation {
  int32_t state = FW_TRIAL_COMPLETE;
  double score = 0;
  std::vector<double> fold_scores;
  double work = 0;
};

class StrategyRunner {
 public:
  struct Options {
    uint64_t trials = 0;  // 0 for no limit
    uint32_t folds = 1;
    double min_fraction = 1;
    uint64_t seed = 0;
    bool one_at_a_time = false;
    size_t max_batch_size = kMaxBatchSize;
    const CancellationToken* stop =
        nullptr;  // makes ask and tell throw FW_CANCELLED, if the strategy polls it
  };

  // `space` and `strategy` must outlive it. The user's initial candidates are proposed first.
  StrategyRunner(const Space& space, const Strategy& strategy, const Options& options);

  // Appends an initial candidate after the user's.
  void add_initial_candidate(const Point& point);

  // The indices of the next batch's candidates. An empty result, when every candidate has been
  // passed to tell(), means that the strategy has finished.
  std::vector<size_t> ask(double seconds_left = HUGE_VAL);
  void tell(size_t index, const Observation& observation);

  // Adds a candidate that does not count against the budget, unless it is a duplicate.
  std::optional<size_t> add_sibling(std::span<const double> point, Fidelity fidelity);

  [[nodiscard]] const Candidate& candidate(size_t index) const { return candidates_[index]; }
  [[nodiscard]] Json params(size_t index) const;
  [[nodiscard]] size_t count() const { return candidates_.size(); }
  // The candidates that count against the budget.
  [[nodiscard]] uint64_t budgeted_count() const { return budgeted_count_; }
  // Whether the trial budget or the space has no new candidate left.
  [[nodiscard]] bool is_exhausted() const;

 private:
  [[nodiscard]] size_t count_free_proposals() const;
  std::optional<size_t> add(Candidate candidate, uint64_t digest);
  int64_t propose(const fw_proposal& proposal);

  const Space& space_;
  const Descriptor& descriptor_;
  Options options_;
  double space_size_;
  ExecutionContext execution_;
  std::unique_ptr<void, void (*)(void*)> strategy_;
  std::deque<Candidate> initial_candidates_;
  std::deque<Candidate> candidates_;
  std::unordered_map<uint64_t, size_t> index_by_digest_;
  uint64_t budgeted_count_ = 0;
  uint64_t budgeted_before_batch_ = 0;
  std::vector<size_t> batch_;
};

// The trial budget, validated against the strategy; 0 for no limit. `open_ended` means that
// something else, such as a time limit, ends the search.
uint64_t resolve_trial_budget(const Space& space, const Strategy& strategy,
                              std::optional<uint64_t> trials, bool open_ended);

}  // namespace foldwise
