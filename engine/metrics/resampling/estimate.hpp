// The bootstrap bias-corrected score (BBC-CV: Tsamardinos, Greasidou and Borboudakis, 2018).
//
// Each resample of the out-of-fold predictions selects its own best candidate and scores it on the
// out-of-bag rows. Those scores took no part in the selection, so their mean is free of selection
// bias, and their quantiles give the confidence interval.
#pragma once

#include <functional>
#include <optional>

#include "engine/metrics/resampling/bootstrap.hpp"

namespace foldwise {

struct Estimate {
  void shift(double offset) {
    score += offset;
    low += offset;
    high += offset;
  }

  double score = 0;
  double low = 0;
  double high = 0;
  double standard_error = 0;  // of the best candidate's score
  double optimism = 0;        // the best candidate's pooled score minus `score`
  double constant_score = 0;  // of the best constant prediction
  bool beats_constant = false;
  size_t close_competitor_count = 0;  // distinct candidates not significantly below the best
  size_t resamples = 0;
};

// Computes a candidate's pooled predictions, on any thread. Most are needed only briefly, and
// materializing them all would double the memory that the search's predictions use.
using PredictionProvider = std::function<Predictions()>;

// Earlier `candidates` win ties. Returns nullopt if there are too few blocks, or the score is
// undefined on most resamples.
std::optional<Estimate> estimate_score(const Scorer& scorer, size_t positive,
                                       const OutOfFold& scored, const BootstrapBlocks& blocks,
                                       std::span<const PredictionProvider> candidates,
                                       size_t best_index, uint64_t seed);

}  // namespace foldwise
