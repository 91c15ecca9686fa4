// The matrix of features that flows between steps, which a plugin sees as an fw_matrix.
#pragma once

#include <foldwise/plugin.h>

#include <foldwise/sdk/data.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/data/matrix/float_range.hpp"

namespace foldwise {

// The names and kinds of columns. One schema serves every frame that a fitted step produces.
class Schema {
 public:
  class Builder {
   public:
    void add(std::string_view name, fw_kind kind, std::string_view prefix = {});
    std::shared_ptr<const Schema> build();

   private:
    std::string names_;
    std::vector<fw_column> columns_;
  };

  Schema(std::string names, std::vector<fw_column> columns);
  Schema(const Schema&) = delete;
  Schema& operator=(const Schema&) = delete;

  [[nodiscard]] size_t cols() const { return columns_.size(); }
  [[nodiscard]] std::string_view name(size_t col) const { return sdk::view(columns_[col].name); }
  [[nodiscard]] fw_kind kind(size_t col) const { return columns_[col].kind; }
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] std::span<const fw_column> columns() const { return columns_; }
  [[nodiscard]] std::optional<size_t> first_string_column() const { return first_string_column_; }

 private:
  std::string names_;
  std::vector<fw_column> columns_;
  std::optional<size_t> first_string_column_;
};

using SchemaPtr = std::shared_ptr<const Schema>;

// The strings of one column, in byte order. `owner` keeps their bytes alive.
struct Levels {
  static std::shared_ptr<const Levels> own(std::vector<std::string> strings);

  std::vector<fw_string> strings;
  std::shared_ptr<const void> owner;
};

using LevelsPtr = std::shared_ptr<const Levels>;

// Frees an array unless it is borrowed.
struct ArrayDeleter {
  template <class T>
  void operator()(T* items) const {
    if (owned) delete[] items;
  }

  bool owned = true;
};

template <class T>
using Array = std::unique_ptr<T[], ArrayDeleter>;

// The storage of a frame under construction. It is uninitialized until the caller fills it.
struct MatrixBuffer {
  // Both throw if the matrix is past the limit in docs/limits.md.
  static MatrixBuffer dense(size_t rows, size_t cols);
  static MatrixBuffer sparse(size_t rows, size_t cols, size_t entries);
  // Rows of CSR arrays that must outlive the frame. `row_starts` need not begin at 0.
  static MatrixBuffer borrowed(size_t cols, std::span<const int64_t> row_starts,
                               const int32_t* indices, const double* values);

  [[nodiscard]] double* column(size_t col) const { return values.get() + col * rows; }
  void set_levels(size_t col, LevelsPtr strings);

  size_t rows = 0;
  size_t cols = 0;
  Array<double> values;
  Array<int64_t> row_starts;
  Array<int32_t> indices;
  std::vector<LevelsPtr> levels;  // by column; empty if no column has strings
};

// Immutable once made.
class Frame {
 public:
  // `missing` is whether any element may be NaN. scan_values() determines it.
  Frame(SchemaPtr schema, MatrixBuffer buffer, bool missing);
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;

  [[nodiscard]] size_t rows() const { return buffer_.rows; }
  [[nodiscard]] size_t cols() const { return buffer_.cols; }
  [[nodiscard]] const SchemaPtr& schema() const { return schema_; }
  [[nodiscard]] sdk::Matrix view() const { return sdk::Matrix(matrix_); }
  [[nodiscard]] const fw_matrix* abi() const { return &matrix_; }
  [[nodiscard]] bool sparse() const { return buffer_.row_starts != nullptr; }
  [[nodiscard]] bool may_be_missing() const { return missing_; }
  [[nodiscard]] LevelsPtr levels(size_t col) const {
    return buffer_.levels.empty() ? nullptr : buffer_.levels[col];
  }
  [[nodiscard]] size_t bytes() const;

 private:
  SchemaPtr schema_;
  MatrixBuffer buffer_;
  bool missing_;
  std::vector<fw_column> columns_with_levels_;
  fw_matrix matrix_{};
};

using FramePtr = std::shared_ptr<const Frame>;

}  // namespace foldwise
