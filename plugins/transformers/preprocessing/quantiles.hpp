// Sample quantiles, rounded as NumPy rounds them so that ties fall the same way.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace foldwise::preprocessing {

// The quantiles of `values` at ascending `percents`, by one of numpy.percentile's methods. It
// reorders `values`, which must hold no NaN. With no values, every quantile is zero.
std::vector<double> compute_percentiles(std::span<double> values, std::span<const double> percents,
                                        std::string_view method = "linear");

double compute_median(std::span<double> values);

// The most frequent of `values`, and the smallest of those that tie. It reorders them.
double compute_mode(std::span<double> values);

// `count` evenly spaced numbers that include both ends, as numpy.linspace gives them.
std::vector<double> linspace(double low, double high, size_t count);

// The standard normal distribution's quantile function, for a probability in (0, 1).
double normal_quantile(double probability);

// How many of the ascending `values` are at most `value`. It does not branch on the data.
inline size_t count_at_most(std::span<const double> values, double value) {
  if (values.empty()) return 0;
  size_t first = 0;
  for (size_t length = values.size(); length > 1; length -= length / 2) {
    first += values[first + length / 2] <= value ? length / 2 : 0;
  }
  return first + (values[first] <= value ? 1 : 0);
}

}  // namespace foldwise::preprocessing
