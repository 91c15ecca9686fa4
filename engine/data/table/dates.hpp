// Parses and formats dates, which are represented as seconds since 1970 in UTC.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace foldwise {

constexpr int kDefaultCenturyStart = 1969;  // as in POSIX
constexpr int kMaxCenturyStart = 9900;

// "2024-03-01", "2024-03", "1/3/2024", "01.03.24", "1 Mar 2024", "Fri, March 1st, 2024" and the
// like, with an optional time of day and zone. `day_first` matters only where the day and the month
// are both numbers and come before the year. A two-digit year lies in the 100 years from
// `century_start`; if that is zero, a date with a two-digit year is rejected.
std::optional<double> parse_date(std::string_view text, bool day_first,
                                 int century_start = kDefaultCenturyStart);

// The year, from 0 to 99, if `text` starts with a date that has a two-digit year.
std::optional<int> find_two_digit_year(std::string_view text);

// "2024" or "20240301", which are numbers unless the column is known to hold dates.
std::optional<double> parse_digits_as_date(std::string_view text);

// A spreadsheet's serial date, such as "45352" or "45352.75" for 1 March 2024. It has at most five
// digits before any fraction.
std::optional<double> parse_serial_date(std::string_view text);

// The separator after the first number if `text` starts like "1/3/", where the order of day and
// month matters; else zero.
char find_date_separator(std::string_view text);

// Whether the year, in UTC, lies from 1 to 9999.
bool is_in_calendar_range(double seconds);

// ISO 8601, with the time of day unless it is midnight. Needs is_in_calendar_range(seconds).
std::string format_date(double seconds);

}  // namespace foldwise
