#include "engine/data/csv/dialect.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "engine/data/table/numbers.hpp"
#include "engine/data/table/unicode.hpp"

namespace foldwise {

size_t find_modal_field_count(std::span<const Record> records) {
  std::map<size_t, size_t> counts;
  for (const Record& record : records) {
    if (record.count_used_fields() > 0) ++counts[record.size];
  }
  const auto rarer = [](const auto& a, const auto& b) { return a.second < b.second; };
  return counts.empty() ? 0 : std::max_element(counts.rbegin(), counts.rend(), rarer)->first;
}

bool contains_names(const Record& record, std::span<const std::string> names) {
  if (names.empty() || record.size < names.size()) return false;
  std::unordered_set<std::string> fields;
  for (size_t i = 0; i < record.size; ++i) fields.insert(fold_case(trim(record[i])));
  return std::ranges::all_of(
      names, [&](const std::string& name) { return fields.contains(fold_case(trim(name))); });
}

char find_delimiter(const PaddedBuffer& text, size_t begin,
                    std::span<const std::string> expected_names) {
  const Records first_lines = sample_records(text, begin, kNoDelimiter);
  if (expected_names.size() == 1 && !first_lines.list.empty() &&
      contains_names(first_lines.list[0], expected_names)) {
    return kNoDelimiter;
  }
  char best = kNoDelimiter;
  size_t best_match_count = 0;
  for (const char delimiter : kDelimiterCandidates) {
    const Records sample = sample_records(text, begin, delimiter);
    if (sample.list.empty()) {
      // The first record is malformed under this delimiter. Choosing it reports that error, unless
      // another delimiter fits.
      if (best == kNoDelimiter && !first_lines.list.empty()) best = delimiter;
      continue;
    }
    size_t size = find_modal_field_count(sample.list);
    if (size < 2) size = sample.list[0].size;
    if (size < 2) continue;
    const size_t match_count = std::ranges::count(sample.list, size, &Record::size);
    if (match_count > best_match_count) {
      best = delimiter;
      best_match_count = match_count;
    }
  }
  return best;
}

bool holds_delimiter_sample(const PaddedBuffer& text, size_t begin) {
  const auto reaches_end = [&](char delimiter) {
    return sample_records(text, begin, delimiter).reached_end;
  };
  return !reaches_end(kNoDelimiter) && std::ranges::none_of(kDelimiterCandidates, reaches_end);
}

char find_decimal(std::span<const Record> rows) {
  constexpr size_t kMaxNumberLength = 40;
  size_t points = 0;
  size_t commas = 0;
  size_t sampled = 0;
  for (const Record& row : rows) {
    for (size_t i = 0; i < row.size; ++i) {
      const std::string_view field = trim(row[i]);
      if (field.size() > kMaxNumberLength) continue;
      const auto mark =
          std::find_if(field.rbegin(), field.rend(), [](char c) { return c == '.' || c == ','; });
      if (mark == field.rend() || !parse_number(field, *mark)) continue;
      if (!parse_number(field, *mark == '.' ? ',' : '.')) ++(*mark == '.' ? points : commas);
    }
    sampled += row.size;
    if (sampled > kDecimalSampleFields) break;
  }
  if (commas > points) return ',';
  return points > 0 ? '.' : '\0';
}

}  // namespace foldwise
