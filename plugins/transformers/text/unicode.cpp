// Lower case, accent stripping and character classes, from utf8proc's tables.
#include "text/unicode.hpp"

#include <utf8proc.h>

#include <foldwise/sdk/ascii.hpp>
#include <span>

namespace foldwise::text {
namespace {

void append_code_point(int32_t point, std::string& out) {
  std::array<uint8_t, 4> bytes{};
  const auto length = static_cast<size_t>(utf8proc_encode_char(point, bytes.data()));
  out.append(reinterpret_cast<const char*>(bytes.data()), length);
}

// Compatibility decomposition (NFKD), less the parts that `accents` removes.
void append_stripped(int32_t point, Accents accents, std::string& out) {
  if (accents == Accents::kKeep) return append_code_point(point, out);
  std::array<int32_t, 32> parts{};  // the longest decomposition has 18
  const auto options = static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT);
  int boundary = 0;
  const auto count = utf8proc_decompose_char(point, parts.data(), parts.size(), options, &boundary);
  for (const int32_t part : std::span(parts).first(std::max<utf8proc_ssize_t>(count, 0))) {
    const bool is_retained = accents == Accents::kKeepAscii
                                 ? part < 128
                                 : utf8proc_get_property(part)->combining_class == 0;
    if (is_retained) append_code_point(part, out);
  }
}

bool is_case_ignorable(int32_t point) {
  const auto category = utf8proc_category(point);
  return category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_ME ||
         category == UTF8PROC_CATEGORY_CF || category == UTF8PROC_CATEGORY_LM ||
         category == UTF8PROC_CATEGORY_SK ||
         std::u32string_view(U"'.:\u00b7\u0387\u2018\u2019\u2024\u2027").find(point) !=
             std::u32string_view::npos;
}

bool is_cased(int32_t point) {
  const auto category = utf8proc_category(point);
  return (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LT) ||
         utf8proc_tolower(point) != utf8proc_toupper(point);
}

// Unicode's Final_Sigma: a cased letter precedes bytes `begin` to `end`, and none follows.
bool is_final_sigma(std::string_view text, size_t begin, size_t end) {
  while (end < text.size()) {
    const int32_t point = next_code_point(text, end);
    if (is_cased(point)) return false;
    if (!is_case_ignorable(point)) break;
  }
  while (begin > 0) {
    size_t position = --begin;
    if ((text[position] & 0xc0) == 0x80) continue;
    const int32_t point = next_code_point(text, position);
    if (!is_case_ignorable(point)) return is_cased(point);
  }
  return false;
}

}  // namespace

int32_t next_code_point(std::string_view text, size_t& position) {
  int32_t point = 0;
  const auto length =
      utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()) + position,
                       static_cast<utf8proc_ssize_t>(text.size() - position), &point);
  position += std::max<utf8proc_ssize_t>(length, 1);
  return point;
}

void normalize_text(std::string_view text, bool lowercase, Accents accents, std::string& out) {
  out.assign(text);
  if (is_ascii(text)) {
    if (lowercase) std::transform(text.begin(), text.end(), out.data(), sdk::ascii_lower);
    return;
  }
  out.clear();
  for (size_t position = 0; position < text.size();) {
    if (static_cast<uint8_t>(text[position]) < 128) {
      out.push_back(lowercase ? sdk::ascii_lower(text[position]) : text[position]);
      ++position;
      continue;
    }
    const size_t begin = position;
    int32_t point = next_code_point(text, position);
    // These two capitals are the only ones that no single letter always replaces.
    if (lowercase && point == U'\u0130') {
      out.push_back('i');
      point = U'\u0307';
    } else if (lowercase && point == U'\u03a3' && is_final_sigma(text, begin, position)) {
      point = U'\u03c2';
    } else if (lowercase) {
      point = utf8proc_tolower(point);
    }
    append_stripped(point, accents, out);
  }
}

Character classify_non_ascii(std::string_view text, size_t position) {
  const size_t begin = position;
  const int32_t point = next_code_point(text, position);
  const auto category = utf8proc_category(point);
  const auto within = [&](utf8proc_category_t first, utf8proc_category_t last) {
    return category >= first && category <= last;
  };
  return {position - begin,
          within(UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_LO) ||
              within(UTF8PROC_CATEGORY_ND, UTF8PROC_CATEGORY_NO),
          within(UTF8PROC_CATEGORY_ZS, UTF8PROC_CATEGORY_ZP) || point == 0x85};
}

}  // namespace foldwise::text
