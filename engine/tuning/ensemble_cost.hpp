// The cost of making a trial an ensemble member, for which the search reserves time.
#pragma once

#include "engine/tuning/trial.hpp"

namespace foldwise {

// Number of a member's leading fold models that the ensemble may include. Repeated folds help to
// fit the weights, but their models would only slow prediction.
size_t count_bagged_folds(const Problem& problem, const Trial& trial);

// Whether members are instead refitted on all searched rows: fold models lack the newest rows of a
// time series, and "refit": "all" requests it. With a holdout, that refit follows its scoring.
bool refits_members(const Problem& problem);

// Estimated single-threaded seconds to fit the models that the trial needs as a member.
double estimate_member_seconds(const Problem& problem, const Trial& trial);

}  // namespace foldwise
