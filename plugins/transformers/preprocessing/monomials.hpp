// The products of columns in a polynomial expansion: their count, order and output indices.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>

namespace foldwise::preprocessing {

// The binomial coefficient; exact while it is far below 2^53.
inline double compute_binomial(size_t n, size_t k) {
  if (k > n) return 0;
  double result = 1;
  for (size_t i = 1; i <= std::min(k, n - k); ++i) {
    result = result * static_cast<double>(n - i + 1) / static_cast<double>(i);
  }
  return result;
}

// A monomial is its factors' column numbers, ascending. They are ordered by degree, then
// lexicographically. Degree 0, the constant, is not among them.
struct Monomials {
  static constexpr size_t kMaxDegree = 100;

  [[nodiscard]] double count(size_t cols, size_t degree) const {
    return compute_binomial(distinct ? cols : cols + degree - 1, degree);
  }

  [[nodiscard]] double count(size_t cols) const {
    double total = 0;
    for (size_t degree = min_degree; degree <= max_degree; ++degree) total += count(cols, degree);
    return total;
  }

  // Calls visit(factors, common_prefix_length) for each monomial. That many leading factors are
  // unchanged from the previous call.
  template <class Visit>
  void for_each(size_t cols, Visit&& visit) const {
    std::array<size_t, kMaxDegree> factors;
    const size_t step = distinct ? 1 : 0;
    for (size_t degree = min_degree; degree <= max_degree && step * (degree - 1) < cols; ++degree) {
      factors[0] = 0;
      for (size_t common_prefix_length = 0;; ++factors[--common_prefix_length]) {
        for (size_t t = common_prefix_length + 1; t < degree; ++t)
          factors[t] = factors[t - 1] + step;
        visit(std::span<const size_t>(factors.data(), degree), common_prefix_length);
        common_prefix_length = degree;
        while (common_prefix_length > 0 &&
               factors[common_prefix_length - 1] + step * (degree - common_prefix_length) + 1 ==
                   cols)
          --common_prefix_length;
        if (common_prefix_length == 0) break;
      }
    }
  }

  // How many monomials of its degree follow the one whose factors are factor(0), factor(1), ...
  template <class Factor>
  [[nodiscard]] double count_following(size_t cols, size_t degree, const Factor& factor) const {
    double following_count = 0;
    for (size_t t = 0; t < degree; ++t) following_count += count(cols - 1 - factor(t), degree - t);
    return following_count;
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(min_degree, max_degree, distinct);
  }

  size_t min_degree = 1;
  size_t max_degree = 2;
  bool distinct = false;  // no factor repeats
};

}  // namespace foldwise::preprocessing
