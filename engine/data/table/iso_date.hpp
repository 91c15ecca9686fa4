// A fast path for ISO 8601 dates, which parses eight characters at a time in a 64-bit word.
#pragma once

#include <chrono>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace foldwise {

// The three numbers of "12:30:59" or the like.
struct DigitPairs {
  DigitPairs(const char* text, char separator) {
    constexpr uint64_t kSeparatorBytes = 0x0000010000010000;
    constexpr uint64_t kDigitBytes = 0x0101000101000101;
    uint64_t word = 0;
    std::memcpy(&word, text, sizeof word);
    // Each digit becomes its value and each separator zero. The addition then sets the top bit of
    // any other byte.
    word ^= kDigitBytes * '0' + kSeparatorBytes * separator;
    is_valid = (((word + kDigitBytes * 118 + kSeparatorBytes * 127) | word) &
                (kDigitBytes + kSeparatorBytes) << 7) == 0;
    word = word * 10 + (word >> 8);
    first = word & 0xff;
    second = word >> 24 & 0xff;
    third = word >> 48 & 0xff;
  }

  bool is_valid;
  unsigned first;
  unsigned second;
  unsigned third;
};

// A fast path of parse_date, with the same results: "2024-03-01", optionally followed by "12:30:00"
// and "Z".
[[gnu::always_inline]] inline bool parse_iso_date(std::string_view text, double& seconds) {
  const bool has_time = text.size() == 19 || (text.size() == 20 && text.back() == 'Z');
  if (!has_time && text.size() != 10) return false;
  const DigitPairs day(text.data() + 2, '-');
  const bool is_2000s = text.starts_with("20");
  const auto date = std::chrono::year(static_cast<int>(day.first) + (is_2000s ? 2000 : 1900)) /
                    std::chrono::month(day.second) / std::chrono::day(day.third);
  // date.ok() branches unpredictably on the month, so it is called only if the cheap test fails.
  const bool exists = (day.second - 1 < 12 && day.third - 1 < 28) || date.ok();
  if (!day.is_valid || !(is_2000s || text.starts_with("19")) || !exists) return false;
  int64_t total_seconds = std::chrono::sys_days(date).time_since_epoch().count() * 86400;
  if (has_time) {
    const DigitPairs time(text.data() + 11, ':');
    if (!time.is_valid || (text[10] != ' ' && text[10] != 'T') || time.first > 23 ||
        time.second > 59 || time.third > 59) {
      return false;
    }
    total_seconds += time.first * 3600 + time.second * 60 + time.third;
  }
  seconds = static_cast<double>(total_seconds);
  return true;
}

}  // namespace foldwise
