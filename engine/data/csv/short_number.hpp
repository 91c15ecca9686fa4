// A fast path for short decimal numbers, which does not branch on their length.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace foldwise {

// A fast path of parse_plain_number, with the same results: an optional minus and up to eight
// characters, which are digits and at most one decimal mark. Nine bytes must be readable at `text`.
inline bool parse_short_number(std::string_view text, char decimal, double& value) {
  static constexpr std::array<double, 16> kDivisors{1,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                    -1, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7};
  constexpr uint64_t kOnes = 0x0101010101010101;
  if (text.empty()) return false;
  const size_t minus = text[0] == '-' ? 1 : 0;
  const size_t size = text.size() - minus;
  if (size - 1 >= 8) return false;
  uint64_t word = 0;
  std::memcpy(&word, text.data() + minus, sizeof word);
  // Each digit becomes its value, the last one in the top byte, with zeros before the first.
  word = (word ^ kOnes * '0') << (64 - 8 * size);

  const uint64_t unlike_mark = word ^ kOnes * (decimal ^ '0');
  const uint64_t marks = (unlike_mark - kOnes) & ~unlike_mark & kOnes << 7;
  size_t fraction = 0;
  if (marks != 0) {
    const int mark = std::countr_zero(marks) - 7;
    const uint64_t before = (uint64_t{1} << mark) - 1;
    word = (word & before) << 8 | (word & ~before << 8);
    fraction = 7 - mark / 8;
    if (size == 1) return false;
  }
  if (((word + kOnes * 118) | word) & kOnes << 7) return false;  // a byte is above 9

  // Combines adjacent digits into 2-digit, 4-digit and then 8-digit values.
  word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
  word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
  value = static_cast<uint32_t>(word * 10000 + (word >> 32)) / kDivisors[8 * minus + fraction];
  return true;
}

}  // namespace foldwise
