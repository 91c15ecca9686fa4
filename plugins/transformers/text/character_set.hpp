// A set of characters as Python's re defines it, written as a PCRE2 character class.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace foldwise::text {

class CharacterSet {
 public:
  static constexpr char32_t kMaxCodePoint = 0x10ffff;

  enum class Alphabet : uint8_t {
    kUnicode,
    kAscii,      // Python's ASCII flag
    kAsciiText,  // kUnicode, for matching only text that is all ASCII
  };

  void add_range(char32_t first, char32_t last) { ranges_.emplace_back(first, last); }
  // `escape` is one of d, D, s, S, w and W. PCRE2's own escapes differ between its versions.
  void add_category(char escape, Alphabet alphabet);
  // Adds each character that matches one of the ranges when case is ignored.
  void add_case_variants(Alphabet alphabet);

  [[nodiscard]] std::string to_pcre2(bool negated) const;

 private:
  using Ranges = std::vector<std::pair<char32_t, char32_t>>;

  Ranges ranges_;           // inclusive
  Ranges category_ranges_;  // likewise, but without case variants
  std::string properties_;  // \p{...} items
};

}  // namespace foldwise::text
