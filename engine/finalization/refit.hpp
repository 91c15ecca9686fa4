// Fits the final model in the time left by budget.seconds or after a cancellation.
#pragma once

#include "engine/execution/local_executor.hpp"
#include "engine/tuning/search.hpp"

namespace foldwise {

// Cancellation tokens of the stages that follow a search, in order of increasing deadline.
struct FinalizationDeadlines {
  explicit FinalizationDeadlines(const Search& search);

  CancellationToken refit;
  CancellationToken fallback_refit;  // for a fit on fewer rows, if the refit is stopped
  CancellationToken scoring;         // for the holdout and the importances
};

struct RefitResult {
  PredictorPtr predictor;  // null if nothing could be fitted in time
  size_t rows = 0;         // that it was fitted on
  std::vector<Warning> warnings;
};

// Fits the best trial, or the ensemble's members, on `rows`. If time or memory is insufficient and
// `allow_partial` is set, fits on the largest feasible subsample.
RefitResult refit(const Problem& problem, const Tuner& tuner, const ModelSelection& model_selection,
                  const Rows& rows, bool allow_partial, const FinalizationDeadlines& deadlines,
                  const LocalExecutor& executor);

// Returns `fit` of the best trial, or the weighted average of `fit` of each ensemble member.
PredictorPtr fit_selected_model(const Problem& problem, const Tuner& tuner,
                                const ModelSelection& model_selection,
                                const std::function<PredictorPtr(const Trial&)>& fit);

uint64_t derive_refit_seed(const Spec& spec);

}  // namespace foldwise
