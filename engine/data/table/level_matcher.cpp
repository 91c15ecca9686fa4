#include "engine/data/table/level_matcher.hpp"

#include <cmath>

#include "engine/data/matrix/float_range.hpp"
#include "engine/data/table/dates.hpp"
#include "engine/data/table/iso_date.hpp"
#include "engine/data/table/numbers.hpp"
#include "engine/data/table/unicode.hpp"

namespace foldwise {

bool is_missing_level(std::string_view text, bool keep_na) {
  return is_na_marker(text) && !(keep_na && text == "NA");
}

LevelMatcher::LevelMatcher(std::span<const std::string> known_levels, Options options)
    : options_(options) {
  for (const std::string& level : known_levels) {
    by_canonical_text_.emplace(canonicalize_level(level, options.decimal), level);
  }
  const bool binary = std::ranges::all_of(
      known_levels, [](const std::string& level) { return level == "0" || level == "1"; });
  for (const std::string& level : known_levels) add_aliases(level, binary);
  if (!options.match_near_duplicates || known_levels.size() > kMaxNearDuplicateLevels) return;
  for (const std::string& level : known_levels) {
    if (by_normalized_text_.emplace(normalize_for_matching(level), level).second) continue;
    by_normalized_text_.clear();
    return;
  }
}

// Adds the text that the same value has in a column of another element type.
void LevelMatcher::add_aliases(const std::string& level, bool binary) {
  double value = 0;
  if (binary) {
    by_canonical_text_.emplace(level == "1" ? "True" : "False", level);
  } else if (parse_iso_date(level, value)) {
    by_canonical_text_.emplace(format_date(value), level);
  } else if (parse_plain_number(level, '.', value)) {
    if (exceeds_float_range(value) || value == std::trunc(value)) return;
    const auto narrowed = static_cast<float>(value);
    if (narrowed == value) {
      by_canonical_text_.emplace(format_number(narrowed), level);
    } else if (format_number(narrowed) == level) {
      by_canonical_text_.emplace(format_number(double{narrowed}), level);
    }
  } else if (level.find(':') <= 2) {
    // A typed time of day or duration arrives as a number of seconds.
    if (const std::optional<double> seconds = parse_date("1970-01-01 " + level, false))
      by_canonical_text_.emplace(format_number(*seconds), level);
  }
}

LevelMatcher::Match LevelMatcher::match(std::string_view text) const {
  const auto find = [](const LevelMap& levels, const std::string& key) {
    const auto found = levels.find(key);
    return found == levels.end() ? Match() : Match{std::string(found->second), true};
  };
  std::string canonical = options_.kind == FW_KIND_TEXT
                              ? normalize_nfc(text)
                              : canonicalize_level(text, options_.decimal);
  if (!by_canonical_text_.empty()) {
    if (Match same = find(by_canonical_text_, canonical); same.known) return same;
  }
  if (is_missing_level(text, options_.keep_na)) return {};
  if (!by_normalized_text_.empty()) {
    if (Match near_duplicate = find(by_normalized_text_, normalize_for_matching(canonical));
        near_duplicate.known)
      return near_duplicate;
  }
  // A level that arrived as a double has lost the last digits of a long integer.
  if (double value = 0; !by_canonical_text_.empty() && parse_plain_number(text, 0, value) &&
                        std::abs(value) >= 1e16 && !text.contains('e') && !text.contains('E')) {
    if (Match rounded = find(by_canonical_text_, format_number(value)); rounded.known)
      return rounded;
  }
  return {std::move(canonical), false};
}

}  // namespace foldwise
