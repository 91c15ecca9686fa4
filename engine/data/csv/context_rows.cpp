#include "engine/data/csv/context_rows.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <ranges>

#include "engine/data/table/dates.hpp"
#include "engine/data/table/unicode.hpp"
#include "engine/platform/parallel/blocks.hpp"

namespace foldwise {
namespace {

bool is_ascii_digit(char byte) {
  return byte >= '0' && byte <= '9';
}

// Whether the fields of `row` from `first` to `last` may hold a decimal mark or a unit. It compares
// 16 bytes at a time, since a column of integers is scanned to the end of the file.
bool may_hold_decimal_or_unit(const Record& row, size_t first, size_t last, char delimiter) {
  using Vector = signed char __attribute__((vector_size(16)));
  constexpr Vector kLaneIndices{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  if (first >= row.size) return false;
  // Where commas delimit, only a quoted field can hold one.
  const signed char comma = delimiter == ',' ? '"' : ',';
  const size_t end = row.get_end_offset(std::min(last, row.size - 1));
  Vector hits{};
  for (size_t offset = first == 0 ? 0 : row.get_end_offset(first - 1) + 1; offset < end;
       offset += sizeof(Vector)) {
    Vector bytes;
    std::memcpy(&bytes, row.start + offset, sizeof bytes);
    const auto lane_count = static_cast<signed char>(std::min(end - offset, sizeof bytes));
    hits |= ((bytes == '.') | (bytes == comma) | (bytes == '$') | (bytes == '%') | (bytes < 0)) &
            (kLaneIndices < lane_count);
  }
  const auto words = std::bit_cast<std::array<uint64_t, 2>>(hits);
  return (words[0] | words[1]) != 0;
}

// "1.234" or "-12,345".
bool is_one_digit_group(std::string_view field) {
  if (field.starts_with('-')) field.remove_prefix(1);
  if (field.size() < 5 || field.size() > 7 || field[0] == '0') return false;
  const char mark = field[field.size() - 4];
  return (mark == '.' || mark == ',') &&
         std::ranges::count_if(field, is_ascii_digit) + 1 == std::ssize(field);
}

// Removes from `field` a number that may be a month, and the separator after it.
bool consume_month_field(std::string_view& field) {
  size_t digit_count = 0;
  int value = 0;
  while (digit_count < std::min<size_t>(field.size(), 3) && is_ascii_digit(field[digit_count]))
    value = 10 * value + (field[digit_count++] - '0');
  if (digit_count == 0 || digit_count > 2 || digit_count == field.size()) return false;
  field.remove_prefix(digit_count + 1);
  return value <= 12;
}

}  // namespace

ContextRows::ContextRows(const CsvOptions& options, std::vector<std::string> na_markers)
    : has_decimal_option_(options.decimal.has_value()),
      has_date_order_option_(options.day_first.has_value()) {
  na_markers.append_range(options.missing);
  na_markers_ = NaValues(std::move(na_markers));
}

void ContextRows::add_column(size_t field_index, fw_kind kind) {
  if (kind == FW_KIND_NUMBER && !has_decimal_option_) columns_.push_back({field_index, false});
  if (kind == FW_KIND_DATE)
    columns_.push_back({field_index, true, has_date_order_option_ ? unsigned{kDecisive} : 0});
}

unsigned ContextRows::classify_number(std::string_view field, unsigned known_evidence) {
  if ((known_evidence & kAmbiguous) != 0 && is_one_digit_group(field)) return 0;
  const auto is_mark = [](char byte) { return byte == '.' || byte == ','; };
  if (std::ranges::none_of(field, is_mark) &&
      ((known_evidence & kUnit) != 0 || std::ranges::all_of(field, is_ascii_digit))) {
    return 0;
  }
  const std::optional<ParsedNumber> point = parse_number(field, '.');
  const std::optional<ParsedNumber> comma = parse_number(field, ',');
  if (!point || !comma) return point || comma ? kDecisive : 0;
  return (point->value != comma->value ? kAmbiguous : 0) | (point->unit.empty() ? 0 : kUnit);
}

unsigned ContextRows::classify_date(std::string_view field, unsigned known_evidence) {
  if (field.size() >= 7 && field[4] == '-' && is_ascii_digit(field[1]) && is_ascii_digit(field[2]))
    return 0;  // the year is first
  // NOLINTNEXTLINE(misc-redundant-expression): each call consumes one field of `rest`
  if (std::string_view rest = field; consume_month_field(rest) && consume_month_field(rest) &&
                                     rest.size() >= 2 &&
                                     (known_evidence & (kAmbiguous | kDecisive)) != 0) {
    return 0;  // it decides nothing
  }
  if (find_date_separator(field) == 0) {
    static const std::optional<double> kFirstDecisiveDay = parse_serial_date("30000");
    const std::optional<double> day = parse_serial_date(field);
    return !day ? 0 : day >= kFirstDecisiveDay ? kSerialDate : kAmbiguousDigits;
  }
  if ((known_evidence & kDecisive) != 0) return 0;
  const std::optional<double> day_first = parse_date(field, true);
  const std::optional<double> month_first = parse_date(field, false);
  if (day_first == month_first) return 0;
  return day_first && month_first ? kAmbiguous : kDecisive;
}

std::vector<ContextRows::Finding> ContextRows::find_evidence(std::span<const Record> rows,
                                                             char delimiter) const {
  std::vector<TrackedColumn> columns = columns_;
  // Index ranges of `columns`: one date column, or number columns that are adjacent in the file.
  std::vector<std::pair<size_t, size_t>> runs;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (i == 0 || columns[i].is_date || columns[i - 1].is_date ||
        columns[i].field_index != columns[i - 1].field_index + 1) {
      runs.emplace_back(i, i);
    }
    runs.back().second = i;
  }
  std::vector<Finding> findings;
  for (size_t row_index = 0; row_index < rows.size(); ++row_index) {
    const Record& row = rows[row_index];
    for (const auto [first, last] : runs) {
      const bool is_date = columns[first].is_date;
      if (!is_date && !may_hold_decimal_or_unit(row, columns[first].field_index,
                                                columns[last].field_index, delimiter)) {
        continue;
      }
      for (size_t i = first; i <= last; ++i) {
        unsigned& known = columns[i].evidence;
        if (!is_date && (known & kDecisive) != 0) continue;
        const std::string_view field = trim(row[columns[i].field_index]);
        if (field.empty() || na_markers_.matches(field)) continue;
        const unsigned evidence =
            is_date ? classify_date(field, known) : classify_number(field, known);
        if ((evidence & ~known) != 0) findings.push_back({row_index, i, evidence});
        known |= evidence;
      }
    }
  }
  return findings;
}

void ContextRows::scan_in_parallel(std::span<const Record> rows, const RecordStorage& storage,
                                   char delimiter) {
  if (rows.empty() || columns_.empty()) return;
  const size_t block_rows = std::max<size_t>(get_items_per_block(columns_.size()), 32);
  std::vector<std::vector<Finding>> findings(count_blocks(rows.size(), block_rows));
  parallel_for_blocks(rows.size(), block_rows, [&](size_t begin, size_t end) {
    findings[begin / block_rows] = find_evidence(rows.subspan(begin, end - begin), delimiter);
  });
  for (size_t block = 0; block < findings.size(); ++block) {
    for (const auto [row_index, column_index, evidence] : findings[block]) {
      unsigned& known = columns_[column_index].evidence;
      if ((evidence & ~known) == 0) continue;
      known |= evidence;
      const Record& row = rows[block * block_rows + row_index];
      const size_t line = storage.get_line(row);
      if (!rows_by_line_.contains(line)) rows_by_line_[line] = storage_.add_copy(row, line);
    }
  }
  std::erase_if(columns_, [](const TrackedColumn& column) {
    return !column.is_date && (column.evidence & kDecisive) != 0;
  });
}

void ContextRows::scan_rows(std::span<const Record> rows, const RecordStorage& storage,
                            char delimiter) {
  // The first rows decide most columns, which the scan of the others then skips.
  const size_t head_count = std::min<size_t>(rows.size(), 32);
  scan_in_parallel(rows.first(head_count), storage, delimiter);
  scan_in_parallel(rows.subspan(head_count), storage, delimiter);
}

bool ContextRows::has_undecided_column() const {
  return std::ranges::any_of(columns_, [](const TrackedColumn& column) {
    return (column.evidence & (kAmbiguous | kDecisive)) == kAmbiguous ||
           (column.evidence & (kAmbiguousDigits | kSerialDate)) == kAmbiguousDigits;
  });
}

std::vector<Record> ContextRows::get_rows() const {
  return rows_by_line_ | std::views::values | std::ranges::to<std::vector>();
}

}  // namespace foldwise
