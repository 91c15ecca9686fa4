// Out-of-fold predictions for every row, where the search kept only some.
#pragma once

#include "engine/finalization/search_result.hpp"

namespace foldwise {

// Sets search_result.full_out_of_fold by refitting the best trial or the ensemble's members on each
// fold, unless the model selection already has all those rows. It ignores budget.seconds, since the
// user requested the rows. Adds a warning if it fails or is cancelled.
void cross_val_predict(const Search& search, const LocalExecutor& executor,
                       SearchResult& search_result);

}  // namespace foldwise
