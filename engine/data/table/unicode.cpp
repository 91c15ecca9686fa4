#include "engine/data/table/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <foldwise/sdk/ascii.hpp>
#include <memory>

namespace foldwise {
namespace {

const utf8proc_uint8_t* as_code_units(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

size_t count_ascii_prefix(std::string_view text) {
  size_t offset = 0;
  for (std::array<uint64_t, 2> words{}; offset + sizeof words <= text.size();
       offset += sizeof words) {
    std::memcpy(words.data(), text.data() + offset, sizeof words);
    if ((words[0] | words[1]) & 0x8080808080808080) break;
  }
  while (offset < text.size() && as_code_units(text)[offset] < 0x80) ++offset;
  return offset;
}

// Sorting a run of combining marks takes quadratic time, and no language stacks more than 30.
bool has_excess_combining_marks(std::string_view text) {
  size_t run = 0;
  for (size_t offset = 0; offset < text.size() && run <= 30;) {
    utf8proc_int32_t point = 0;
    const utf8proc_ssize_t length =
        utf8proc_iterate(as_code_units(text) + offset, std::ssize(text) - offset, &point);
    if (length < 0) break;
    const utf8proc_property_t* property = utf8proc_get_property(point);
    const bool mark = property->combining_class != 0 || property->category == UTF8PROC_CATEGORY_MN;
    run = mark ? run + 1 : 0;
    offset += length;
  }
  return run > 30;
}

std::string map_code_points(std::string_view text, int options) {
  if (has_excess_combining_marks(text)) return std::string(text);
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t length = utf8proc_map(as_code_units(text), std::ssize(text), &mapped,
                                               static_cast<utf8proc_option_t>(options));
  const std::unique_ptr<void, void (*)(void*)> owner(mapped, std::free);
  if (length < 0) return std::string(text);
  return {reinterpret_cast<const char*>(mapped), static_cast<size_t>(length)};
}

}  // namespace

size_t count_valid_utf8_bytes(std::string_view text) {
  size_t offset = 0;
  while ((offset += count_ascii_prefix(text.substr(offset))) < text.size()) {
    utf8proc_int32_t point = 0;
    const utf8proc_ssize_t length =
        utf8proc_iterate(as_code_units(text) + offset, std::ssize(text) - offset, &point);
    if (length < 0) break;
    offset += length;
  }
  return offset;
}

std::string_view trim_spaces(std::string_view text) {
  constexpr std::array<std::string_view, 8> kSpaces{" ",      "\t",     "\r",     "\n",
                                                    "\u00a0", "\u202f", "\u200b", "\ufeff"};
  while (!has_printable_ends(text)) {
    const size_t before = text.size();
    for (const std::string_view space : kSpaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
    if (text.size() == before) break;
  }
  return text;
}

std::string normalize_nfc(std::string_view text) {
  // Nothing below U+0300, whose first byte is 0xCC, changes or combines.
  const auto may_change = [](unsigned char c) { return c >= 0xcc; };
  if (std::ranges::none_of(text.substr(count_ascii_prefix(text)), may_change))
    return std::string(text);
  return map_code_points(text, UTF8PROC_COMPOSE);
}

std::string fold_case(std::string_view text) {
  if (count_ascii_prefix(text) < text.size()) {
    return map_code_points(text, UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD);
  }
  std::string folded(text);
  std::ranges::transform(folded, folded.begin(), sdk::ascii_lower);
  return folded;
}

std::string normalize_for_matching(std::string_view text) {
  constexpr size_t kMaxNormalizedBytes = 256;
  std::string folded = fold_case(text);
  if (text.size() > kMaxNormalizedBytes) return folded;
  if (count_ascii_prefix(text) < text.size()) {
    folded = map_code_points(text, UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD | UTF8PROC_COMPAT);
  }
  const auto both_spaces = [](char a, char b) { return a == ' ' && b == ' '; };
  folded.erase(std::unique(folded.begin(), folded.end(), both_spaces), folded.end());
  if (folded.size() > 1 && folded.ends_with('.') && !folded.ends_with("..")) folded.pop_back();
  return folded;
}

bool equals_ignoring_case(std::string_view text, std::string_view word) {
  return std::ranges::equal(text, word, {}, sdk::ascii_lower);
}

std::string format_excerpt(std::string_view text) {
  std::string prefix(text.substr(0, count_valid_utf8_bytes(text.substr(0, 60))));
  std::ranges::replace_if(prefix, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return '"' + prefix + (prefix.size() < text.size() ? "...\"" : "\"");
}

}  // namespace foldwise
