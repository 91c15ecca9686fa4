// Maps a field's text to a level of a category, given the levels that a model was fitted on.
#pragma once

#include <foldwise/types.h>

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

namespace foldwise {

// Near-duplicate levels (see normalize_for_matching) are detected only in a column with at most
// this many levels.
constexpr size_t kMaxNearDuplicateLevels = 200;

// Immutable, so safe to use from many threads. A result depends on no other field.
class LevelMatcher {
 public:
  struct Options {
    fw_kind kind = FW_KIND_CATEGORY;
    char decimal = '.';
    bool match_near_duplicates = true;
    bool keep_na = false;  // whether "NA" is a level even if it is not a known one
  };

  // `known_levels` must outlive the matcher.
  LevelMatcher(std::span<const std::string> known_levels, Options options);

  // Needs `known_levels` in byte order.
  static bool contains(std::span<const std::string> known_levels, std::string_view text) {
    return std::binary_search(known_levels.begin(), known_levels.end(), text);
  }

  struct Match {
    std::string level;  // in canonical form unless it is known; empty if the field is missing
    bool known = false;
  };
  // `text` is trimmed, valid UTF-8.
  [[nodiscard]] Match match(std::string_view text) const;

 private:
  using LevelMap = std::unordered_map<std::string, std::string_view>;

  void add_aliases(const std::string& level, bool binary);

  Options options_;
  LevelMap by_canonical_text_;
  LevelMap by_normalized_text_;  // empty if two levels have the same normalized text
};

// Whether `text` marks a missing value in a column of categories or text.
bool is_missing_level(std::string_view text, bool keep_na);

}  // namespace foldwise
