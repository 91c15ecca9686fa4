#include "engine/tuning/ensemble_cost.hpp"

#include <algorithm>

namespace foldwise {

size_t count_bagged_folds(const Problem& problem, const Trial& trial) {
  const Splitter& splitter = problem.spec.cv.splitter;
  return splitter.repeats > 1 ? std::min(splitter.count, trial.folds.size()) : trial.folds.size();
}

bool refits_members(const Problem& problem) {
  return problem.folds.forward || (problem.spec.refit == Refit::kAll && !problem.spec.holdout);
}

double estimate_member_seconds(const Problem& problem, const Trial& trial) {
  const CvPartition& partition = problem.folds.main();
  double seconds = 0;
  for (const Evaluation& fold : std::span(trial.folds).first(count_bagged_folds(problem, trial))) {
    seconds += fold.model ? 0 : fold.chain_seconds;
  }
  if (refits_members(problem))
    seconds = estimate_refit_seconds(problem, partition, trial, partition.rows.size());
  if (problem.spec.refit == Refit::kAll && problem.spec.holdout) {
    seconds += estimate_refit_seconds(problem, partition, trial, problem.data.rows());
  }
  return seconds;
}

}  // namespace foldwise
