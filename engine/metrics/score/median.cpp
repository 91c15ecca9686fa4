// The weighted median absolute error: the midpoint of the errors at which the cumulative weight
// reaches and exceeds half of the total. Only the errors in a window around the median are sorted.
#include <algorithm>
#include <cmath>

#include "engine/metrics/score/additive.hpp"
#include "engine/metrics/score/argsort.hpp"
#include "engine/metrics/score/families.hpp"

namespace foldwise {
namespace {

struct Window {
  double low = 0;
  double high = HUGE_VAL;
};

// Five standard errors either side of the median of every sixteenth error.
Window estimate_median_window(std::span<const double> errors) {
  constexpr size_t kStride = 16;
  std::vector<double> sample(errors.size() / kStride);
  for (size_t i = 0; i < sample.size(); ++i) sample[i] = errors[i * kStride];
  const ptrdiff_t middle = std::ssize(sample) / 2;
  const auto margin = static_cast<ptrdiff_t>(2.5 * std::sqrt(static_cast<double>(sample.size())));
  if (2 * margin >= middle) return {};
  const auto low = sample.begin() + middle - margin;
  const auto high = sample.begin() + middle + margin;
  std::nth_element(sample.begin(), low, sample.end());
  std::nth_element(low + 1, high, sample.end());
  return {*low, *high};
}

// The rows whose errors are in `window`, in ascending order of error.
Rows sort_rows_in_window(std::span<const double> errors, Window window) {
  Rows rows(errors.size());
  size_t count = 0;
  for (size_t row = 0; row < errors.size(); ++row) {
    rows[count] = static_cast<int32_t>(row);
    count += static_cast<size_t>(errors[row] >= window.low) &
             static_cast<size_t>(errors[row] <= window.high);
  }
  rows.resize(count);
  std::vector<double> inside(count);
  for (size_t i = 0; i < count; ++i) inside[i] = errors[rows[i]];
  return gather(rows, argsort_values(inside));
}

// Searches for each resample's median from the middle of `window`. The result is NaN if the
// resample is empty, and `is_outside_window` is set if a median is outside the window.
std::vector<double> compute_medians(const Targets& y_true, std::span<const double> errors,
                                    const Resamples& resamples, Window window,
                                    bool& is_outside_window) {
  const Rows order = sort_rows_in_window(errors, window);
  const double pivot = order.empty() ? 0 : errors[order[order.size() / 2]];
  const auto first_from_pivot = static_cast<size_t>(
      std::ranges::partition_point(order, [&](int32_t row) { return errors[row] < pivot; }) -
      order.begin());
  const bool has_blocks = resamples.blocks > 1;
  BlockAccumulator accumulator(has_blocks ? &resamples.block_of_row : nullptr, resamples.blocks);
  accumulator.add_rows(errors.size(), [&](size_t row) {
    const double weight = y_true.weight(row);
    // Sums the weight at or above the pivot minus the weight below it, without a branch, which
    // would be mispredicted.
    return std::array{std::copysign(weight, errors[row] - pivot), weight};
  });
  const std::vector<double> totals = accumulator.compute_totals(resamples);

  std::vector<double> medians(resamples.count, std::nan(""));
  for (size_t r = 0; r < resamples.count; ++r) {
    const auto weight = [&](size_t i) {
      return y_true.weight(order[i]) *
             resamples.get_block(has_blocks ? resamples.block_of_row[order[i]] : 0)[r];
    };
    const double half = totals[resamples.count + r] / 2;
    if (half == 0) continue;
    double cumulative_weight = half - totals[r] / 2;
    size_t i = first_from_pivot;
    while (i > 0 && cumulative_weight >= half) cumulative_weight -= weight(--i);
    for (double lower_median = std::nan(""); i < order.size() && cumulative_weight <= half; ++i) {
      if (cumulative_weight < half) lower_median = errors[order[i]];
      cumulative_weight += weight(i);
      if (cumulative_weight > half) medians[r] = (lower_median + errors[order[i]]) / 2;
    }
    is_outside_window |= std::isnan(medians[r]);
  }
  return medians;
}

class MedianError : public Scorer {
 public:
  MedianError() : Scorer({"neg_median_absolute_error"}) {}

  [[nodiscard]] double score(const Targets& y_true, const Predictions& predictions,
                             size_t positive) const override {
    return resample(y_true, predictions, positive, {.blocks = 1, .count = 1, .multiplicities = {1}})
        .front();
  }

  [[nodiscard]] std::vector<double> resample(const Targets& y_true, const Predictions& predictions,
                                             size_t /*positive*/,
                                             const Resamples& resamples) const override {
    std::vector<double> errors(y_true.rows());
#pragma omp simd
    for (size_t row = 0; row < errors.size(); ++row)
      errors[row] = std::abs(y_true.y[row] - predictions.values[row]);
    bool is_outside_window = false;
    std::vector<double> scores = compute_medians(y_true, errors, resamples,
                                                 estimate_median_window(errors), is_outside_window);
    // Weights, or blocks that differ much, can move a median far from the middle row.
    if (is_outside_window)
      scores = compute_medians(y_true, errors, resamples, {}, is_outside_window);
    for (double& value : scores) value = -value;
    return scores;
  }
};

}  // namespace

void add_median_scorer(std::vector<ScorerPtr>& scorers) {
  scorers.push_back(std::make_shared<MedianError>());
}

}  // namespace foldwise
