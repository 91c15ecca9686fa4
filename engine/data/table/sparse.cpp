#include "engine/data/table/sparse.hpp"

#include <algorithm>
#include <limits>

#include "engine/data/matrix/float_range.hpp"
#include "engine/platform/parallel/huge_pages.hpp"

namespace foldwise {
namespace {

void check_sparse_shape(const SparseBlock& block, size_t rows) {
  if (block.cols > std::numeric_limits<int32_t>::max()) {
    fail(FW_BAD_DATA, "a sparse matrix must have fewer than 2^31 columns");
  }
  const std::span<const int64_t> starts = block.row_starts;
  if (starts.size() != rows + 1 || starts[0] != 0 || !std::ranges::is_sorted(starts) ||
      starts.back() != std::ssize(block.values) || block.indices.size() != block.values.size()) {
    fail(FW_BAD_DATA,
         "a sparse matrix needs {} row offsets that rise from 0 to its {} values, and an index for "
         "each value",
         rows + 1, block.values.size());
  }
}

// These loops have no early exit, so that they vectorise.
bool is_canonical(const SparseBlock& block) {
  const int32_t* const indices = block.indices.data();
  const double* const values = block.values.data();
  const size_t entries = block.values.size();
  if (entries == 0) return true;
  const auto cols = static_cast<uint32_t>(block.cols);
  uint32_t out_of_range = static_cast<uint32_t>(indices[0]) >= cols ? 1 : 0;
  uint32_t non_increasing_count = 0;
#pragma omp simd reduction(| : out_of_range) reduction(+ : non_increasing_count)
  for (size_t k = 1; k < entries; ++k) {
    out_of_range |= static_cast<uint32_t>(indices[k]) >= cols ? 1 : 0;
    non_increasing_count += indices[k] <= indices[k - 1] ? 1 : 0;
  }
  // An index may fail to increase only at the start of a row.
  for (size_t row = 1; row + 1 < block.row_starts.size(); ++row) {
    const int64_t k = block.row_starts[row];
    if (k > 0 && k < block.row_starts[row + 1] && indices[k] <= indices[k - 1])
      --non_increasing_count;
  }
  return out_of_range == 0 && non_increasing_count == 0 &&
         entries <= std::numeric_limits<uint32_t>::max() && are_in_float_range({values, entries});
}

}  // namespace

SparseMatrix::SparseMatrix(const SparseBlock& input, size_t rows, bool borrow) : block_(input) {
  check_sparse_shape(input, rows);
  const bool is_input_canonical = is_canonical(input);
  if (is_input_canonical && borrow) return;
  values_ = copy_to_large_vector(input.values);
  row_starts_ = copy_to_large_vector(input.row_starts);
  indices_ = copy_to_large_vector(input.indices);
  if (!is_input_canonical) canonicalize(input.cols);
  block_ = {input.cols, values_, row_starts_, indices_};
}

void SparseMatrix::canonicalize(size_t cols) {
  const size_t rows = row_starts_.size() - 1;
  std::vector<std::pair<int32_t, double>> entries;
  constexpr auto kIndex = &std::pair<int32_t, double>::first;
  int64_t entry_count = 0;
  for (size_t row = 0; row < rows; ++row) {
    entries.clear();
    for (int64_t k = row_starts_[row]; k < row_starts_[row + 1]; ++k) {
      entries.emplace_back(indices_[k], values_[k]);
    }
    if (!std::ranges::is_sorted(entries, {}, kIndex)) std::ranges::stable_sort(entries, {}, kIndex);
    row_starts_[row] = entry_count;
    for (auto [index, value] : entries) {
      if (index < 0 || static_cast<size_t>(index) >= cols) {
        fail(FW_BAD_DATA, "row {} (counting from 0): index {} is outside the {} sparse columns",
             row, index, cols);
      }
      if (entry_count > row_starts_[row] && indices_[entry_count - 1] == index) {
        value += values_[--entry_count];
      }
      if (std::isnan(value) || exceeds_float_range(value)) {
        fail(FW_BAD_DATA,
             "row {}, sparse column {} (counting from 0): {} is missing, infinite or beyond 3.4e38",
             row, index, value);
      }
      indices_[entry_count] = index;
      values_[entry_count++] = value;
    }
  }
  row_starts_[rows] = entry_count;
  indices_.resize(entry_count);
  values_.resize(entry_count);
}

}  // namespace foldwise
