#include "text/character_set.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <set>
#include <string_view>

namespace foldwise::text {
namespace {

using namespace std::string_view_literals;

// Equal for the characters that Python's re treats as equal when it ignores case.
char32_t get_case_key(char32_t point) {
  // These pairs share only an upper case of several characters.
  if (point == 0x1fd3) return 0x390;
  if (point == 0x1fe3) return 0x3b0;
  if (point == 0xfb05) return 0xfb06;
  return utf8proc_tolower(utf8proc_toupper(utf8proc_tolower(static_cast<int32_t>(point))));
}

// Each character that differs from its case key, with that key.
const std::vector<std::pair<char32_t, char32_t>>& get_case_pairs() {
  static const auto pairs = [] {
    constexpr char32_t kEndOfCasedPlanes = 0x20000;
    std::vector<std::pair<char32_t, char32_t>> found;
    for (char32_t point = 0; point < kEndOfCasedPlanes; ++point) {
      if (const char32_t key = get_case_key(point); key != point) found.emplace_back(point, key);
    }
    return found;
  }();
  return pairs;
}

std::string escape_code_point(char32_t point) {
  std::array<char, 8> digits{};
  char* const end = std::to_chars(digits.begin(), digits.end(), uint32_t{point}, 16).ptr;
  return "\\x{" + std::string(digits.data(), end) + '}';
}

// Leaves out the surrogates, which PCRE2 refuses and valid UTF-8 cannot hold.
void append_class_range(char32_t first, char32_t last, std::string& items) {
  if (first >= 0xd800 && first <= 0xdfff) first = 0xe000;
  if (last >= 0xd800 && last <= 0xdfff) last = 0xd7ff;
  if (first <= last) items += escape_code_point(first);
  if (first < last) items += '-' + escape_code_point(last);
}

}  // namespace

void CharacterSet::add_category(char escape, Alphabet alphabet) {
  const bool negated = escape < 'a';
  const char category = static_cast<char>(escape | 32);
  if (alphabet == Alphabet::kUnicode && category != 's') {
    if (escape == 'd') properties_ += R"(\p{Nd})";
    if (escape == 'D') properties_ += R"(\P{Nd})";
    if (escape == 'w') properties_ += R"(\p{Xan}_)";
    // A class is a union, so this lists all but letters, numbers and the underscore.
    if (escape == 'W') {
      properties_ += R"(\p{C}\p{M}\p{S}\p{Z}\p{Pd}\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Po})"
                     R"(\x{203f}\x{2040}\x{2054}\x{fe33}\x{fe34}\x{fe4d}-\x{fe4f}\x{ff3f})";
    }
    return;
  }
  // The first and last character of each range, ascending.
  std::u32string_view bounds = category == 'd' ? U"09"sv : U"09AZ__az"sv;
  if (category == 's') {
    bounds = alphabet == Alphabet::kAscii
                 ? U"\t\r  "sv
                 : U"\t\r\x1c \x85\x85\xa0\xa0\x1680\x1680\x2000\x200a\x2028\x2029"
                   U"\x202f\x202f\x205f\x205f\x3000\x3000"sv;
  }
  char32_t gap_start = 0;
  for (size_t i = 0; i < bounds.size(); i += 2) {
    category_ranges_.emplace_back(negated ? gap_start : bounds[i],
                                  negated ? bounds[i] - 1 : bounds[i + 1]);
    gap_start = bounds[i + 1] + 1;
  }
  if (negated) category_ranges_.emplace_back(gap_start, kMaxCodePoint);
}

void CharacterSet::add_case_variants(Alphabet alphabet) {
  const auto contains = [&](char32_t point) {
    return std::ranges::any_of(
        ranges_, [&](const auto& range) { return point >= range.first && point <= range.second; });
  };
  std::set<char32_t> variants;
  // The first pass finds the keys, and the second every character that has one of them.
  for (const bool finding_keys : {true, false}) {
    for (const auto& [point, key] : get_case_pairs()) {
      if (alphabet == Alphabet::kAscii && point >= 128) break;
      if (finding_keys && (contains(point) || contains(key))) variants.insert(key);
      if (!finding_keys && variants.contains(key)) variants.insert(point);
    }
  }
  std::erase_if(variants, contains);
  for (const char32_t point : variants) add_range(point, point);
}

std::string CharacterSet::to_pcre2(bool negated) const {
  std::string items = properties_;
  for (const auto& [first, last] : ranges_) append_class_range(first, last, items);
  for (const auto& [first, last] : category_ranges_) append_class_range(first, last, items);
  if (items.empty()) {
    append_class_range(0, kMaxCodePoint, items);
    negated = !negated;
  }
  return (negated ? "[^" : "[") + items + ']';
}

}  // namespace foldwise::text
