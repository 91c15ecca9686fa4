#include "engine/data/table/memory_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "engine/data/table/dates.hpp"
#include "engine/data/table/numbers.hpp"
#include "engine/data/table/sparse.hpp"
#include "engine/data/table/type_inference.hpp"
#include "engine/data/table/unicode.hpp"
#include "engine/platform/parallel/blocks.hpp"
#include "engine/platform/parallel/huge_pages.hpp"

namespace foldwise {
namespace {

template <class T>
std::string format_element(T value) {
  if constexpr (std::is_same_v<T, Bool8>) {
    return value.byte != 0 ? "True" : "False";
  } else if constexpr (std::is_floating_point_v<T>) {
    return std::isnan(value) ? "" : format_number(value);
  } else {
    return fmt::to_string(value);
  }
}

}  // namespace

// Either fixed-size elements or, if `texts` is set, strings.
struct StoredColumn {
  struct Texts {
    [[nodiscard]] std::string_view operator[](size_t i) const {
      return {bytes.data() + bounds[i], bounds[i + 1] - bounds[i]};
    }

    std::string bytes;
    std::vector<size_t> bounds{0};
    std::vector<int32_t> codes;  // for a dictionary; otherwise each row has its own text
  };

  [[nodiscard]] const char* address(size_t row) const {
    return data + static_cast<ptrdiff_t>(row) * stride;
  }

  // Equal for two rows that hold the same value; empty where it is marked missing.
  [[nodiscard]] std::string_view bytes(size_t row) const {
    if (!texts) {
      if (!missing.empty() && missing[row] != 0) return {};
      return {address(row), get_element_size(element)};
    }
    if (texts->codes.empty()) return (*texts)[row];
    return texts->codes[row] < 0 ? std::string_view() : (*texts)[texts->codes[row]];
  }

  [[nodiscard]] StringDictionary encode_dictionary(size_t rows) const {
    if (texts && !texts->codes.empty()) {
      std::vector<std::string_view> entries(texts->bounds.size() - 1);
      for (size_t i = 0; i < entries.size(); ++i) entries[i] = (*texts)[i];
      return {texts->codes, entries};
    }
    StringDictionary dictionary(rows);
    dictionary.add_all([&](size_t row) { return bytes(row); });
    return dictionary;
  }

  [[nodiscard]] std::string format_row(size_t row) const {
    const std::string_view raw = bytes(row);
    if (texts || raw.empty()) return std::string(raw);
    return visit_element_type(element, [&](auto value) {
      std::memcpy(&value, raw.data(), sizeof value);
      const auto number = static_cast<double>(value);
      return kind == FW_KIND_DATE && is_in_calendar_range(number) ? format_date(number)
                                                                  : format_element(value);
    });
  }

  std::optional<fw_kind> kind;  // unset for strings, whose kind is inferred
  Element element = Element::kDouble;
  const char* data = nullptr;
  ptrdiff_t stride = 0;
  ptrdiff_t col_stride = 0;
  size_t cols_after = 0;  // in the same matrix
  std::vector<uint8_t> missing;
  std::unique_ptr<Texts> texts;
  bool verbatim = false;
  bool formatted = false;                // `texts` were formatted from typed values
  std::unique_ptr<std::string> failure;  // the message, if the column is unreadable
};

class MemoryTable final : public Table {
 public:
  explicit MemoryTable(size_t rows) : rows_(rows) {}

  [[nodiscard]] size_t rows() const override { return rows_; }
  [[nodiscard]] std::span<const std::string> names() const override { return names_; }
  [[nodiscard]] const SparseBlock* sparse() const override {
    return sparse_ ? &sparse_->block() : nullptr;
  }

  [[nodiscard]] std::string get_field_text(size_t row, size_t column) const override {
    require_readable(column);
    return columns_[column].format_row(row);
  }

  [[nodiscard]] std::string describe_row(size_t row) const override {
    return fmt::format("row {} (counting from 0)", first_row_index_ + row);
  }

  [[nodiscard]] std::vector<Column> read(std::span<const ColumnRequest> requests) const override {
    std::vector<Column> result(requests.size());
    std::vector<size_t> pending;
    for (size_t i = 0; i < requests.size(); ++i) {
      const ColumnRequest& request = requests[i];
      const StoredColumn& stored = columns_.at(request.index);
      if (stored.failure && request.summary && request.kind == FW_KIND_TEXT) {
        // This is how a dropped column is summarized.
        result[i] = {FW_KIND_TEXT, std::vector<double>(rows_, kMissing)};
        continue;
      }
      require_readable(request.index);
      const bool has_numeric_na_values =
          request.missing != nullptr && !request.missing->numbers().empty();
      // A model learns the range of its training dates, so it needs their values.
      const bool needs_values = stored.kind == FW_KIND_DATE && !request.for_model;
      if (request.allow_deferred && !has_numeric_na_values && !needs_values && is_direct(request)) {
        result[i].kind = *columns_[request.index].kind;
        result[i].deferred_index = request.index;
      } else {
        pending.push_back(i);
      }
    }
    parallel_for(pending.size(), [&](size_t task) {
      const ColumnRequest& request = requests[pending[task]];
      result[pending[task]] =
          is_direct(request) ? read_direct(request) : read_via_dictionary(request);
    });
    return result;
  }

  bool copy_rows(std::span<const size_t> columns, size_t begin, size_t end, double* to,
                 size_t stride) const override {
    bool all_in_range = true;
    for (size_t i = 0, run = 0; i < columns.size() && begin < end; i += run) {
      const StoredColumn& first = columns_[columns[i]];
      const size_t max_run = std::min(first.cols_after + 1, columns.size() - i);
      for (run = 1; run < max_run && columns[i + run] == columns[i] + run;) ++run;
      double* const values = to + i * stride;
      const MatrixView part{first.element, first.address(begin), run, first.stride,
                            first.col_stride};
      all_in_range &= copy_matrix(part, end - begin, values, stride) && first.missing.empty();
      for (size_t row = begin; row < end && !first.missing.empty(); ++row) {
        if (first.missing[row] != 0) values[row - begin] = kMissing;
      }
    }
    return all_in_range;
  }

 private:
  friend class TableBuilder;

  void require_readable(size_t column) const {
    if (const auto& failure = columns_.at(column).failure) throw Failure(FW_BAD_DATA, *failure);
  }

  // Whether the stored elements are the requested values, so that no parsing is needed.
  [[nodiscard]] bool is_direct(const ColumnRequest& request) const {
    const StoredColumn& column = columns_.at(request.index);
    if (column.texts) return false;
    if (request.kind) return request.kind == column.kind;
    return !request.labels || (column.element != Element::kBool && column.kind == FW_KIND_NUMBER);
  }

  [[nodiscard]] Column read_direct(const ColumnRequest& request) const {
    Column column{*columns_[request.index].kind, make_large_vector<double>(rows_)};
    std::vector<double>& values = column.values;
    const bool all_in_range = copy_rows({&request.index, 1}, 0, rows_, values.data(), rows_);
    if (request.missing != nullptr && column.kind == FW_KIND_NUMBER)
      request.missing->replace_with_nan(values);
    if (all_in_range) return column;
    if (const auto row = scan_values(values).out_of_range)
      fail_out_of_range(*this, *row, request.index);
    return column;
  }

  [[nodiscard]] Column read_via_dictionary(ColumnRequest request) const {
    const StoredColumn& column = columns_[request.index];
    StringDictionary dictionary = column.encode_dictionary(rows_);
    std::vector<std::string> formatted_texts;
    if (!column.texts || column.formatted) request.expected.decimal = '.';
    if (!column.texts) {
      formatted_texts.reserve(dictionary.get_entries().size());
      for (DictionaryEntry& entry : dictionary.get_entries()) {
        entry.text = formatted_texts.emplace_back(column.format_row(entry.first_row));
      }
    } else if (!request.kind) {
      request.kind = column.kind;
    }
    return infer_typed_column(std::move(dictionary), request, {.verbatim = column.verbatim}, *this);
  }

  StoredColumn& add(std::string name) {
    if (columns_.size() == kMaxColumns) {
      fail(FW_BAD_DATA, "a table may have at most {} columns; pass more as sparse", kMaxColumns);
    }
    if (count_valid_utf8_bytes(name) < name.size()) {
      fail(FW_BAD_DATA, "the name of column {} (counting from 0) is not UTF-8", columns_.size());
    }
    names_.push_back(std::move(name));
    return columns_.emplace_back(StoredColumn{.verbatim = verbatim_});
  }

  // A contiguous copy that preserves the matrix's row-major or column-major order.
  MatrixView copy(const MatrixView& matrix) {
    const auto size = static_cast<ptrdiff_t>(get_element_size(matrix.element));
    const bool by_row =
        matrix.cols > 1 && std::abs(matrix.col_stride) < std::abs(matrix.row_stride);
    const auto lines = static_cast<ptrdiff_t>(by_row ? rows_ : matrix.cols);
    const auto length = static_cast<ptrdiff_t>(by_row ? matrix.cols : rows_);
    const ptrdiff_t outer = by_row ? matrix.row_stride : matrix.col_stride;
    const ptrdiff_t inner = by_row ? matrix.col_stride : matrix.row_stride;
    char* const bytes = copies_.emplace_back(make_large_array<char>(lines * length * size)).get();
    for (ptrdiff_t line = 0; line < lines && length > 0; ++line) {
      const char* from = static_cast<const char*>(matrix.data) + line * outer;
      char* to = bytes + line * length * size;
      if (inner == size) {
        std::memcpy(to, from, length * size);
        continue;
      }
      visit_element_type(matrix.element, [&](auto value) {
        for (ptrdiff_t i = 0; i < length; ++i) {
          std::memcpy(to + i * sizeof value, from + i * inner, sizeof value);
        }
      });
    }
    return {matrix.element, bytes, matrix.cols, by_row ? length * size : size,
            by_row ? size : length * size};
  }

  size_t rows_;
  size_t first_row_index_ = 0;
  bool verbatim_ = false;
  std::vector<std::string> names_;
  std::vector<StoredColumn> columns_;
  std::vector<std::unique_ptr<char[]>> copies_;
  std::unique_ptr<SparseMatrix> sparse_;
};

TableBuilder::TableBuilder(size_t rows) : table_(std::make_unique<MemoryTable>(rows)) {
  constexpr size_t kMaxRows = size_t{1} << 39;  // so that sizes in bytes cannot overflow
  if (rows > kMaxRows) fail(FW_BAD_ARGUMENT, "{} is too many rows", rows);
}

TableBuilder::~TableBuilder() = default;

size_t TableBuilder::rows() const {
  return table_->rows_;
}

void TableBuilder::enable_verbatim() {
  table_->verbatim_ = true;
}

void TableBuilder::add_matrix(const MatrixView& matrix, std::span<const std::string> names,
                              bool borrow) {
  if (matrix.cols > kMaxColumns) {
    fail(FW_BAD_DATA, "a table may have at most {} columns; pass more as sparse", kMaxColumns);
  }
  if (!names.empty() && names.size() != matrix.cols) {
    fail(FW_BAD_ARGUMENT, "{} names are given for {} columns", names.size(), matrix.cols);
  }
  if (matrix.data == nullptr && rows() > 0 && matrix.cols > 0) {
    fail(FW_BAD_ARGUMENT, "the numbers are a null pointer");
  }
  if (table_->columns_.empty()) {
    table_->columns_.reserve(matrix.cols);
    table_->names_.reserve(matrix.cols);
  }
  const MatrixView stored = borrow ? matrix : table_->copy(matrix);
  for (size_t i = 0; i < matrix.cols; ++i) {
    StoredColumn& column = table_->add(names.empty() ? 'x' + std::to_string(i) : names[i]);
    column.kind = FW_KIND_NUMBER;
    column.element = stored.element;
    column.stride = stored.row_stride;
    column.col_stride = stored.col_stride;
    column.cols_after = matrix.cols - 1 - i;
    if (rows() == 0) continue;
    column.data =
        static_cast<const char*>(stored.data) + static_cast<ptrdiff_t>(i) * stored.col_stride;
  }
}

void TableBuilder::add_numbers(std::string name, Element element, const void* data,
                               ptrdiff_t stride, const uint8_t* missing, bool borrow) {
  add_matrix({element, data, 1, stride, 0}, {&name, 1}, borrow);
  if (missing != nullptr) table_->columns_.back().missing.assign(missing, missing + rows());
}

void TableBuilder::add_dates(std::string name, const double* seconds, ptrdiff_t stride) {
  add_numbers(std::move(name), Element::kDouble, seconds, stride);
  table_->columns_.back().kind = FW_KIND_DATE;
}

void TableBuilder::add_strings(std::string name, const GetRowText& get_text) {
  auto texts = std::make_unique<StoredColumn::Texts>();
  reserve_large(texts->bounds, rows() + 1);
  for (size_t row = 0; row < rows(); ++row) {
    // Estimates the total capacity from the first 1000 rows.
    if (row == 1000)
      reserve_large(texts->bytes, std::min<size_t>(texts->bytes.size() / 800, 100) * rows());
    texts->bytes += get_text(row);
    texts->bounds.push_back(texts->bytes.size());
  }
  table_->add(std::move(name)).texts = std::move(texts);
}

void TableBuilder::add_codes(std::string name, const int32_t* codes,
                             std::span<const std::string> levels) {
  if (codes == nullptr && rows() > 0) fail(FW_BAD_ARGUMENT, "the codes are a null pointer");
  auto texts = std::make_unique<StoredColumn::Texts>();
  texts->codes.assign(codes, codes + rows());
  for (size_t row = 0; row < rows(); ++row) {
    if (codes[row] < std::ssize(levels)) continue;
    fail(FW_BAD_DATA, "{}, column {}: the code is {}, but there are {} levels",
         table_->describe_row(row), format_excerpt(name), codes[row], levels.size());
  }
  for (const std::string& level : levels) {
    texts->bytes += level;
    texts->bounds.push_back(texts->bytes.size());
  }
  StoredColumn& column = table_->add(std::move(name));
  column.kind = FW_KIND_CATEGORY;
  column.texts = std::move(texts);
}

void TableBuilder::add_unreadable(std::string name, std::string message) {
  table_->add(std::move(name)).failure = std::make_unique<std::string>(std::move(message));
}

void TableBuilder::mark_formatted(fw_kind kind) {
  StoredColumn& column = table_->columns_.back();
  column.formatted = true;
  column.kind = kind;
}

void TableBuilder::set_first_row_index(size_t index) {
  table_->first_row_index_ = index;
}

void TableBuilder::set_sparse(const SparseBlock& block, bool borrow) {
  table_->sparse_ = std::make_unique<SparseMatrix>(block, rows(), borrow);
}

std::unique_ptr<Table> TableBuilder::finish() && {
  table_->names_ = make_names_unique(std::move(table_->names_));
  return std::move(table_);
}

}  // namespace foldwise
