#include "engine/data/csv/totals.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/data/csv/header.hpp"
#include "engine/data/csv/short_number.hpp"
#include "engine/data/table/iso_date.hpp"
#include "engine/data/table/unicode.hpp"
#include "engine/platform/parallel/blocks.hpp"

namespace foldwise {
namespace {

constexpr char kLowerCaseBit = 0x20;

// `field` is trimmed.
bool is_total_label(std::string_view field) {
  constexpr auto kLabels = std::to_array<std::string_view>(
      {"total", "totals", "grand total", "sum", "subtotal", "summe", "gesamt", "totale", "totaal"});
  if (field.empty()) return false;
  const int initial = field[0] | kLowerCaseBit;
  if (initial != 't' && initial != 'g' && initial != 's') return false;
  const std::string_view word = field.substr(0, field.find(':'));
  return std::ranges::any_of(
      kLabels, [&](std::string_view label) { return equals_ignoring_case(word, label); });
}

// parse_number_any_decimal, or zero, with fast paths for the commonest fields. `field` is trimmed.
double parse_term(std::string_view field) {
  double value = 0;
  if (field.empty() || parse_short_number(field, '.', value)) return value;
  const int initial = field[0] | kLowerCaseBit;
  if (initial >= 'a' && initial <= 'z' && initial != 'i') return 0;  // "inf" is a number
  const bool may_group = field.size() > 4 && field[field.size() - 4] == ',';
  if (!may_group && parse_short_number(field, ',', value)) return value;
  if (field.substr(0, 3).contains('/') || parse_iso_date(field, value)) return 0;
  return parse_number_any_decimal(field).value_or(0);
}

}  // namespace

void TotalsDetector::ColumnSummary::add_term(double term) {
  sum += term;
  term_count += term != 0 ? 1 : 0;
  has_negative = term < 0;
}

void TotalsDetector::ColumnSummary::append(const ColumnSummary& later) {
  has_total_label = has_total_label || later.has_total_label;
  if (has_negative) return;
  sum += later.sum;
  term_count += later.term_count;
  has_negative = later.has_negative;
}

TotalsDetector::ColumnSummary TotalsDetector::summarize_column(std::span<const Record> rows,
                                                               size_t index, bool has_negative) {
  ColumnSummary summary{.has_negative = has_negative};
  for (const Record& row : rows) {
    const std::string_view field = row[index];
    if (double term = 0; !summary.has_negative && parse_short_number(field, '.', term)) {
      summary.add_term(term);
      continue;
    }
    const std::string_view trimmed = trim(field);
    if (is_total_label(trimmed)) summary.has_total_label = true;
    if (!summary.has_negative) summary.add_term(parse_term(trimmed));
  }
  return summary;
}

void TotalsDetector::add_rows(std::span<const Record> rows, size_t width) {
  if (!sums_every_row_) {
    constexpr size_t kSampleFields = size_t{1} << 14;
    if (!is_exact_) return;
    is_exact_ = false;
    rows = rows.first(std::min(rows.size(), kSampleFields / width + kComparedRowCount));
  }
  summaries_.resize(width);
  constexpr size_t kTileRows = 64;
  const size_t block_rows = std::max(get_items_per_block(width), kTileRows);
  std::vector<std::vector<ColumnSummary>> blocks(count_blocks(rows.size(), block_rows));
  parallel_for_blocks(rows.size(), block_rows, [&](size_t begin, size_t end) {
    std::vector<ColumnSummary> block(width);
    // A tile of rows stays in the cache while each column is summarized.
    for (size_t first = begin; first < end; first += kTileRows) {
      const std::span<const Record> tile = rows.subspan(first, std::min(kTileRows, end - first));
      for (size_t i = 0; i < width; ++i)
        block[i].append(
            summarize_column(tile, i, summaries_[i].has_negative || block[i].has_negative));
    }
    blocks[begin / block_rows] = std::move(block);
  });
  for (const std::vector<ColumnSummary>& block : blocks) {
    for (size_t i = 0; i < width; ++i) summaries_[i].append(block[i]);
  }
}

bool TotalsDetector::may_be_totals(std::span<const Record> final_rows, size_t label_index) const {
  const std::span<const Record> above = final_rows.first(final_rows.size() - 1);
  const auto has_label = [&](const Record& row) { return is_total_label(trim(row[label_index])); };
  return (has_label(final_rows.back()) && !get_summary(label_index).has_total_label &&
          std::ranges::none_of(above, has_label)) ||
         may_hold_sums(above, final_rows.back());
}

TotalsDetector::ColumnSummary TotalsDetector::get_summary(size_t index) const {
  return index < summaries_.size() ? summaries_[index] : ColumnSummary();
}

// The sums must match in two columns or more, and in most.
bool TotalsDetector::may_hold_sums(std::span<const Record> above, const Record& last) const {
  constexpr size_t kMinTermCount = 5;
  size_t match_count = 0;
  size_t mismatch_count = 0;
  for (size_t i = 0; i < last.size && mismatch_count <= match_count + 2; ++i) {
    const double total = parse_term(trim(last[i]));
    if (total == 0) continue;
    ColumnSummary summary = get_summary(i);
    const bool is_lower_bound = !is_exact_ && !summary.has_negative;
    for (const Record& row : above) {
      if (summary.has_negative || summary.sum > 2 * total) break;
      summary.add_term(parse_term(trim(row[i])));
    }
    const double excess = summary.sum - total;
    const bool matches =
        is_lower_bound ? total > 0 && excess <= 1e-6 * total
                       : summary.term_count >= kMinTermCount && std::abs(excess) <= 1e-6 * total;
    ++(matches ? match_count : mismatch_count);
  }
  return match_count >= 2 && match_count > mismatch_count;
}

}  // namespace foldwise
