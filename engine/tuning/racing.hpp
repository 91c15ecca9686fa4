// Racing: finds the candidates that are significantly worse on the rows scored so far.
#pragma once

#include "engine/tuning/trial.hpp"

namespace foldwise {

// The number of completed folds at which trials are next compared, given `completed_folds` now.
size_t find_next_checkpoint(const Problem& problem, const CvPartition& partition,
                            size_t completed_folds);

// All `active_trials` have evaluations for the same leading folds of `partition`. A trial is pruned
// if a paired bootstrap shows, with `confidence`, that the incumbent's score is higher.
std::vector<bool> find_trials_to_prune(const Problem& problem, const CvPartition& partition,
                                       std::span<const std::span<const Evaluation>> active_trials,
                                       double confidence, const CancellationToken& stop);

}  // namespace foldwise
