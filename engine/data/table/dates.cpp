#include "engine/data/table/dates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <span>

#include "engine/data/table/iso_date.hpp"
#include "engine/data/table/numbers.hpp"
#include "engine/data/table/unicode.hpp"

namespace foldwise {
namespace {

constexpr double kSecondsPerDay = 86400;
constexpr std::array<std::string_view, 12> kMonths{"january",   "february", "march",    "april",
                                                   "may",       "june",     "july",     "august",
                                                   "september", "october",  "november", "december"};
constexpr std::array<std::string_view, 7> kWeekdays{"monday", "tuesday",  "wednesday", "thursday",
                                                    "friday", "saturday", "sunday"};

struct DateField {
  int value = 0;
  int digits = 0;  // 0 for a month's name
};

// The 1-based index in `names` and the length of the name that `text` starts with; else zeros.
[[gnu::noinline]] std::pair<int, size_t> match_leading_name(
    std::string_view text, std::span<const std::string_view> names) {
  for (size_t i = 0; i < names.size(); ++i) {
    if ((text[0] | ' ') != names[i][0]) continue;
    for (const std::string_view word : {names[i], names[i].substr(0, 4), names[i].substr(0, 3)}) {
      if (equals_ignoring_case(text.substr(0, word.size()), word)) return {i + 1, word.size()};
    }
  }
  return {};
}

class DateScanner {
 public:
  explicit DateScanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool is_at_end() const { return rest_.empty(); }

  [[nodiscard]] bool is_at_letter() const { return !is_at_end() && rest_[0] >= 'A'; }

  // Consumes and returns the next character if it is one of `choices`; else returns zero.
  char consume_any(std::string_view choices) {
    if (is_at_end()) return 0;
    const char next_char = rest_[0];
    bool matches = false;
#pragma GCC unroll 8
    for (const char choice : choices) matches |= choice == next_char;
    if (!matches) return 0;
    rest_.remove_prefix(1);
    return next_char;
  }

  void skip(std::string_view choices) {
    while (consume_any(choices) != 0) {
    }
  }

  bool consume_word(std::string_view word) {
    if (!is_at_letter() || (rest_[0] | ' ') != word[0] ||
        !equals_ignoring_case(rest_.substr(0, word.size()), word)) {
      return false;
    }
    rest_.remove_prefix(word.size());
    return true;
  }

  DateField scan_number(int max_digits) {
    DateField field;
    for (; field.digits < max_digits && !is_at_end() && rest_[0] >= '0' && rest_[0] <= '9';
         ++field.digits, rest_.remove_prefix(1)) {
      field.value = field.value * 10 + (rest_[0] - '0');
    }
    return field;
  }

  // Consumes a name, in full or abbreviated to 3 or 4 letters, and returns its 1-based index in
  // `names`; else returns zero.
  [[gnu::always_inline]] int scan_name(std::span<const std::string_view> names) {
    if (!is_at_letter()) return 0;
    const auto [position, length] = match_leading_name(rest_, names);
    rest_.remove_prefix(length);
    return position;
  }

  [[gnu::always_inline]] DateField scan_field() {
    const DateField found = scan_number(4);
    if (found.digits == 0) return {scan_name(kMonths), 0};
    if (!is_at_letter()) return found;
    for (const std::string_view ordinal : {"st", "nd", "rd", "th"}) {
      if (consume_word(ordinal)) break;
    }
    return found;
  }

 private:
  std::string_view rest_;
};

std::optional<double> to_epoch_seconds(DateField year, DateField month, DateField day) {
  if (year.digits != 4 || month.digits > 2 || day.digits < 1 || day.digits > 2) return std::nullopt;
  const auto date = std::chrono::year(year.value) / month.value / day.value;
  if (!date.ok() || year.value < 1) return std::nullopt;
  return static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count()) *
         kSecondsPerDay;
}

// expand_year(two_digit_year) returns the full year, or zero to reject the date.
template <class ExpandYear>
std::optional<double> scan_day(DateScanner& scanner, bool day_first,
                               const ExpandYear& expand_year) {
  constexpr std::string_view kSeparators = "-/. ,";
  constexpr DateField kFirstDay{1, 1};
  if (scanner.scan_name(kWeekdays) != 0) scanner.skip(kSeparators);
  const DateField a = scanner.scan_field();
  const char separator = scanner.consume_any(kSeparators);
  if (a.value == 0 || separator == 0) return std::nullopt;
  scanner.skip(" ");
  const DateField b = scanner.scan_field();
  const bool has_month_name = a.digits == 0 || b.digits == 0;
  if (scanner.is_at_end()) {
    const bool year_first = a.digits == 4;
    const DateField year = year_first ? a : b;
    const DateField month = year_first ? b : a;
    const bool is_year_month =
        month.digits == 0 || (month.digits == 2 && (separator == '-' || separator == '/'));
    return is_year_month && year.digits == 4 ? to_epoch_seconds(year, month, kFirstDay)
                                             : std::nullopt;
  }
  const char second_separator = scanner.consume_any(kSeparators);
  if (!has_month_name && (second_separator != separator || separator == ' ' || separator == ','))
    return std::nullopt;
  scanner.skip(" ");
  DateField c = scanner.scan_number(4);
  if (a.digits == 4) return to_epoch_seconds(a, b, c);
  if (c.digits == 2) {
    // "1.2.10" is a version.
    if (!has_month_name && separator == '.' && a.digits + b.digits < 4) return std::nullopt;
    c = {expand_year(c.value), 4};
  }
  if (has_month_name) return a.digits == 0 ? to_epoch_seconds(c, a, b) : to_epoch_seconds(c, b, a);
  return day_first ? to_epoch_seconds(c, b, a) : to_epoch_seconds(c, a, b);
}

// Seconds east of UTC.
std::optional<double> scan_zone(DateScanner& scanner) {
  if (scanner.is_at_end()) return 0;
  scanner.skip(" ");
  for (const std::string_view utc : {"z", "utc", "gmt"}) scanner.consume_word(utc);
  const char sign = scanner.consume_any("+-");
  if (sign == 0) return 0;
  const DateField hours = scanner.scan_number(2);
  scanner.consume_any(":");
  const DateField minutes = scanner.scan_number(2);
  if (hours.digits == 0 || hours.value > 14 || minutes.value > 59) return std::nullopt;
  return (sign == '-' ? -60 : 60) * (hours.value * 60 + minutes.value);
}

// Seconds after midnight UTC.
std::optional<double> scan_time(DateScanner& scanner) {
  DateField hour = scanner.scan_number(2);
  if (hour.digits == 0 || scanner.consume_any(":.") == 0) return std::nullopt;
  const DateField minute = scanner.scan_number(2);
  double second = 0;
  if (scanner.consume_any(":.") != 0) {
    const DateField integer_seconds = scanner.scan_number(2);
    if (integer_seconds.digits != 2) return std::nullopt;
    second = integer_seconds.value;
    if (scanner.consume_any(".,") != 0) {
      const DateField fraction = scanner.scan_number(9);
      second += fraction.value / std::pow(10.0, fraction.digits);
    }
  }
  scanner.skip(" ");
  const bool afternoon = scanner.consume_word("pm");
  if (afternoon || scanner.consume_word("am")) {
    if (hour.value > 12) return std::nullopt;
    hour.value = hour.value % 12 + (afternoon ? 12 : 0);
  }
  const std::optional<double> zone = scan_zone(scanner);
  if (!zone || hour.value > 24 || minute.digits != 2 || minute.value > 59 || second >= 61) {
    return std::nullopt;
  }
  return hour.value * 3600 + minute.value * 60 + second - *zone;
}

}  // namespace

[[gnu::flatten]] std::optional<double> parse_date(std::string_view text, bool day_first,
                                                  int century_start) {
  if (double seconds = 0; parse_iso_date(text, seconds)) return seconds;
  DateScanner scanner(text);
  const std::optional<double> day = scan_day(scanner, day_first, [&](int year) {
    return century_start == 0 ? 0 : century_start + (year + 100 - century_start % 100) % 100;
  });
  if (!day || scanner.is_at_end()) return day;
  if (scanner.consume_any("T ,") == 0) return std::nullopt;
  scanner.skip(" ");
  const std::optional<double> time = scan_time(scanner);
  if (!time || !scanner.is_at_end()) return std::nullopt;
  return *day + *time;
}

std::optional<int> find_two_digit_year(std::string_view text) {
  std::optional<int> found;
  DateScanner scanner(text);
  scan_day(scanner, true, [&](int year) {
    found = year;
    return 0;
  });
  return found;
}

std::optional<double> parse_digits_as_date(std::string_view text) {
  DateScanner scanner(text);
  const DateField year = scanner.scan_number(4);
  if (year.digits != 4) return std::nullopt;
  if (scanner.is_at_end()) return to_epoch_seconds(year, {1, 1}, {1, 1});
  const DateField month = scanner.scan_number(2);
  const DateField day = scanner.scan_number(2);
  return day.digits == 2 && scanner.is_at_end() ? to_epoch_seconds(year, month, day) : std::nullopt;
}

std::optional<double> parse_serial_date(std::string_view text) {
  constexpr double kUnixEpochSerialDay = 25569;
  // Spreadsheets count a 29 February 1900, and disagree on the days before it.
  constexpr double kMinSerialDay = 61;
  double days = 0;
  if (!parse_plain_number(text, '.', days) && !parse_plain_number(text, ',', days)) {
    return std::nullopt;
  }
  if (days < kMinSerialDay || days >= 100'000) return std::nullopt;
  return std::round((days - kUnixEpochSerialDay) * kSecondsPerDay);
}

char find_date_separator(std::string_view text) {
  DateScanner scanner(text);
  if (scanner.scan_name(kWeekdays) != 0) scanner.skip("-/. ,");
  const DateField first = scanner.scan_field();
  const char separator = scanner.consume_any("-/.");
  if (first.digits < 1 || first.digits > 2 || separator == 0) return 0;
  scanner.skip(" ");
  return scanner.scan_field().digits > 0 ? scanner.consume_any({&separator, 1}) : '\0';
}

bool is_in_calendar_range(double seconds) {
  return seconds >= -62135596800.0 && seconds < 253402300800.0;
}

std::string format_date(double seconds) {
  using namespace std::chrono;
  const sys_time<microseconds> instant(microseconds(std::llround(seconds * 1e6)));
  const sys_days day = floor<days>(instant);
  const year_month_day date(day);
  std::string text =
      fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                  static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  if (instant == day) return text;
  const hh_mm_ss time(instant - day);
  text += fmt::format("T{:02}:{:02}:{:02}", time.hours().count(), time.minutes().count(),
                      time.seconds().count());
  if (time.subseconds().count() != 0) text += fmt::format(".{:06}", time.subseconds().count());
  return text;
}

}  // namespace foldwise
