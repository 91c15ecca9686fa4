// Characters as Python's str and re classify them. All text is valid UTF-8.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

namespace foldwise::text {

enum class Accents : uint8_t { kKeep, kStripMarks, kKeepAscii };

inline bool is_ascii(std::string_view text) {
  uint8_t bits = 0;
  for (const char c : text) bits |= static_cast<uint8_t>(c);
  return bits < 128;
}

// Reads the code point at byte `position` and moves past it. Negative if the bytes are not UTF-8.
int32_t next_code_point(std::string_view text, size_t& position);

// Sets `out` to `text`, in lower case if `lowercase` is true, and then stripped according to
// `accents`.
void normalize_text(std::string_view text, bool lowercase, Accents accents, std::string& out);

struct Character {
  size_t length;  // in bytes
  bool word;      // it matches \w
  bool space;     // it matches \s
};

Character classify_non_ascii(std::string_view text, size_t position);

// The character that starts at byte `position`.
inline Character classify(std::string_view text, size_t position) {
  static constexpr auto kWord = [] {
    std::array<bool, 128> word{};
    for (int c = 0; c < 128; ++c) {
      word[c] = (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_';
    }
    return word;
  }();
  const auto byte = static_cast<uint8_t>(text[position]);
  if (byte >= 128) [[unlikely]]
    return classify_non_ascii(text, position);
  return {1, kWord[byte], (byte >= 9 && byte <= 13) || (byte >= 28 && byte <= 32)};
}

// The length in bytes of the character that starts with `lead`.
inline size_t character_length(char lead) {
  return std::max(1, std::countl_one(static_cast<uint8_t>(lead)));
}

}  // namespace foldwise::text
