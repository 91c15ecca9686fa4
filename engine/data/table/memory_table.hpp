// Builds a table from a program's own arrays.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/data/table/matrix.hpp"
#include "engine/data/table/table.hpp"

namespace foldwise {

// Returns a row's text, which is empty if it is missing. Rows are requested in order, and the bytes
// must stay valid until the next call.
using GetRowText = std::function<std::string_view(size_t row)>;

class MemoryTable;

// Adds columns in order. Every array has one element per row and is copied, unless `borrow` is set.
// A malformed array fails here; an invalid value fails when its column is read.
class TableBuilder {
 public:
  explicit TableBuilder(size_t rows);
  ~TableBuilder();
  TableBuilder(const TableBuilder&) = delete;
  TableBuilder& operator=(const TableBuilder&) = delete;

  [[nodiscard]] size_t rows() const;

  // NaN is missing, and so is a row whose byte in `missing`, if that is given, is not zero.
  void add_numbers(std::string name, Element element, const void* data, ptrdiff_t stride,
                   const uint8_t* missing = nullptr, bool borrow = false);

  // Seconds since 1970 in UTC; NaN is missing.
  void add_dates(std::string name, const double* seconds, ptrdiff_t stride = sizeof(double));

  // The kind is inferred as for a CSV column, so the strings may also hold numbers or dates.
  void add_strings(std::string name, const GetRowText& get_text);

  // Indices into `levels`, negative where missing. A category unless another kind is asked for.
  void add_codes(std::string name, const int32_t* codes, std::span<const std::string> levels);

  // A column that fails with `message` if it is read, and has no effect otherwise.
  void add_unreadable(std::string name, std::string message);

  // Declares that the last column's strings or levels were formatted from typed values, so the
  // ColumnFormat of a training file does not apply. `kind` is the column's default kind.
  void mark_formatted(fw_kind kind);

  // For a batch of a longer stream: the index that messages give to the first row.
  void set_first_row_index(size_t index);

  // Sets ParseOptions::verbatim for the columns that follow.
  void enable_verbatim();

  // Without `names`, the columns are x0, x1 and so on. With `borrow`, the matrix must outlive the
  // table.
  void add_matrix(const MatrixView& matrix, std::span<const std::string> names, bool borrow);

  // Sorts each row's indices and sums the values of duplicates. With `borrow`, the arrays must
  // outlive the table, and are copied only if they are not already canonical.
  void set_sparse(const SparseBlock& block, bool borrow = false);

  // Names are made distinct as by make_names_unique.
  [[nodiscard]] std::unique_ptr<Table> finish() &&;

 private:
  std::unique_ptr<MemoryTable> table_;
};

}  // namespace foldwise
