// Checks, trims and normalises UTF-8 text.
#pragma once

#include <string>
#include <string_view>

namespace foldwise {

// The length of the longest prefix that is valid UTF-8.
size_t count_valid_utf8_bytes(std::string_view text);

inline bool has_printable_ends(std::string_view text) {
  const auto printable = [](char c) { return c > ' ' && c <= '~'; };
  return text.empty() || (printable(text.front()) && printable(text.back()));
}

// The slow path of trim.
std::string_view trim_spaces(std::string_view text);

// Without the spaces, tabs, line ends, no-break spaces and zero-width spaces at either end.
inline std::string_view trim(std::string_view text) {
  return has_printable_ends(text) ? text : trim_spaces(text);
}

// Unicode normalization form C. This and fold_case return `text` unchanged if it is not UTF-8 or
// has over 30 consecutive combining marks.
std::string normalize_nfc(std::string_view text);

// NFC with Unicode case folding.
std::string fold_case(std::string_view text);

// Like fold_case. For text of up to 256 bytes it also applies NFKC, collapses runs of spaces and
// removes a final period.
std::string normalize_for_matching(std::string_view text);

// Whether `text` is the lower-case ASCII `word`, in any case.
bool equals_ignoring_case(std::string_view text, std::string_view word);

// For a message: quoted, on one line, valid UTF-8, and truncated if it is long.
std::string format_excerpt(std::string_view text);

}  // namespace foldwise
