// Quantiles by selection: only the ranks that are read are moved to their sorted positions.
#include "preprocessing/quantiles.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <numbers>
#include <numeric>

namespace foldwise::preprocessing {
namespace {

// Lomuto's partition without a branch on the data. Returns the end of the values that satisfy
// `predicate`.
template <class Predicate>
size_t partition_values(std::span<double> values, size_t begin, size_t end,
                        const Predicate& predicate) {
  size_t front = begin;
  for (size_t i = begin; i < end; ++i) {
    const double value = values[i];
    values[i] = values[front];
    values[front] = value;
    front += static_cast<size_t>(predicate(value));
  }
  return front;
}

// Quickselect for many ascending ranks at once. After `depth` partitions it falls back to
// std::sort.
void select_ranks(std::span<double> values, size_t begin, size_t end, std::span<const size_t> ranks,
                  size_t depth) {
  for (; !ranks.empty(); --depth) {
    if (end - begin <= 12 || depth == 0) {
      return std::sort(values.data() + begin, values.data() + end);
    }
    const size_t quarter = (end - begin) / 4;
    const auto [low, high] = std::minmax(values[begin + quarter], values[end - quarter]);
    const double pivot = std::clamp(values[begin + 2 * quarter], low, high);
    size_t middle = partition_values(values, begin, end, [=](double v) { return v < pivot; });
    const bool pivot_is_min = middle == begin;
    // If the pivot is the minimum, its copies are in sorted position once they are at the front.
    if (pivot_is_min)
      middle = partition_values(values, begin, end, [=](double v) { return v == pivot; });
    const size_t before = std::ranges::lower_bound(ranks, middle) - ranks.begin();
    if (!pivot_is_min) select_ranks(values, begin, middle, ranks.first(before), depth - 1);
    ranks = ranks.subspan(before);
    begin = middle;
  }
}

// Where quantile `q` lies among `n` sorted values, counting from zero (Hyndman and Fan, 1996).
double compute_quantile_position(double n, double q, std::string_view method) {
  if (method == "linear") return (n - 1) * q;
  if (method == "inverted_cdf") return std::ceil(n * q - 1);
  if (method == "averaged_inverted_cdf") {
    const double position = n * q - 1;
    return position == std::floor(position) ? position + 0.5 : std::ceil(position);
  }
  if (method == "closest_observation") {
    const double position = n * q - 1 - 0.5;
    return std::fmod(position, 2) == 1 ? position : std::floor(position) + 1;
  }
  const double alpha = method == "hazen"             ? 0.5
                       : method == "median_unbiased" ? 1 / 3.0
                       : method == "normal_unbiased" ? 3 / 8.0
                                                     : 0;
  const double beta = method == "interpolated_inverted_cdf" ? 1 : alpha;
  return n * q + (alpha + q * (1 - alpha - beta)) - 1;
}

}  // namespace

std::vector<double> compute_percentiles(std::span<double> values, std::span<const double> percents,
                                        std::string_view method) {
  std::vector<double> results(percents.size());
  if (values.empty()) return results;
  const auto n = static_cast<double>(values.size());
  std::vector<size_t> ranks;
  for (size_t k = 0; k < percents.size(); ++k) {
    results[k] = std::clamp(compute_quantile_position(n, percents[k] / 100, method), 0.0, n - 1);
    for (const double rank : {std::floor(results[k]), std::ceil(results[k])}) {
      if (ranks.empty() || rank > ranks.back()) ranks.push_back(static_cast<size_t>(rank));
    }
  }
  select_ranks(values, 0, values.size(), ranks, 4 * std::bit_width(values.size()));
  for (double& result : results) {
    const double low = values[static_cast<size_t>(result)];
    const double high = values[static_cast<size_t>(std::ceil(result))];
    const double fraction = result - std::floor(result);
    result = fraction < 0.5 ? low + (high - low) * fraction : high - (high - low) * (1 - fraction);
  }
  return results;
}

double compute_median(std::span<double> values) {
  return compute_percentiles(values, std::array{50.0})[0];
}

double compute_mode(std::span<double> values) {
  std::vector<size_t> ranks(values.size());
  std::iota(ranks.begin(), ranks.end(), 0);
  select_ranks(values, 0, values.size(), ranks, 4 * std::bit_width(values.size()));
  double best = 0;
  size_t longest = 0;
  for (size_t i = 0, run = 0; i < values.size(); ++i) {
    run = i > 0 && values[i] == values[i - 1] ? run + 1 : 1;
    if (run > longest) best = values[i];
    longest = std::max(longest, run);
  }
  return best;
}

std::vector<double> linspace(double low, double high, size_t count) {
  std::vector<double> points(count, low);
  if (count < 2) return points;
  const double step = (high - low) / static_cast<double>(count - 1);
  for (size_t i = 0; i < count; ++i) points[i] += static_cast<double>(i) * step;
  points.back() = high;
  return points;
}

double normal_quantile(double probability) {
  using Policy = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * probability, Policy());
}

}  // namespace foldwise::preprocessing
