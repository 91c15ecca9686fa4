// Chooses the probability above which the positive class is predicted.
#pragma once

#include "engine/metrics/score/scorer.hpp"

namespace foldwise {

struct ThresholdSearch {
  double best = 0.5;
  // The labels for each threshold tried, so that estimate_score also corrects for this selection.
  std::vector<Predictions> tried;
  size_t chosen = 0;
};

// Tries 0.5, which wins ties, and the midpoints between adjacent probabilities at 64 quantiles.
ThresholdSearch tune_threshold(const Scorer& scorer, const Targets& y_true,
                               const Predictions& predictions, size_t positive);

}  // namespace foldwise
