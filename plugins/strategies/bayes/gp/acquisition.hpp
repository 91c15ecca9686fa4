// Finds the untried point with the highest expected improvement.
#pragma once

#include "bayes/gp/posterior.hpp"

namespace foldwise::bayes::gp {

// The logarithm of the expected improvement on `incumbent`. Unlike the improvement itself, it has a
// useful gradient even far below the incumbent.
Acquisition compute_log_expected_improvement(Prediction prediction, double incumbent);

// Evaluates random points, over the full space and around the best trials, and runs a local search
// from the best few. Returns nullopt if every point visited has been tried.
std::optional<ScoredPoint> maximise_acquisition(
    const sdk::Space& space, const Posterior& posterior,
    const std::function<Acquisition(Prediction)>& acquisition, const History& history,
    const sdk::Batch& batch, sdk::Random& random);

}  // namespace foldwise::bayes::gp
