#include "engine/data/matrix/frame.hpp"

#include <algorithm>
#include <limits>

#include "engine/platform/message/error.hpp"
#include "engine/platform/parallel/huge_pages.hpp"

namespace foldwise {
namespace {

constexpr double kMaxElements = 4e9;

void check_size(double element_count, size_t rows, size_t cols) {
  if (element_count > kMaxElements || cols > std::numeric_limits<int32_t>::max()) {
    fail(FW_FIT_FAILED,
         "a matrix of {} rows and {} columns is past the limit of {:.0f} stored cells", rows, cols,
         kMaxElements);
  }
}

template <class T>
Array<T> allocate_uninitialized(size_t count) {
  return Array<T>(make_large_array<T>(count).release());
}

// A frame never writes to its buffer.
template <class T>
Array<T> borrow_array(const T* items) {
  return Array<T>(const_cast<T*>(items), {.owned = false});
}

}  // namespace

void Schema::Builder::add(std::string_view name, fw_kind kind, std::string_view prefix) {
  if (!prefix.empty()) names_ += prefix;
  names_ += name;
  fw_column& column = columns_.emplace_back();
  column.name.length = prefix.size() + name.size();
  column.kind = kind;
}

SchemaPtr Schema::Builder::build() {
  return std::make_shared<Schema>(std::move(names_), std::move(columns_));
}

Schema::Schema(std::string names, std::vector<fw_column> columns)
    : names_(std::move(names)), columns_(std::move(columns)) {
  const char* next = names_.data();
  for (size_t col = 0; col < columns_.size(); ++col) {
    columns_[col].name.data = next;
    next += columns_[col].name.length;
    if (!first_string_column_ && sdk::holds_strings(kind(col))) first_string_column_ = col;
  }
}

std::vector<std::string> Schema::names() const {
  std::vector<std::string> all(cols());
  for (size_t col = 0; col < cols(); ++col) all[col] = name(col);
  return all;
}

LevelsPtr Levels::own(std::vector<std::string> strings) {
  auto owned = std::make_shared<const std::vector<std::string>>(std::move(strings));
  auto levels = std::make_shared<Levels>(Levels{std::vector<fw_string>(owned->size()), owned});
  std::transform(owned->begin(), owned->end(), levels->strings.begin(), sdk::lend);
  return levels;
}

MatrixBuffer MatrixBuffer::dense(size_t rows, size_t cols) {
  check_size(static_cast<double>(rows) * static_cast<double>(cols), rows, cols);
  return {rows, cols, allocate_uninitialized<double>(rows * cols)};
}

MatrixBuffer MatrixBuffer::sparse(size_t rows, size_t cols, size_t entries) {
  check_size(static_cast<double>(entries), rows, cols);
  MatrixBuffer buffer{rows, cols, allocate_uninitialized<double>(entries),
                      allocate_uninitialized<int64_t>(rows + 1),
                      allocate_uninitialized<int32_t>(entries)};
  buffer.row_starts[0] = 0;
  return buffer;
}

MatrixBuffer MatrixBuffer::borrowed(size_t cols, std::span<const int64_t> row_starts,
                                    const int32_t* indices, const double* values) {
  const int64_t first = row_starts.front();
  MatrixBuffer buffer = sparse(row_starts.size() - 1, cols, 0);
  std::ranges::transform(row_starts, buffer.row_starts.get(),
                         [=](int64_t offset) { return offset - first; });
  if (row_starts.back() == first) return buffer;
  buffer.values = borrow_array(values + first);
  buffer.indices = borrow_array(indices + first);
  return buffer;
}

void MatrixBuffer::set_levels(size_t col, LevelsPtr strings) {
  if (!strings) return;
  levels.resize(cols);
  levels[col] = std::move(strings);
}

Frame::Frame(SchemaPtr schema, MatrixBuffer buffer, bool missing)
    : schema_(std::move(schema)), buffer_(std::move(buffer)), missing_(missing) {
  std::span<const fw_column> columns = schema_->columns();
  if (!buffer_.levels.empty()) {
    columns_with_levels_.assign(columns.begin(), columns.end());
    for (size_t col = 0; col < cols(); ++col) {
      if (const LevelsPtr& levels = buffer_.levels[col]) {
        columns_with_levels_[col].cardinality = levels->strings.size();
        columns_with_levels_[col].levels = levels->strings.data();
      }
    }
    columns = columns_with_levels_;
  }
  matrix_ = {sizeof(fw_matrix),
             rows(),
             cols(),
             columns.data(),
             buffer_.values.get(),
             buffer_.row_starts.get(),
             buffer_.indices.get()};
}

size_t Frame::bytes() const {
  return view().values().size() * (sparse() ? 12 : 8) + cols() * sizeof(fw_column);
}

}  // namespace foldwise
