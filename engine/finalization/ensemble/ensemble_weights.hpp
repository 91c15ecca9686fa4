// Weighs candidates by greedy forward selection on their out-of-fold predictions (Caruana and
// others, 2004), bagged over bootstrap samples of the rows.
//
// Selection minimises the squared error or, for classes, the log loss expanded to second order
// about the best mixture. Both are quadratic in the weights, so a step needs one column of a Gram
// matrix and no pass over the rows.
#pragma once

#include "engine/metrics/resampling/bootstrap.hpp"

namespace foldwise {

struct EnsembleCandidate {
  Predictions predictions;  // probabilities, or a regressor's values
  bool available = true;    // if not, it only counts towards the optimism
  double cost = 0;          // the members' costs may sum to 1
};

struct EnsembleWeights {
  std::vector<double> weights;     // by candidate; all 0 if none fits the budget
  double inverse_temperature = 1;  // the power to which mixed probabilities are raised
  Predictions predictions;         // the ensemble's, with labels
  double optimism = 0;             // the score's bias from fitting the weights on these rows
};

EnsembleWeights fit_ensemble_weights(const Scorer& scorer, size_t positive, const Targets& y_true,
                                     const BootstrapBlocks& blocks,
                                     std::span<const EnsembleCandidate> candidates, uint64_t seed);

}  // namespace foldwise
