#include "engine/metrics/score/additive.hpp"

namespace foldwise {

std::vector<double> BlockAccumulator::compute_totals(const Resamples& resamples) const {
  const size_t count = resamples.count;
  std::vector<double> all(width_ * count);
  for (size_t block = 0; block < blocks_; ++block) {
    const float* multiplicities = resamples.get_block(block);
    for (size_t k = 0; k < width_; ++k) {
      const double block_sum = get_block(block)[k];
      if (block_sum == 0) continue;
      double* total = &all[k * count];
#pragma omp simd
      for (size_t r = 0; r < count; ++r) total[r] += block_sum * multiplicities[r];
    }
  }
  return all;
}

double AdditiveScorer::score(const Targets& y_true, const Predictions& predictions,
                             size_t positive) const {
  BlockAccumulator accumulator(nullptr, 1);
  accumulate_(y_true, predictions, accumulator);
  return finish_(accumulator.get_block(0), positive);
}

std::vector<double> AdditiveScorer::resample(const Targets& y_true, const Predictions& predictions,
                                             size_t positive, const Resamples& resamples) const {
  BlockAccumulator accumulator(&resamples.block_of_row, resamples.blocks);
  accumulate_(y_true, predictions, accumulator);
  const size_t width = accumulator.get_block(0).size();
  const size_t count = resamples.count;
  const std::vector<double> totals = accumulator.compute_totals(resamples);
  std::vector<double> scores(count);
  std::vector<double> sums(width);
  for (size_t r = 0; r < count; ++r) {
    for (size_t k = 0; k < width; ++k) sums[k] = totals[k * count + r];
    scores[r] = finish_(sums, positive);
  }
  return scores;
}

}  // namespace foldwise
