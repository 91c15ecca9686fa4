// Scorers of predicted numbers.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "engine/metrics/score/additive.hpp"
#include "engine/metrics/score/families.hpp"

namespace foldwise {
namespace {

double compute_absolute_error(const Targets& y_true, const Predictions& predictions, size_t row) {
  return std::abs(y_true.y[row] - predictions.values[row]);
}

double compute_squared_error(const Targets& y_true, const Predictions& predictions, size_t row) {
  const double error = y_true.y[row] - predictions.values[row];
  return error * error;
}

double compute_relative_error(const Targets& y_true, const Predictions& predictions, size_t row) {
  return compute_absolute_error(y_true, predictions, row) /
         std::max(std::abs(y_true.y[row]), std::numeric_limits<double>::epsilon());
}

// The difference of two logarithms is taken as the logarithm of a ratio, which is half the work.
double compute_squared_log_error(const Targets& y_true, const Predictions& predictions,
                                 size_t row) {
  const double min_value = std::min(y_true.y[row], predictions.values[row]);
  if (min_value < -1) return std::nan("");
  const double error =
      std::log1p(compute_absolute_error(y_true, predictions, row) / (1 + min_value));
  return error * error;
}

double finish_negated_root(std::span<const double> sums, size_t /*positive*/) {
  return -std::sqrt(sums[1] / sums[0]);
}

enum Moment : uint8_t {
  kRows,
  kWeight,
  kTarget,
  kTargetSquared,
  kError,
  kErrorSquared,
  kMomentCount
};

// The first target is subtracted from all, so that a large mean causes no cancellation.
void accumulate_moments(const Targets& y_true, const Predictions& predictions,
                        BlockAccumulator& accumulator) {
  accumulator.add_rows(y_true.rows(), [&](size_t row) {
    const double weight = y_true.weight(row);
    const double target = y_true.y[row] - y_true.y[0];
    const double error = y_true.y[row] - predictions.values[row];
    return std::array<double, kMomentCount>{1,
                                            weight,
                                            weight * target,
                                            weight * target * target,
                                            weight * error,
                                            weight * error * error};
  });
}

// A constant target scores 1 if it is predicted exactly and 0 if not, as in scikit-learn.
double compute_explained_fraction(std::span<const double> sums, double unexplained) {
  if (sums[kRows] < 2 || sums[kWeight] <= 0) return std::nan("");
  const double total_squares = sums[kTargetSquared] - sums[kTarget] * sums[kTarget] / sums[kWeight];
  if (total_squares <= 1e-14 * sums[kTargetSquared]) return unexplained == 0 ? 1 : 0;
  return 1 - unexplained / total_squares;
}

}  // namespace

void add_regression_scorers(std::vector<ScorerPtr>& scorers) {
  using Sums = std::span<const double>;
  const auto add = [&](const char* name, AdditiveScorer::AccumulateFunction accumulate,
                       AdditiveScorer::FinishFunction finish) {
    scorers.push_back(
        std::make_shared<AdditiveScorer>(Scorer::Traits{name}, accumulate, std::move(finish)));
  };
  add("r2", accumulate_moments,
      [](Sums sums, size_t) { return compute_explained_fraction(sums, sums[kErrorSquared]); });
  add("explained_variance", accumulate_moments, [](Sums sums, size_t) {
    return compute_explained_fraction(
        sums, sums[kErrorSquared] - sums[kError] * sums[kError] / sums[kWeight]);
  });
  add("neg_mean_squared_error", accumulate_mean<compute_squared_error>, finish_negated_mean);
  add("neg_root_mean_squared_error", accumulate_mean<compute_squared_error>, finish_negated_root);
  add("neg_mean_absolute_error", accumulate_mean<compute_absolute_error>, finish_negated_mean);
  add("neg_mean_absolute_percentage_error", accumulate_mean<compute_relative_error>,
      finish_negated_mean);
  add("neg_mean_squared_log_error", accumulate_mean<compute_squared_log_error>,
      finish_negated_mean);
  add("neg_root_mean_squared_log_error", accumulate_mean<compute_squared_log_error>,
      finish_negated_root);
}

}  // namespace foldwise
