// The Gram matrix of a few columns, for which packing them for a general product is not worthwhile.
#pragma once

#include <array>

#include "linear/dense.hpp"

namespace foldwise::linear {

inline constexpr Index kDotRows = 4;

// Adds a' b to the lower triangle of `sum`. The rows are a multiple of kDotRows. Nine sums at a
// time hide the latency of each.
[[gnu::flatten]] inline void add_lower_dots(const Eigen::Ref<const Dense>& a,
                                            const Eigen::Ref<const Dense>& b,
                                            Eigen::Ref<Dense> sum) {
  using Lanes = Eigen::Array<double, kDotRows, 1>;
  constexpr Index kSide = 3;
  const Index last = a.cols() - 1;
  for (Index j = 0; j <= last; j += kSide) {
    for (Index i = j; i <= last; i += kSide) {
      std::array<const double*, kSide> left;
      std::array<const double*, kSide> right;
      std::array<Lanes, kSide * kSide> dots;
#pragma GCC unroll 9
      for (Index s = 0; s < kSide * kSide; ++s) {
        left[s % kSide] = a.col(std::min(i + s % kSide, last)).data();
        right[s / kSide] = b.col(std::min(j + s / kSide, last)).data();
        dots[s].setZero();
      }
      for (Index row = 0; row < a.rows(); row += kDotRows) {
#pragma GCC unroll 9
        for (Index s = 0; s < kSide * kSide; ++s)
          dots[s] += Lanes::Map(left[s % kSide] + row) * Lanes::Map(right[s / kSide] + row);
      }
#pragma GCC unroll 9
      for (Index s = 0; s < kSide * kSide; ++s) {
        if (i + s % kSide <= last && j + s / kSide <= last)
          sum(i + s % kSide, j + s / kSide) += dots[s].sum();
      }
    }
  }
}

}  // namespace foldwise::linear
