// The ensemble stage: a weighted average of trials' fold models.
#pragma once

#include "engine/execution/local_executor.hpp"
#include "engine/tuning/model_selection.hpp"

namespace foldwise {

// Selects the members, and the threshold and estimate for their average. Members that must be
// refitted are limited to `seconds_left`. If none fits the budget, selects the best single trial.
ModelSelection select_ensemble(const Problem& problem, const Tuner& tuner, double seconds_left);

// The weighted average of the members' fold models. `executor` refits those that the search did not
// retain, with bit-identical results. Null if that is cancelled.
PredictorPtr average_fold_models(const Problem& problem, const Tuner& tuner,
                                 const ModelSelection& model_selection, LocalExecutor& executor,
                                 const CancellationToken& stop);

}  // namespace foldwise
