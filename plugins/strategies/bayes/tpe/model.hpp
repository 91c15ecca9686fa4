// The multivariate tree-structured Parzen estimator.
#pragma once

#include "bayes/history.hpp"

namespace foldwise::bayes::tpe {

// Draws points from a density around the best trials, and returns the new one for which that
// density is highest relative to that of the others. The history must hold at least one successful
// trial.
std::optional<ScoredPoint> suggest(const sdk::Space& space, const History& history,
                                   const sdk::Batch& batch, sdk::Random& random);

}  // namespace foldwise::bayes::tpe
