// Column access and column selection for dense and sparse matrices.
#pragma once

#include <foldwise/sdk/output.hpp>
#include <span>
#include <string>
#include <vector>

#include "runtime/parallel_loops.hpp"

namespace foldwise::columns {

// One column: its stored values, and the number of implicit zeros if the matrix is sparse.
struct Cells {
  std::span<const double> stored;
  size_t zeros = 0;
  std::span<const int32_t> rows;  // row of each stored value; empty if the matrix is dense
};

// A view of a dense matrix, or a transposed copy of a sparse one.
class ByColumn {
 public:
  explicit ByColumn(const sdk::Matrix& x);
  Cells operator[](size_t col) const;

 private:
  sdk::Matrix x_;
  std::vector<size_t> starts_;
  std::vector<double> values_;
  std::vector<int32_t> rows_;
};

// Copies sparse `x` to `out`, and calls transform_row(cols, values) to modify each copied row in
// place while it is in the cache.
template <class Transform>
void transform_sparse_rows(const sdk::Matrix& x, const sdk::Output& out,
                           const sdk::Context& context, const Transform& transform_row) {
  const sdk::SparseOutput csr = out.sparse(x.cols(), x.values().size());
  const int64_t* const starts = x.raw().row_starts;
  std::copy_n(starts, x.rows() + 1, csr.row_starts.begin());
  runtime::parallel_for_blocks(
      context, x.rows(), 4 * csr.values.size(), [&](size_t begin, size_t end) {
        const int64_t first = starts[begin];
        std::copy_n(x.raw().indices + first, starts[end] - first, csr.indices.begin() + first);
        std::copy_n(x.raw().values + first, starts[end] - first, csr.values.begin() + first);
        for (size_t i = begin; i < end; ++i) {
          transform_row(x.row(i).indices, csr.values.subspan(starts[i], starts[i + 1] - starts[i]));
        }
      });
}

// Writes the columns with the ascending indices `selected` to `out`, in the layout of `x`.
void select_columns(const sdk::Matrix& x, std::span<const uint32_t> selected,
                    const sdk::Output& out, const sdk::Context& context);

// Whether `selected` is strictly ascending and every index is less than `cols`.
bool are_valid_column_indices(std::span<const uint32_t> selected, size_t cols);

// For messages: column "age".
std::string describe_column(const sdk::Matrix& x, size_t col);

}  // namespace foldwise::columns
