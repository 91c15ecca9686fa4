// Blocked left-looking Cholesky factorization. Nearly all its work is in large matrix products.
#pragma once

#include <Eigen/Core>

#include "runtime/parallel_loops.hpp"

namespace foldwise::linalg {

inline constexpr Eigen::Index kPanelCols = 48;

// Overwrites the rows of `lower` from `first_row` on with those of its Cholesky factor; earlier
// rows must already be factored. Elements just above the diagonal are overwritten, and must be
// finite. Returns false if the matrix is not positive definite. subtract(target, a, b) computes
// target -= a b' with the product that suits the precision.
template <class Matrix, class Subtract>
bool factor_rows(Eigen::Ref<Matrix> lower, Eigen::Index first_row, const Subtract& subtract,
                 const sdk::Context& context) {
  using Eigen::Index;
  const Index size = lower.rows();
  for (Index first = 0; first < size; first += kPanelCols) {
    const Index last = std::min(first + kPanelCols, size);
    // The panel's diagonal block must already be factored, unless these rows lie in it.
    const auto eliminate = [&](Index row, Index count) {
      if (first > 0) {
        subtract(lower.block(row, first, count, last - first), lower.block(row, 0, count, first),
                 lower.block(first, 0, last - first, first));
      }
      for (Index j = first; j < last; ++j) {
        const Index top = std::max(row, j);
        auto column = lower.col(j).segment(top, row + count - top);
        column.noalias() -= lower.block(top, first, column.size(), j - first) *
                            lower.row(j).segment(first, j - first).transpose();
        if (top == j && !(column[0] > 0)) return false;
        column *= 1 / (top == j ? std::sqrt(column[0]) : lower(j, j));
      }
      return true;
    };
    const Index top = std::max(first_row, first);
    if (top < last && !eliminate(top, last - top)) return false;
    const Index below = std::max(first_row, last);
    if (below == size) continue;
    const size_t rows = size - below;
    const size_t work = rows * (last + 100) * kPanelCols * sizeof(typename Matrix::Scalar) / 128;
    const size_t max_parts = rows * sizeof(typename Matrix::Scalar) / 1024;
    runtime::for_each_part(
        context, rows, runtime::parts_for(work, max_parts), [&](size_t, size_t begin, size_t end) {
          eliminate(below + static_cast<Index>(begin), static_cast<Index>(end - begin));
        });
  }
  return true;
}

}  // namespace foldwise::linalg
