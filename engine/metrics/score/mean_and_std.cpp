#include "engine/metrics/score/mean_and_std.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

namespace foldwise {
namespace {

// Eight running sums, joined pairwise; long runs are halved first.
double sum_pairwise(std::span<const double> values) {
  if (values.size() > 128) {
    const size_t half = values.size() / 16 * 8;
    return sum_pairwise(values.first(half)) + sum_pairwise(values.subspan(half));
  }
  std::array<double, 8> sums{};
  const size_t unrolled_count = values.size() / 8 * 8;
  for (size_t i = 0; i < unrolled_count; ++i) sums[i % 8] += values[i];
  const auto rest = values.subspan(unrolled_count);
  return std::accumulate(
      rest.begin(), rest.end(),
      ((sums[0] + sums[1]) + (sums[2] + sums[3])) + ((sums[4] + sums[5]) + (sums[6] + sums[7])));
}

}  // namespace

MeanAndStd compute_mean_and_std(std::span<const double> scores) {
  std::vector<double> values(scores.begin(), scores.end());
  std::erase_if(values, [](double value) { return std::isnan(value); });
  const auto count = static_cast<double>(values.size());
  const double mean = sum_pairwise(values) / count;
  for (double& value : values) value = (value - mean) * (value - mean);
  return {mean, std::sqrt(sum_pairwise(values) / count)};
}

}  // namespace foldwise
