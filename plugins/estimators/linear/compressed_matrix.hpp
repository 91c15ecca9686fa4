// Sparse matrices and their products.
#pragma once

#include <vector>

#include "linear/dense.hpp"
#include "runtime/vectors.hpp"

namespace foldwise::linear {

// A sparse matrix stored line by line, where a line is a row or a column.
struct CompressedMatrix {
  std::vector<int64_t> starts{0};
  runtime::UninitializedVector<int32_t> indices;
  runtime::UninitializedVector<double> values;

  [[nodiscard]] Index line_count() const { return static_cast<Index>(starts.size()) - 1; }

  template <class ArrayView>
  [[nodiscard]] double dot(Index line, const ArrayView& elements) const {
    // Two sums halve the chain of dependent additions.
    double even = 0;
    double odd = 0;
    const int64_t end = starts[line + 1];
    int64_t e = starts[line];
    for (; e + 1 < end; e += 2) {
      even += values[e] * elements[indices[e]];
      odd += values[e + 1] * elements[indices[e + 1]];
    }
    if (e < end) even += values[e] * elements[indices[e]];
    return even + odd;
  }

  void prefetch(Index line) const {
    for (int64_t e = starts[line]; e < starts[line + 1]; e += 8) {
      __builtin_prefetch(&values[e]);
      __builtin_prefetch(&indices[e]);
    }
  }

  void add_to(Index line, double factor, double* elements) const {
    for (int64_t e = starts[line]; e < starts[line + 1]; ++e)
      elements[indices[e]] += factor * values[e];
  }
};

// `lines` is the number of lines of the result.
CompressedMatrix transpose_matrix(const CompressedMatrix& matrix, Index lines);

// out += A in, given A both by its rows and by its columns.
void add_sparse_product(const CompressedMatrix& rows, const CompressedMatrix& columns,
                        const Eigen::Ref<const Dense>& in, Eigen::Ref<Dense> out,
                        const sdk::Context& context);

// Adds weight * v v' for one line v to the upper triangle, starting at (offset, offset).
void add_outer_product(const CompressedMatrix& matrix, Index line, double weight, Index offset,
                       Dense& upper);

}  // namespace foldwise::linear
