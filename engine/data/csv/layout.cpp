#include "engine/data/csv/layout.hpp"

#include <algorithm>
#include <span>

#include "engine/data/csv/dialect.hpp"
#include "engine/data/csv/header.hpp"
#include "engine/data/table/unicode.hpp"
#include "engine/platform/parallel/blocks.hpp"

namespace foldwise {
namespace {

// The number of leading rows that are certainly neither empty nor a header that starts with
// `first_name`.
size_t count_leading_data_rows(std::span<const Record> rows, std::string_view first_name) {
  constexpr size_t kBlockRows = 8192;
  constexpr size_t kPrefetchDistance = 16;
  std::vector<size_t> firsts(rows.size() / kBlockRows + 1, rows.size());
  parallel_for_blocks(rows.size(), kBlockRows, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      if (i + kPrefetchDistance < end) __builtin_prefetch(rows[i + kPrefetchDistance].start);
      const std::string_view first = trim(rows[i][0]);
      if (first == first_name || (first.empty() && rows[i].count_used_fields() == 0)) {
        firsts[begin / kBlockRows] = i;
        return;
      }
    }
  });
  return std::ranges::min(firsts);
}

}  // namespace

LayoutDetector::LayoutDetector(const CsvOptions& options, bool sums_every_row)
    : options_(&options), rows_to_skip_(options.skip_first.value_or(0)), totals_(sums_every_row) {}

std::vector<Record> LayoutDetector::add_records(std::vector<Record> records,
                                                const RecordStorage& storage, size_t text_bytes,
                                                bool is_last) {
  size_t retained_count = pending_.size();
  size_t first_new = retained_count;
  records.insert(records.begin(), pending_.begin(), pending_.end());
  pending_ = std::move(records);
  if (top_.size == 0) {
    const std::optional<size_t> first_row = find_header(storage, is_last);
    if (!first_row) return {};
    retained_count = 0;
    first_new = *first_row;
  }
  drop_empty_rows_and_headers(retained_count, first_new, storage);
  std::vector<Record> rows = take_final_rows(is_last);
  if (rows.empty() && !is_last) return {};

  const bool is_first = row_count_ == 0;
  row_count_ += rows.size();
  if (!check_widths(rows, storage, text_bytes, is_last)) return {};
  if (is_first) {
    if (has_header_ && !options_->skip_first) reject_units_row(rows, storage);
    layout_.decimal = options_->decimal ? *options_->decimal : find_decimal(rows);
  }
  if (!options_->skip_last) {
    is_last ? reject_totals_row(rows, storage) : totals_.add_rows(rows, width_);
  }
  name_columns(rows);
  collect_warnings();
  return rows;
}

bool LayoutDetector::may_gain_columns() const {
  return layout_.field_indices.size() < top_.size;
}

void LayoutDetector::adopt_columns(const LayoutDetector& other) {
  width_ = other.width_;
  is_column_ = other.is_column_;
  layout_.names = other.layout_.names;
  layout_.field_indices = other.layout_.field_indices;
  name_warning_ = other.name_warning_;
}

// Returns the index in pending_ of the first row, or nothing if more records are needed.
std::optional<size_t> LayoutDetector::find_header(const RecordStorage& storage, bool is_last) {
  const auto first = std::ranges::find_if(pending_, &Record::count_used_fields);
  const std::span<const Record> rest(first, pending_.end());
  if (!is_last && rest.size() <= kMaxTitleRows + kComparedRowCount) return std::nullopt;
  if (rest.empty()) fail(FW_BAD_DATA, "the file is empty");
  const size_t title_count = options_->skip ? 0 : count_titles(rest, *options_);
  has_titles_ = title_count > 0;
  top_line_ = storage.get_line(rest[title_count]);
  top_ = top_storage_.add_copy(rest[title_count], top_line_);
  width_ = top_extent_ = top_.count_used_fields();
  has_header_ = options_->header.value_or(true);
  if (!options_->header && !contains_names(top_, options_->expected_names) &&
      resembles_data(top_, rest.subspan(title_count + 1))) {
    fail(FW_BAD_DATA,
         "line {}, which starts with {}, looks like data and not like column names; pass "
         "--no-header to name the columns column_1, column_2 and so on, or --header if these are "
         "the names",
         top_line_, format_excerpt(top_[0]));
  }
  if (has_header_) layout_.header_line = top_line_;
  if (has_header_ || has_titles_)
    return first - pending_.begin() + title_count + (has_header_ ? 1 : 0);
  // Rows of bare delimiters above the first that has a value may be records too.
  return std::find_if(pending_.begin(), first, [](const Record& row) { return row.size > 1; }) -
         pending_.begin();
}

// Filters pending_ from `first_new` on, and moves the result to follow its first `retained_count`
// rows.
void LayoutDetector::drop_empty_rows_and_headers(size_t retained_count, size_t first_new,
                                                 const RecordStorage& storage) {
  std::vector<Record>& rows = pending_;
  const std::string_view first_name = trim(top_[0]);
  // In a table of one column an empty line is a row.
  const size_t data_row_count =
      top_.size == 1 ? rows.size() - first_new
                     : count_leading_data_rows(std::span(rows).subspan(first_new), first_name);
  if (first_new > retained_count)
    std::ranges::copy(std::span(rows).subspan(first_new, data_row_count),
                      rows.data() + retained_count);
  retained_count += data_row_count;
  for (size_t i = first_new + data_row_count; i < rows.size(); ++i) {
    const Record row = rows[i];
    const std::string_view first = trim(row[0]);
    if (first.empty() && row.count_used_fields() == 0) {
      if (row.size > 1 && options_->keep_empty_rows == true) {
        rows[retained_count++] = row;
        continue;
      }
      ++layout_.empty_rows;
      if (row.size > 1 && gap_line_ == 0 && !options_->keep_empty_rows) {
        gap_line_ = storage.get_line(row);
        rows_above_gap_ = taken_count_ + retained_count;
      }
    } else if (has_header_ && first == first_name && repeats_header(row, top_, top_extent_)) {
      retained_count -= count_block_titles(std::span(rows).first(retained_count));
      if (repeated_header_line_ == 0) repeated_header_line_ = storage.get_line(row);
    } else {
      rows[retained_count++] = row;
    }
  }
  rows.resize(retained_count);
}

// The titles of a later block directly precede its header. A run of more than kMaxTitleRows
// consists of data rows that have only a first field.
size_t LayoutDetector::count_block_titles(std::span<const Record> above) const {
  size_t count = 0;
  for (; count < above.size(); ++count) {
    const Record& row = above[above.size() - 1 - count];
    if (row.count_used_fields() != 1 || is_typed_value(row[0]) ||
        (row.size >= top_extent_ && top_extent_ <= 2))
      break;
    if (count == kMaxTitleRows) return 0;
  }
  return count;
}

// Removes from pending_ the rows that no later record can affect, and returns those not skipped.
std::vector<Record> LayoutDetector::take_final_rows(bool is_last) {
  size_t end = pending_.size();
  if (top_.size == 1) {
    // Empty lines at the end are not rows.
    while (end > 0 && pending_[end - 1].count_used_fields() == 0 && !pending_[end - 1].quoted(0))
      --end;
    if (is_last) layout_.empty_rows = pending_.size() - end;
  }
  // The last call must receive the last row, even if a repeated header removes its titles.
  if (!is_last) end -= std::min(end, kMaxTitleRows + 1);
  if (gap_line_ != 0 && rows_above_gap_ < taken_count_ + end) layout_.gap_line = gap_line_;
  end -= std::min(end, options_->skip_last.value_or(0));

  const size_t skipped = std::min(end, rows_to_skip_);
  pending_.erase(pending_.begin(), pending_.begin() + static_cast<ptrdiff_t>(skipped));
  rows_to_skip_ -= skipped;
  taken_count_ += skipped;
  end -= skipped;
  if (row_count_ == 0 && !is_last) {
    // The first rows are the sample for the units and for the decimal mark.
    size_t field_count = 0;
    for (size_t i = 0; i < end && field_count <= kDecimalSampleFields; ++i)
      field_count += pending_[i].size;
    if (end <= kComparedRowCount || field_count <= kDecimalSampleFields) return {};
  }
  std::vector<Record> rows = std::exchange(pending_, {});
  if (!is_last) pending_.assign(rows.begin() + static_cast<ptrdiff_t>(end), rows.end());
  rows.resize(end);
  taken_count_ += end;
  return rows;
}

// Returns false if the table ends in short rows so far. That is an error, but its message depends
// on whether a complete row follows.
bool LayoutDetector::check_widths(std::span<const Record> rows, const RecordStorage& storage,
                                  size_t text_bytes, bool is_last) {
  const size_t first_index = row_count_ - rows.size();
  SizeRange* range = nullptr;
  for (size_t i = 0; i < rows.size(); ++i) {
    const Record& row = rows[i];
    if (i == 0 || row.size != rows[i - 1].size) {
      range = &size_ranges_[row.size];
      if (range->first_line == 0) {
        *range = {.first_line = storage.get_line(row), .first_index = first_index + i};
      }
    }
    range->last_index = first_index + i;
    if (row.size <= width_) continue;
    const size_t extent = row.count_used_fields();
    if (extent > top_.size) {
      fail(FW_BAD_DATA,
           "line {} has {} cells, but line {} has {}; put a cell that holds the delimiter in "
           "quotes, or pass --delimiter (\"none\" for one column), or --skip for lines above the "
           "table",
           storage.get_line(row), extent, top_line_, top_.size);
    }
    width_ = std::max(width_, extent);
  }

  const auto complete = size_ranges_.lower_bound(width_);
  if (complete == size_ranges_.begin()) return true;
  if (options_->short_rows && row_count_ * width_ <= 100 * text_bytes) return true;
  const auto& [short_size, first_short] =
      *std::ranges::min_element(size_ranges_.begin(), complete, {},
                                [](const auto& entry) { return entry.second.first_index; });
  const bool is_footer = std::all_of(complete, size_ranges_.end(), [&](const auto& entry) {
    return entry.second.last_index < first_short.first_index;
  });
  if (is_footer && !is_last && !options_->short_rows) return false;
  std::string remedy = "complete it, or pass --short-rows if its last cells are just empty";
  if (options_->short_rows) remedy = "complete the rows, which lack over 99% of their cells";
  if (is_footer && is_last) {
    remedy += fmt::format(", or --skip-last {} if the table ends above it",
                          row_count_ - first_short.first_index + options_->skip_last.value_or(0));
  }
  fail(FW_BAD_DATA, "line {} has {} of {} cells and ends before column {}; {}",
       first_short.first_line, short_size, width_, format_excerpt(get_column_name(short_size)),
       remedy);
}

void LayoutDetector::reject_units_row(std::span<const Record> rows,
                                      const RecordStorage& storage) const {
  if (rows.size() < 3 || !is_units_row(rows[0], rows.subspan(1))) return;
  fail(FW_BAD_DATA,
       "line {} has no number where the rows below do, as if it gave units or more names; pass "
       "--skip-first 1 to leave it out, or --skip-first 0 to keep it",
       storage.get_line(rows[0]));
}

void LayoutDetector::reject_totals_row(std::span<const Record> rows, const RecordStorage& storage) {
  if (row_count_ < 3 || width_ < 2 || rows.empty() || rows.back().count_used_fields() == 0) return;
  const Record& last = rows.back();
  size_t column = 0;
  while (trim(last[column]).empty()) ++column;
  if (!totals_.may_be_totals(rows, column)) return;
  totals_undecided_ = !totals_.is_exact();
  if (totals_undecided_) return;
  fail(FW_BAD_DATA,
       "line {}, column {}: {} starts what looks like a row of totals; pass --skip-last 1 to "
       "leave it out, or --skip-last 0 to keep it",
       storage.get_line(last), format_excerpt(get_column_name(column)),
       format_excerpt(last[column]));
}

std::string LayoutDetector::get_column_name(size_t field) const {
  const std::string_view name = has_header_ ? trim(top_[field]) : "";
  return name.empty() ? fmt::format("column_{}", field + 1) : normalize_nfc(name);
}

void LayoutDetector::name_columns(std::span<const Record> rows) {
  is_column_.resize(width_);
  bool changed = false;
  for (size_t i = 0; i < width_; ++i) {
    if (is_column_[i]) continue;
    const auto filled = [&](const Record& row) { return !trim(row[i]).empty(); };
    is_column_[i] = !has_header_ || filled(top_) || std::ranges::any_of(rows, filled);
    changed = changed || is_column_[i];
  }
  if (!changed) return;

  std::vector<std::string> header_names;
  layout_.field_indices.clear();
  for (size_t i = 0; i < width_; ++i) {
    if (!is_column_[i]) continue;
    layout_.field_indices.push_back(i);
    header_names.push_back(normalize_nfc(has_header_ ? trim(top_[i]) : ""));
  }
  layout_.names = make_names_unique(header_names);
  for (size_t i = 0; i < header_names.size(); ++i) {
    if (header_names[i].empty() || header_names[i] == layout_.names[i]) continue;
    name_warning_ = fmt::format("several columns are named {}; the second is called {}, and so on",
                                format_excerpt(header_names[i]), format_excerpt(layout_.names[i]));
    break;
  }
}

void LayoutDetector::collect_warnings() {
  std::vector<Warning>& warnings = layout_.warnings;
  warnings.clear();
  if (has_titles_) {
    warnings.emplace_back(
        "title_skipped",
        fmt::format("the table starts on line {}; the lines above are left out", top_line_));
  }
  if (layout_.gap_line != 0) {
    warnings.emplace_back(
        "empty_row_skipped",
        fmt::format("line {} has no values; each such row is left out", layout_.gap_line));
  }
  if (repeated_header_line_ != 0) {
    warnings.emplace_back(
        "header_repeated",
        fmt::format("line {} repeats the header; each such line is left out, with its title",
                    repeated_header_line_));
  }
  if (!name_warning_.empty()) warnings.emplace_back("name_repeated", name_warning_);
}

}  // namespace foldwise
