// Views of the features and training rows that the host lends.
#pragma once

#include <foldwise/plugin.h>

#include <foldwise/sdk/value.hpp>
#include <span>
#include <string_view>

namespace foldwise::sdk {

inline bool holds_strings(fw_kind kind) {
  return kind == FW_KIND_CATEGORY || kind == FW_KIND_TEXT;
}

// What a model was fitted on, without the rows.
class Shape {
 public:
  Shape(std::span<const fw_column> columns, size_t class_count)
      : columns_(columns), class_count_(class_count) {}

  [[nodiscard]] size_t cols() const { return columns_.size(); }
  [[nodiscard]] size_t class_count() const { return class_count_; }
  [[nodiscard]] std::string_view name(size_t col) const { return view(columns_[col].name); }
  [[nodiscard]] fw_kind kind(size_t col) const { return columns_[col].kind; }

 private:
  std::span<const fw_column> columns_;
  size_t class_count_;
};

struct SparseRow {
  std::span<const int32_t> indices;
  std::span<const double> values;
};

class Matrix {
 public:
  explicit Matrix(const fw_matrix& matrix) : matrix_(&matrix) {}

  [[nodiscard]] size_t rows() const { return matrix_->rows; }
  [[nodiscard]] size_t cols() const { return matrix_->cols; }
  [[nodiscard]] bool sparse() const { return matrix_->row_starts != nullptr; }
  [[nodiscard]] std::string_view name(size_t col) const { return view(matrix_->columns[col].name); }
  [[nodiscard]] fw_kind kind(size_t col) const { return matrix_->columns[col].kind; }

  // The strings that the cells of a category or text column index.
  [[nodiscard]] std::span<const fw_string> levels(size_t col) const {
    return {matrix_->columns[col].levels, matrix_->columns[col].cardinality};
  }

  // Every stored value: column by column if dense, row by row if sparse.
  [[nodiscard]] std::span<const double> values() const {
    return {matrix_->values,
            sparse() ? static_cast<size_t>(matrix_->row_starts[rows()]) : rows() * cols()};
  }

  // Dense only.
  [[nodiscard]] std::span<const double> column(size_t col) const {
    return {matrix_->values + col * rows(), rows()};
  }
  double operator()(size_t row, size_t col) const { return matrix_->values[col * rows() + row]; }

  // Sparse only.
  [[nodiscard]] SparseRow row(size_t row) const {
    const int64_t start = matrix_->row_starts[row];
    const auto count = static_cast<size_t>(matrix_->row_starts[row + 1] - start);
    return {{matrix_->indices + start, count}, {matrix_->values + start, count}};
  }

  // Calls visit(row, col, value) for every stored value, in either layout. Within one row columns
  // ascend, and within one column rows ascend.
  template <class Visit>
  void for_each(Visit&& visit) const {
    if (sparse()) {
      for (size_t i = 0; i < rows(); ++i) {
        const auto [indices, cells] = row(i);
        for (size_t k = 0; k < cells.size(); ++k)
          visit(i, static_cast<size_t>(indices[k]), cells[k]);
      }
      return;
    }
    for (size_t j = 0; j < cols(); ++j) {
      const auto cells = column(j);
      for (size_t i = 0; i < cells.size(); ++i) visit(i, j, cells[i]);
    }
  }

  // True for two views of the same matrix, such as a scored set that is the training rows.
  bool operator==(const Matrix&) const = default;
  [[nodiscard]] const fw_matrix& raw() const { return *matrix_; }

 private:
  const fw_matrix* matrix_;
};

struct Dataset {
  explicit Dataset(const fw_dataset& data)
      : x(*data.x),
        y(data.y, x.rows()),
        weights(data.weights, data.weights != nullptr ? x.rows() : 0),
        classes(data.classes, data.class_count) {}

  [[nodiscard]] size_t rows() const { return x.rows(); }
  [[nodiscard]] size_t label(size_t row) const { return static_cast<uint32_t>(y[row]); }
  [[nodiscard]] double weight(size_t row) const { return weights.empty() ? 1.0 : weights[row]; }

  Matrix x;
  std::span<const double> y;
  std::span<const double> weights;     // empty when all are 1
  std::span<const fw_string> classes;  // empty for regression
};

}  // namespace foldwise::sdk
