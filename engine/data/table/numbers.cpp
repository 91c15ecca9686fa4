#include "engine/data/table/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>

#include "engine/data/table/unicode.hpp"

namespace foldwise {
namespace {

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

bool parse_with_library(std::string_view text, double& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc::result_out_of_range) {
    const size_t exponent = text.find_first_of("eE");
    const bool is_underflow = exponent == text.npos ? text.find_first_not_of('0') == text.find('.')
                                                    : text.substr(exponent + 1).starts_with('-');
    value = is_underflow ? 0 : std::numeric_limits<double>::infinity();
  }
  return end == text.data() + text.size();
}

bool parse_plain_number_any_decimal(std::string_view text, double& value) {
  return parse_plain_number(text, '.', value) || parse_plain_number(text, ',', value);
}

bool consume_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool consume_minus(std::string_view& text) {
  return consume_prefix(text, "-") || consume_prefix(text, "\u2212") ||
         consume_prefix(text, "\u2013");
}

std::string_view consume_unit(std::string_view& text) {
  for (const std::string_view unit : {"$", "€", "£", "¥", "₹", "%"}) {
    if (!consume_prefix(text, unit)) {
      if (!text.ends_with(unit)) continue;
      text.remove_suffix(unit.size());
    }
    text = trim(text);
    return unit;
  }
  return {};
}

// `text` without its thousands separators, if they group the digits in threes or in the Indian
// style (12,34,567).
std::optional<std::string> remove_group_separators(std::string_view text, char decimal) {
  const auto digits = [&] { return std::ranges::find_if_not(text, is_digit) - text.begin(); };
  auto group = digits();
  if (group < 1 || group > 3 || text[0] == '0') return std::nullopt;
  std::string joined(text.substr(0, group));
  text.remove_prefix(group);
  for (const std::string_view mark :
       {decimal == ',' ? "." : ",", " ", "'", "\u2019", "\u00a0", "\u202f", "\u2009"}) {
    if (!text.starts_with(mark)) continue;
    while (consume_prefix(text, mark)) {
      group = digits();
      if (group != 3 && (group != 2 || mark != ",")) return std::nullopt;
      joined += text.substr(0, group);
      text.remove_prefix(group);
    }
    if (group == 3) return joined += text;
    break;
  }
  return std::nullopt;
}

}  // namespace

bool parse_plain_number(std::string_view text, char decimal, double& value) {
  static constexpr std::array<double, 2> kSigns{1, -1};
  if (text.empty()) return false;
  const bool negative = text[0] == '-';
  text.remove_prefix(static_cast<size_t>(negative) + static_cast<size_t>(text[0] == '+'));
  // The fast path below rarely applies to so many digits, so this avoids scanning them twice.
  if (text.size() > 17 && decimal == '.' && is_digit(text[0])) {
    const bool is_fully_parsed = parse_with_library(text, value);
    value *= kSigns[static_cast<size_t>(negative)];
    return is_fully_parsed;
  }
  size_t position = 0;
  uint64_t mantissa = 0;
  const auto consume_digits = [&] {
    const size_t start = position;
    for (; position < text.size() && is_digit(text[position]); ++position)
      mantissa = mantissa * 10 + (text[position] - '0');
    return position - start;
  };
  const size_t integer_digits = consume_digits();
  const bool has_decimal_mark = position < text.size() && text[position] == decimal && decimal != 0;
  position += static_cast<size_t>(has_decimal_mark);
  const size_t fraction_digits = consume_digits();
  if (integer_digits + fraction_digits == 0 ||
      (position < text.size() && text[position] != 'e' && text[position] != 'E'))
    return false;

  if (position == text.size() && integer_digits + fraction_digits < kPowersOfTen.size() &&
      mantissa <= kLargestExactInteger) {
    // Both operands are exact, so the quotient is correctly rounded (Clinger, 1990).
    value = static_cast<double>(static_cast<int64_t>(mantissa)) / kPowersOfTen[fraction_digits];
  } else if (has_decimal_mark && decimal != '.') {
    std::string normalized(text);
    normalized[integer_digits] = '.';
    if (!parse_with_library(normalized, value)) return false;
  } else if (!parse_with_library(text, value)) {
    return false;
  }
  value *= kSigns[static_cast<size_t>(negative)];
  return true;
}

std::optional<ParsedNumber> parse_number(std::string_view text, char decimal) {
  ParsedNumber number;
  if (parse_plain_number(text, decimal, number.value)) return number;
  bool negative = text.starts_with('(') && text.ends_with(')');
  if (negative) text = text.substr(1, text.size() - 2);
  negative = negative || consume_minus(text);
  if (!negative) consume_prefix(text, "+");
  number.unit = consume_unit(text);
  if (!negative && !number.unit.empty()) negative = consume_minus(text);

  if (text.empty() || text[0] == '-' || text[0] == '+') return std::nullopt;
  if (equals_ignoring_case(text, "inf") || equals_ignoring_case(text, "infinity")) {
    number.value = std::numeric_limits<double>::infinity();
  } else if (!parse_plain_number(text, decimal, number.value)) {
    const std::optional<std::string> joined = remove_group_separators(text, decimal);
    if (!joined || !parse_plain_number(*joined, decimal, number.value)) return std::nullopt;
  }
  if (negative) number.value = -number.value;
  return number;
}

std::optional<bool> parse_boolean(std::string_view text) {
  if (equals_ignoring_case(text, "true")) return true;
  if (equals_ignoring_case(text, "false")) return false;
  return std::nullopt;
}

bool is_na_marker(std::string_view text) {
  static constexpr auto kMarkers = std::to_array<std::string_view>(
      {"",      "?",     "NA",     "N/A",    "n/a",     "NaN",     "nan",    "NAN",    "-nan",
       "-NaN",  "NULL",  "null",   "<NA>",   "NaT",     "\\N",     "#N/A",   "#NA",    "#DIV/0!",
       "#REF!", "#NUM!", "#NAME?", "#NULL!", "#VALUE!", "#SPILL!", "#CALC!", "#ERROR!"});
  const auto is_text = [&](std::string_view mark) {
    return mark.size() == text.size() && (mark.empty() || (mark[0] == text[0] && mark == text));
  };
  return text.size() <= 7 && std::ranges::any_of(kMarkers, is_text);
}

bool is_numeric_na_marker(std::string_view text) {
  static constexpr auto kMarkers = std::to_array<std::string_view>(
      {"-", "--", "\u2013", "\u2014", ".", "..", "na", "n/a", "n.a.", "nan", "none", "null"});
  return is_na_marker(text) || std::ranges::any_of(kMarkers, [&](std::string_view mark) {
           return equals_ignoring_case(text, mark);
         });
}

NaValues::NaValues(std::vector<std::string> markers) : texts_(std::move(markers)) {
  for (std::string& text : texts_) {
    text = std::string(trim(text));
    if (double value = 0; parse_plain_number_any_decimal(text, value)) numbers_.push_back(value);
  }
}

bool NaValues::matches_any(std::string_view text) const {
  double value = 0;
  return std::ranges::count(texts_, text) > 0 ||
         (!numbers_.empty() && parse_plain_number_any_decimal(text, value) &&
          std::ranges::count(numbers_, value) > 0);
}

std::string format_number(double value) {
  return value == 0 ? "0" : fmt::to_string(value);
}

std::string format_number(float value) {
  return value == 0 ? "0" : fmt::to_string(value);
}

std::string canonicalize_level(std::string_view text, char decimal) {
  if (const std::optional<bool> boolean = parse_boolean(text)) return *boolean ? "True" : "False";
  double value = 0;
  if (parse_plain_number(text, '.', value) || parse_plain_number(text, decimal, value)) {
    const std::string_view digits = text.substr(text.find_first_not_of("+-"));
    const bool padded = digits.size() > 1 && digits[0] == '0' && is_digit(digits[1]);
    const bool unmarked = digits.find_first_of(".,+-") == digits.npos;
    const bool code = unmarked && (digits.find_first_of("eE") != digits.npos ||
                                   std::abs(value) >= static_cast<double>(kLargestExactInteger));
    if (!padded && !code && std::isfinite(value)) return format_number(value);
  }
  return normalize_nfc(text);
}

}  // namespace foldwise
