// The standard normal distribution function.
#pragma once

#include <cmath>
#include <numbers>

namespace foldwise {

inline double normal_cdf(double z) {
  return std::erfc(-z / std::numbers::sqrt2) / 2;
}

}  // namespace foldwise
