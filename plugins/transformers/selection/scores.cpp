// Univariate scores. Sums of counts are exact, so columns that tie in theory tie here too.
#include "selection/scores.hpp"

#include <cmath>

#include "columns/statistics.hpp"

namespace foldwise::selection {
namespace {

struct PowerSums {
  void operator+=(const PowerSums& other) {
    stored += other.stored;
    sum += other.sum;
    squares += other.squares;
  }

  double stored = 0;
  double sum = 0;
  double squares = 0;
};

// The power sums of each column minus its shift. The shift is 0 unless the mean is so much larger
// than the standard deviation, as for dates, that the variance would suffer cancellation.
struct ShiftedColumns {
  ShiftedColumns(const sdk::Matrix& x, const sdk::Context& context)
      : rows(static_cast<double>(x.rows())), shifts(x.cols()) {
    const auto term = [&](size_t, size_t j, double value) {
      return PowerSums{1, value - shifts[j], (value - shifts[j]) * (value - shifts[j])};
    };
    sums = columns::tally<PowerSums>(x, context, term);
    bool has_shifted_column = false;
    for (size_t j = 0; j < x.cols(); ++j) {
      const auto [count, mean, variance] = get_moments(j);
      if (sums[j].stored < count || mean * mean <= 1e4 * variance) continue;
      shifts[j] = mean;
      has_shifted_column = true;
    }
    if (has_shifted_column) sums = columns::tally<PowerSums>(x, context, term);
  }

  // The sum of the squared distances from the mean.
  [[nodiscard]] double get_sum_of_squares(size_t col) const {
    return sums[col].squares - sums[col].sum * sums[col].sum / rows;
  }
  [[nodiscard]] columns::Moments get_moments(size_t col) const {
    return {rows, shifts[col] + sums[col].sum / rows,
            std::max(get_sum_of_squares(col), 0.0) / rows};
  }

  double rows;
  std::vector<double> shifts;
  std::vector<PowerSums> sums;
};

template <class Score>
std::vector<double> score_columns(const sdk::Dataset& train, const sdk::Context& context,
                                  const Score& score) {
  std::vector<double> scores(train.x.cols());
  runtime::parallel_for_each(context, scores.size(),
                             (10 + 2 * train.classes.size()) * scores.size(),
                             [&](size_t j) { scores[j] = score(j); });
  return scores;
}

std::vector<double> count_class_rows(const sdk::Dataset& train, const char* score) {
  if (train.classes.empty()) {
    throw sdk::Failure(std::string(score) + " needs classes; for regression use \"f_regression\"");
  }
  std::vector<double> sizes(train.classes.size());
  for (size_t i = 0; i < train.rows(); ++i) ++sizes[train.label(i)];
  return sizes;
}

}  // namespace

std::vector<double> f_classif(const sdk::Dataset& train, const sdk::Context& context) {
  const std::vector<double> sizes = count_class_rows(train, "f_classif");
  const double classes = sizes.size() - std::ranges::count(sizes, 0.0);
  const auto n = static_cast<double>(train.rows());
  const ShiftedColumns columns(train.x, context);
  const std::vector<double> by_class = columns::sum_by_class(
      train, context, [&](size_t, size_t j, double value) { return value - columns.shifts[j]; });
  return score_columns(train, context, [&](size_t j) -> double {
    if (columns.get_moments(j).constant()) return NAN;
    const double* const sums = &by_class[j * sizes.size()];
    double between = 0;
    for (size_t c = 0; c < sizes.size(); ++c) {
      if (sizes[c] > 0) between += sums[c] * sums[c] / sizes[c];
    }
    between -= columns.sums[j].sum * columns.sums[j].sum / n;
    const double within = std::max(columns.get_sum_of_squares(j) - between, 0.0);
    return (between / (classes - 1)) / (within / (n - classes));
  });
}

std::vector<double> chi2(const sdk::Dataset& train, const sdk::Context& context) {
  const std::vector<double> sizes = count_class_rows(train, "chi2");
  const std::vector<double> by_class =
      columns::compute_class_feature_counts(train, "chi2", context);
  return score_columns(train, context, [&](size_t j) {
    const double* const observed = &by_class[j * sizes.size()];
    const double total = columns::sum_of(sizes.size(), [&](size_t c) { return observed[c]; });
    double score = 0;
    for (size_t c = 0; c < sizes.size(); ++c) {
      const double expected = sizes[c] / static_cast<double>(train.rows()) * total;
      if (sizes[c] > 0) score += (observed[c] - expected) * (observed[c] - expected) / expected;
    }
    return score;
  });
}

std::vector<double> f_regression(const sdk::Dataset& train, const sdk::Context& context) {
  const columns::Moments target = columns::compute_moments(train.y);
  const ShiftedColumns columns(train.x, context);
  // The centred target sums to zero, so a column need not be centred.
  const std::vector<double> products =
      columns::tally<double>(train.x, context, [&](size_t i, size_t j, double value) {
        return (value - columns.shifts[j]) * (train.y[i] - target.mean);
      });
  return score_columns(train, context, [&](size_t j) {
    const columns::Moments column = columns.get_moments(j);
    if (column.constant() || target.constant()) return 0.0;
    const double covariance = products[j] / target.count;
    const double explained = covariance * covariance / (column.variance * target.variance);
    if (explained >= 1) return std::numeric_limits<double>::max();
    return explained / (1 - explained) * (target.count - 2);
  });
}

}  // namespace foldwise::selection
