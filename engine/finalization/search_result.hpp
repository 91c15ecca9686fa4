// What follows a search: model selection, the refit and the holdout score.
#pragma once

#include "engine/finalization/refit.hpp"

namespace foldwise {

struct SearchResult {
  ModelSelection model_selection;
  std::shared_ptr<const Model> model;  // null without a refit
  std::optional<size_t> refit_rows;    // if there was no time or memory for all of them
  bool is_fitted_on_holdout = false;   // whether the model was fitted on the holdout too
  std::vector<double> holdout_scores;  // by scorer; empty without a holdout
  // Like model_selection.out_of_fold, but for all of each fold's test rows; see
  // cross_val_predict.hpp.
  std::optional<Predictions> full_out_of_fold;
  std::vector<Warning> warnings;
};

// The search must be over. Throws FW_FIT_FAILED if every candidate failed, and FW_NO_TRIAL or
// FW_CANCELLED if none ended. Call it inside Arena::run.
SearchResult finalize_search(const Search& search, const FinalizationDeadlines& deadlines,
                             LocalExecutor& executor);

}  // namespace foldwise
