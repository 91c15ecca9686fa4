// Validates a caller's CSR arrays and converts them to canonical form.
#pragma once

#include "engine/data/table/table.hpp"

namespace foldwise {

// Each row's indices are strictly increasing; the values of duplicates are summed.
class SparseMatrix {
 public:
  // Throws for offsets and indices out of range, and for values that are not finite in single
  // precision. With `borrow`, arrays that are already canonical are not copied.
  SparseMatrix(const SparseBlock& input, size_t rows, bool borrow);
  SparseMatrix(const SparseMatrix&) = delete;
  SparseMatrix& operator=(const SparseMatrix&) = delete;

  [[nodiscard]] const SparseBlock& block() const { return block_; }

 private:
  void canonicalize(size_t cols);

  std::vector<double> values_;
  std::vector<int64_t> row_starts_;
  std::vector<int32_t> indices_;
  SparseBlock block_;
};

}  // namespace foldwise
