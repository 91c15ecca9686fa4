#include "engine/data/csv/header.hpp"

#include <algorithm>
#include <cmath>

#include "engine/data/csv/dialect.hpp"
#include "engine/data/table/dates.hpp"
#include "engine/data/table/numbers.hpp"
#include "engine/data/table/unicode.hpp"

namespace foldwise {
namespace {

template <class T>
std::span<const T> take_prefix(std::span<const T> items, size_t count) {
  return items.first(std::min(items.size(), count));
}

size_t count_filled_fields(const Record& record) {
  size_t filled = 0;
  for (size_t i = record.count_used_fields(); i-- > 0;) filled += trim(record[i]).empty() ? 0 : 1;
  return filled;
}

// Whether the first rows mostly hold numbers or dates in the field at `index`.
bool has_typed_values(std::span<const Record> rows, size_t index) {
  ptrdiff_t balance = 0;
  for (const Record& row : take_prefix(rows, kComparedRowCount)) {
    const std::string_view field = trim(row[index]);
    if (!is_numeric_na_marker(field)) balance += is_typed_value(field) ? 1 : -4;
    if (std::abs(balance) > 12) break;
  }
  return balance > 0;
}

// Columns are often named 0, 1, 2, or after consecutive years.
bool is_consecutive_numbering(const Record& record) {
  size_t count = 0;
  double next = 0;
  for (size_t i = 0; i < record.size; ++i) {
    double value = 0;
    if (!parse_plain_number(trim(record[i]), 0, value)) continue;
    if (count == 0 && value >= 1800 && value <= 2100) next = value;
    if (value != next++) return false;
    ++count;
  }
  return count >= 3;
}

enum class RowKind { kHeader, kUnknown, kData };

// A header has words above numbers or dates. A data row has numbers or dates itself, or values that
// recur below.
RowKind classify_row(const Record& record, std::span<const Record> below) {
  const size_t width = record.count_used_fields();
  std::vector<Record> rows;
  for (const Record& row : take_prefix(below, kComparedRowCount)) {
    if (!repeats_header(row, record, width)) rows.push_back(row);
  }
  size_t typed_count = 0;
  size_t recurring = 0;
  for (size_t i = 0; i < width; ++i) {
    const std::string_view field = trim(record[i]);
    if (is_numeric_na_marker(field)) continue;
    if (is_typed_value(field)) {
      ++typed_count;
    } else if (std::ranges::any_of(rows,
                                   [&](const Record& row) { return trim(row[i]) == field; })) {
      ++recurring;
    } else if (has_typed_values(rows, i)) {
      return RowKind::kHeader;
    }
  }
  if (typed_count > 0) return is_consecutive_numbering(record) ? RowKind::kHeader : RowKind::kData;
  return recurring > 0 && recurring * 2 >= width ? RowKind::kData : RowKind::kUnknown;
}

}  // namespace

std::optional<double> parse_number_any_decimal(std::string_view field) {
  for (const char decimal : {'.', ','}) {
    if (const auto number = parse_number(trim(field), decimal)) return number->value;
  }
  return std::nullopt;
}

bool is_typed_value(std::string_view field) {
  return parse_number_any_decimal(field) || parse_boolean(field) || parse_date(field, true) ||
         parse_date(field, false);
}

bool repeats_header(const Record& row, const Record& header, size_t header_extent) {
  for (size_t i = 0; i < header_extent; ++i) {
    if (i >= row.size || trim(row[i]) != trim(header[i])) return false;
  }
  return row.count_used_fields() == header_extent;
}

size_t count_titles(std::span<const Record> records, const CsvOptions& options) {
  const std::span<const Record> sample = take_prefix(records, kMaxTitleRows + kComparedRowCount);
  const size_t size = find_modal_field_count(sample);
  std::vector<size_t> filled;
  for (const Record& record : sample) {
    if (record.size == size) filled.push_back(count_filled_fields(record));
  }
  std::ranges::sort(filled);
  const size_t width = filled[filled.size() * 3 / 4];
  const auto sparse = [&](const Record& record) {
    return count_filled_fields(record) * 2 <= width;
  };

  size_t top = 0;
  for (; top < std::min(sample.size(), kMaxTitleRows); ++top) {
    const Record& record = sample[top];
    if (record.size >= width && contains_names(record, options.expected_names)) return top;
    const bool comment = record[0].starts_with("# ") && record.size != size;
    if (record.size >= width && !sparse(record) && !comment) break;
  }
  if (top == 0 || top >= std::min(sample.size(), kMaxTitleRows)) return 0;
  const std::span<const Record> above = sample.first(top);
  if (options.header == false) {
    return std::ranges::all_of(above, [&](auto& r) { return r.size < width && sparse(r); }) ? top
                                                                                            : 0;
  }
  const RowKind row_kind = classify_row(sample[top], sample.subspan(top + 1));
  if (row_kind == RowKind::kHeader) return top;
  // In a table of two columns, half a row is as likely a header that lacks a name.
  const bool plain_titles = std::ranges::all_of(above, sparse) && top + 1 < sample.size() &&
                            (width > 2 || above[0].size < width);
  return row_kind == RowKind::kUnknown && plain_titles ? top : 0;
}

bool resembles_data(const Record& record, std::span<const Record> below) {
  return classify_row(record, below) == RowKind::kData;
}

bool is_units_row(const Record& first, std::span<const Record> below) {
  size_t units = 0;
  for (size_t i = 0; i < first.size; ++i) {
    const std::string_view field = trim(first[i]);
    if (is_typed_value(field)) return false;
    if (units < 2 && !is_na_marker(field) && has_typed_values(below, i)) ++units;
  }
  return units == 2;
}

}  // namespace foldwise
