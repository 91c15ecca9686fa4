#include "engine/data/table/levels.hpp"

#include <algorithm>
#include <unordered_map>

#include "engine/data/table/level_matcher.hpp"
#include "engine/data/table/string_sort.hpp"
#include "engine/data/table/unicode.hpp"
#include "engine/platform/parallel/blocks.hpp"
#include "engine/platform/parallel/huge_pages.hpp"

namespace foldwise {
namespace {

constexpr size_t kEntriesPerBlock = 4096;

using CanonicalNames = std::unordered_map<std::string, std::string>;

bool is_two_capitals(std::string_view text) {
  return text.size() == 2 && std::ranges::all_of(text, [](char c) { return c >= 'A' && c <= 'Z'; });
}

// Free text rarely repeats and has several words, or is long in a script without spaces. The words
// are counted in a sample of the entries.
bool is_free_text(std::span<const DictionaryEntry> entries, size_t rows) {
  constexpr size_t kSampleSize = 2000;
  size_t sampled = 0;
  size_t words = 0;
  size_t bytes = 0;
  for (size_t i = 0; i < entries.size(); i += entries.size() / kSampleSize + 1) {
    const std::string_view text = entries[i].text;
    if (text.empty()) continue;
    ++sampled;
    words += 1 + std::ranges::count(text, ' ');
    bytes += text.size();
  }
  // Returning here saves a pass over all the entries for ids and other single words.
  if (words * 2 < sampled * 5 && bytes < sampled * 48) return false;
  size_t present_rows = rows;
  size_t present_entries = entries.size();
  for (const DictionaryEntry& entry : entries) {
    if (!entry.text.empty()) continue;
    present_rows -= entry.count;
    --present_entries;
  }
  return present_entries * 2 > present_rows || (present_entries > 100 && words >= sampled * 6);
}

// Among other two-letter upper-case codes, "NA" is a level (Namibia or North America).
bool is_na_a_level(std::span<const DictionaryEntry> entries) {
  constexpr size_t kTwoCapitalCodes = 26 * 26;
  size_t codes = 0;
  size_t others = 0;
  for (const DictionaryEntry& entry : entries) {
    if (!is_na_marker(entry.text)) ++(is_two_capitals(entry.text) ? codes : others);
    if (others * 4 > kTwoCapitalCodes) return false;
  }
  return codes > 0 && others * 4 <= codes;
}

// Each entry's level, or an empty string if it is missing.
std::vector<std::string> compute_level_names(const DictionaryColumn& column, fw_kind kind) {
  const std::span<const DictionaryEntry> entries = column.entries;
  const ColumnRequest& request = column.request;
  const std::span<const std::string> known = request.known_levels;
  const bool labels = request.labels;
  std::vector<std::string> names = make_large_vector<std::string>(entries.size());
  const auto is_exact = [&](std::string_view text) {
    return column.parse_options.verbatim || text.empty() ||
           (!labels && LevelMatcher::contains(known, text));
  };
  // Indexing the known levels takes longer than reading a few rows that match them exactly.
  const bool all_exact = std::ranges::all_of(entries, is_exact, &DictionaryEntry::text);
  const LevelMatcher matcher(
      all_exact ? known.first(0) : known,
      {.kind = kind,
       .decimal = column.parse_options.get_decimal_mark(request),
       .match_near_duplicates = !labels || column.parse_options.merge_label_case != false,
       .keep_na = known.empty() && !request.for_model && is_na_a_level(entries)});
  if (labels && !all_exact) {
    // A new class is named by the text of its first occurrence.
    CanonicalNames first_text;
    for (size_t i = 0; i < entries.size(); ++i) {
      const auto [level, is_known] = matcher.match(entries[i].text);
      names[i] = is_known || level.empty()
                     ? level
                     : first_text.emplace(level, normalize_nfc(entries[i].text)).first->second;
    }
    return names;
  }
  parallel_for_blocks(entries.size(), kEntriesPerBlock, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const std::string_view text = entries[i].text;
      names[i] = all_exact || is_exact(text) ? std::string(text) : matcher.match(text).level;
    }
  });
  return names;
}

// Throws for two classes that differ only in case, and warns of other near-duplicate levels.
void check_near_duplicates(DictionaryColumn& column, const std::vector<std::string>& names) {
  const bool labels = column.request.labels;
  std::unordered_map<std::string, size_t> first_by_normalized_text;
  bool warned = false;
  for (size_t i = 0; i < names.size(); ++i) {
    const size_t first =
        first_by_normalized_text.emplace(normalize_for_matching(names[i]), i).first->second;
    if (names[first] == names[i]) continue;
    const bool differs_in_case = fold_case(names[first]) == fold_case(names[i]);
    if (warned && !(labels && differs_in_case)) continue;
    const std::string description = fmt::format(
        "{} differs only in {} from {} ({})", column.quote_entry(i),
        differs_in_case ? "case" : "spacing, the form of its letters or a final period",
        column.quote_entry(first), column.table.describe_row(column.entries[first].first_row));
    if (labels && differs_in_case) {
      column.fail_at_entry(i, fmt::format("the label {}; spell them alike{}", description,
                                          column.parse_options.from_file
                                              ? ", or pass --label-case merge or --label-case keep"
                                              : ", or give the classes names that differ by more"));
    }
    const char* remedy = column.parse_options.from_file ? "; --label-case merge joins them" : "";
    column.warn_at_entry(differs_in_case ? "levels_differ_in_case" : "levels_look_alike", i,
                         labels
                             ? fmt::format("{}, and counts as another class{}", description, remedy)
                             : description + ", and counts as another category");
    warned = true;
  }
}

// Replaces each near-duplicate label with the text of its first occurrence.
void merge_near_duplicate_labels(std::span<const std::string> known,
                                 std::vector<std::string>& names) {
  CanonicalNames first;
  for (const std::string& level : known) first.emplace(normalize_for_matching(level), level);
  for (std::string& name : names)
    name = first.emplace(normalize_for_matching(name), name).first->second;
}

Column summarize_column(DictionaryColumn& column, fw_kind kind) {
  const bool keep_na = is_na_a_level(column.entries);
  std::vector<double> entry_values = make_large_vector<double>(column.entries.size());
  parallel_for_blocks(entry_values.size(), kEntriesPerBlock, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      if (is_missing_level(column.entries[i].text, keep_na)) entry_values[i] = kMissing;
    }
  });
  return column.finish(kind, entry_values);
}

Column sort_levels(DictionaryColumn& column, fw_kind kind, std::vector<std::string> names) {
  constexpr size_t kPrefetchDistance = 8;
  const std::vector<uint32_t> order = argsort_strings(names);
  std::vector<uint8_t> is_duplicate(order.size());
  parallel_for_blocks(order.size(), kEntriesPerBlock, [&](size_t begin, size_t end) {
    for (size_t position = std::max<size_t>(begin, 1); position < end; ++position) {
      if (position + 2 * kPrefetchDistance < end) {
        __builtin_prefetch(&names[order[position + 2 * kPrefetchDistance]]);
        __builtin_prefetch(names[order[position + kPrefetchDistance]].data());
      }
      is_duplicate[position] = names[order[position]] == names[order[position - 1]] ? 1 : 0;
    }
  });
  std::vector<std::string> sorted;
  reserve_large(sorted, order.size());
  std::vector<double> entry_values = make_large_vector<double>(names.size(), kMissing);
  for (size_t position = 0; position < order.size(); ++position) {
    if (position + kPrefetchDistance < order.size())
      __builtin_prefetch(&names[order[position + kPrefetchDistance]]);
    if (is_duplicate[position] == 0) sorted.push_back(std::move(names[order[position]]));
    entry_values[order[position]] = static_cast<double>(sorted.size() - 1);
  }
  return column.finish(kind, entry_values, std::move(sorted));
}

}  // namespace

Column read_levels(DictionaryColumn& column) {
  const ColumnRequest& request = column.request;
  const ParseOptions& parse_options = column.parse_options;
  const bool is_text =
      !request.kind && !request.labels && is_free_text(column.entries, column.table.rows());
  const fw_kind kind = request.kind.value_or(is_text ? FW_KIND_TEXT : FW_KIND_CATEGORY);
  const bool has_few_levels = column.entries.size() <= kMaxNearDuplicateLevels;
  if (request.summary && !request.labels && !has_few_levels) return summarize_column(column, kind);
  std::vector<std::string> names = compute_level_names(column, kind);
  if (request.labels && parse_options.merge_label_case) {
    if (*parse_options.merge_label_case) merge_near_duplicate_labels(request.known_levels, names);
  } else if (request.known_levels.empty() && !parse_options.verbatim &&
             (request.labels || (kind == FW_KIND_CATEGORY && has_few_levels))) {
    check_near_duplicates(column, names);
  }
  return sort_levels(column, kind, std::move(names));
}

}  // namespace foldwise
