// Parses and formats numbers, booleans and missing-value markers.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace foldwise {

// A double represents every integer up to this one, and each of these powers, exactly.
inline constexpr uint64_t kLargestExactInteger = uint64_t{1} << 53;
inline constexpr std::array<double, 20> kPowersOfTen{1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,
                                                     1e7,  1e8,  1e9,  1e10, 1e11, 1e12, 1e13,
                                                     1e14, 1e15, 1e16, 1e17, 1e18, 1e19};

// A sign, digits, at most one `decimal` mark and an exponent, correctly rounded; infinite if it is
// too large. A `decimal` of zero allows no mark.
bool parse_plain_number(std::string_view text, char decimal, double& value);

struct ParsedNumber {
  double value = 0;
  std::string_view unit;  // a currency sign or "%", which leaves the value as written
};

// A plain number, "inf", or what a spreadsheet shows: "1,234.5", "1 234", "$5", "12%", "(3.50)".
std::optional<ParsedNumber> parse_number(std::string_view text, char decimal);

// "true" or "false", in any case.
std::optional<bool> parse_boolean(std::string_view text);

// Whether `text` is empty, "NA", "NaN", "?", a spreadsheet's error value or similar.
bool is_na_marker(std::string_view text);

// Like is_na_marker, but also accepts text that is a valid category yet means "missing" among
// numbers or dates, such as "-".
bool is_numeric_na_marker(std::string_view text);

// The user's missing-value markers. A numeric marker matches any text with the same value.
class NaValues {
 public:
  NaValues() = default;
  explicit NaValues(std::vector<std::string> markers);

  [[nodiscard]] bool matches(std::string_view text) const {
    return !texts_.empty() && matches_any(text);
  }
  // Replaces the values that equal a numeric marker with NaN.
  void replace_with_nan(std::span<double> values) const {
    for (const double mark : numbers_) std::ranges::replace(values, mark, std::nan(""));
  }
  [[nodiscard]] const std::vector<std::string>& texts() const { return texts_; }
  [[nodiscard]] std::span<const double> numbers() const { return numbers_; }

 private:
  [[nodiscard]] bool matches_any(std::string_view text) const;

  std::vector<std::string> texts_;
  std::vector<double> numbers_;
};

// The shortest text that round-trips; integers have no fraction. Stored models match levels on this
// text, so it must not change: std::format would write 100000 as "1e+05".
std::string format_number(double value);
std::string format_number(float value);

// Maps "1", "1.0" and "+1" to one string, and likewise "true" and "TRUE". Codes such as "007",
// "2E5" and integers too long for a double are unchanged, like any other text.
std::string canonicalize_level(std::string_view text, char decimal);

}  // namespace foldwise
