// A table's feature columns and sparse block, from which frames of any row range are built.
#pragma once

#include "engine/data/matrix/frame.hpp"
#include "engine/data/table/table.hpp"

namespace foldwise {

// Whether a frame may point into its table, which must then outlive it.
enum class Ownership { kOwned, kBorrowed };

// The table must outlive it. Columns that the table already stores as numbers are copied only when
// their rows are requested, so a block of rows reaches a model while it is in the CPU cache.
class Features {
 public:
  // `schema` describes `columns`, followed by the table's sparse block if it has one.
  Features(const Table& table, std::vector<Column> columns, SchemaPtr schema);

  [[nodiscard]] size_t rows() const { return table_.rows(); }
  // How many values are stored, in all rows.
  [[nodiscard]] size_t value_count() const;

  // Valid while the table lives, and with only the strings that occur in those rows.
  [[nodiscard]] FramePtr block(size_t begin, size_t end) const;
  [[nodiscard]] FramePtr to_frame(Ownership ownership) &&;

 private:
  // fill(col, buffer) writes each column that was parsed rather than left in the table.
  template <class Fill>
  [[nodiscard]] FramePtr copy_named_columns(size_t begin, size_t end, const Fill& fill) const;
  [[nodiscard]] FramePtr append_sparse_part(FramePtr named, MatrixBuffer sparse) const;

  const Table& table_;
  std::vector<Column> columns_;
  std::vector<LevelsPtr> levels_;      // by column; empty if none has strings
  std::vector<size_t> table_indices_;  // by column: its index in the table, if it was left there
  SchemaPtr schema_;
  SchemaPtr named_schema_;
  SchemaPtr sparse_schema_;
};

}  // namespace foldwise
