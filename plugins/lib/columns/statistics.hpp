// Sums, moments and extremes of columns. Missing values are skipped.
#pragma once

#include <limits>

#include "columns/cells.hpp"
#include "columns/sums.hpp"

namespace foldwise::columns {

// All zero for a column with no values.
struct Moments {
  // Whether the variance is within the rounding error of computing it (Chan, Golub and LeVeque).
  [[nodiscard]] bool constant() const {
    const double error = count * std::numeric_limits<double>::epsilon();
    return variance <= error * variance + (error * mean) * (error * mean);
  }

  // Merges in the moments of another set of values.
  void operator+=(const Moments& other);

  double count = 0;
  double mean = 0;
  double variance = 0;
};

Moments compute_moments(std::span<const double> elements);
std::vector<Moments> column_moments(const sdk::Matrix& x, const sdk::Context& context);

// Minimum and maximum. With no values, low is +inf and high is -inf.
struct ValueRange {
  // The order of the comparisons ignores NaN.
  void operator+=(const ValueRange& other) {
    low = other.low < low ? other.low : low;
    high = other.high > high ? other.high : high;
  }

  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();
};

ValueRange compute_range(std::span<const double> elements);
// Both ends are zero for a column with no values.
std::vector<ValueRange> compute_column_ranges(const sdk::Matrix& x, const sdk::Context& context);

// For each column, its weighted sum in each class. Throws, naming `component_name`, if a value is
// negative.
std::vector<double> compute_class_feature_counts(const sdk::Dataset& train,
                                                 const char* component_name,
                                                 const sdk::Context& context);

// The non-missing values, implicit zeros included, in unspecified order.
std::vector<double> collect_non_missing_values(const Cells& elements);

}  // namespace foldwise::columns
