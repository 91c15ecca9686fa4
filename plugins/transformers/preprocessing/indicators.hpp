// Writes an indicator matrix, in which each input column sets at most one output column per row to
// 1.
#pragma once

#include "columns/cells.hpp"

namespace foldwise::preprocessing {

// Input column j owns the output columns from starts[j] to starts[j + 1]. get_active_index(row, j)
// returns the offset among them of the column that is 1, or a negative value for none.
template <class GetIndex>
void write_indicators(size_t rows, std::span<const size_t> starts, bool sparse,
                      const sdk::Output& out, const sdk::Context& context,
                      const GetIndex& get_active_index) {
  const size_t features = starts.size() - 1;
  if (!sparse) {
    const sdk::DenseOutput dense = out.dense(starts.back());
    runtime::parallel_for_elements(context, rows, starts.back(), 1,
                                   [&](size_t col, size_t i, size_t end) {
                                     std::fill_n(&dense.column(col)[i], end - i, 0.0);
                                   });
    runtime::parallel_for_elements(context, rows, features, 4, [&](size_t j, size_t i, size_t end) {
      for (; i < end; ++i) {
        if (const int32_t k = get_active_index(i, j); k >= 0) dense.column(starts[j] + k)[i] = 1;
      }
    });
    return;
  }

  // Every row first gets one entry per input column; entries with no active column are then
  // removed.
  const sdk::SparseOutput csr = out.sparse(starts.back(), rows * features);
  std::atomic<bool> has_inactive_entries = false;
  csr.row_starts[0] = 0;
  runtime::parallel_for_blocks(context, rows, 4 * rows * features, [&](size_t begin, size_t end) {
    bool block_has_inactive = false;
    for (size_t j = 0; j < features; ++j) {
      const auto start = static_cast<int32_t>(starts[j]);
      for (size_t i = begin; i < end; ++i) {
        const int32_t k = get_active_index(i, j);
        csr.indices[i * features + j] = k >= 0 ? start + k : -1;
        block_has_inactive |= k < 0;
      }
    }
    std::fill_n(csr.values.data() + begin * features, (end - begin) * features, 1.0);
    for (size_t i = begin + 1; i <= end; ++i)
      csr.row_starts[i] = static_cast<int64_t>(i * features);
    if (block_has_inactive) has_inactive_entries = true;
  });
  if (!has_inactive_entries) return;
  size_t nonzero_count = 0;
  for (size_t i = 0; i < rows; ++i) {
    for (const int32_t index : csr.indices.subspan(i * features, features)) {
      csr.indices[nonzero_count] = index;
      nonzero_count += index >= 0 ? 1 : 0;
    }
    csr.row_starts[i + 1] = static_cast<int64_t>(nonzero_count);
  }
}

}  // namespace foldwise::preprocessing
