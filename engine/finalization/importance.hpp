// The permutation importance of a search's final model, on the best rows that the run has for it.
#pragma once

#include "engine/finalization/search_result.hpp"

namespace foldwise {

// permutation_importance's document, with "on": "holdout" if the model was not fitted on the rows,
// and otherwise "training". It uses fewer rows if the deadline of `stop` is near. Null if there is
// no model; or if it is cancelled, which adds a warning to `search_result`.
Json compute_importance_json(const Search& search, const CancellationToken& stop,
                             SearchResult& search_result);

}  // namespace foldwise
