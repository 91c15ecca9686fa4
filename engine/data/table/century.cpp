#include "engine/data/table/century.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>
#include <vector>

#include "engine/data/table/dates.hpp"

namespace foldwise {
namespace {

// Leaves equal margins, so that a later table may extend the range in either direction.
int center_century(int first_year, int last_year) {
  const int start = std::max((first_year + last_year) / 2 - 49, last_year - 99);
  return std::clamp(start, 1, kMaxCenturyStart);
}

int get_year(double seconds) {
  using namespace std::chrono;
  const sys_days day(days(static_cast<int>(std::floor(seconds / 86400))));
  return static_cast<int>(year_month_day(day).year());
}

}  // namespace

std::optional<int> infer_century_start(const std::bitset<100>& years) {
  constexpr int kMinGapYears = 10;
  std::vector<int> sorted;
  for (int year = kDefaultCenturyStart; year < kDefaultCenturyStart + 100; ++year) {
    if (years[year % 100]) sorted.push_back(year);
  }
  if (sorted.empty()) return kDefaultCenturyStart;
  // The years lie on a circle. This is the gap that holds the default window's boundary.
  const int default_gap = sorted.front() + 100 - sorted.back();
  int largest_gap = 0;
  int second_gap = default_gap;
  int year_before_gap = 0;
  for (size_t i = 1; i < sorted.size(); ++i) {
    const int gap = sorted[i] - sorted[i - 1];
    second_gap = std::max(second_gap, std::min(gap, largest_gap));
    if (gap <= largest_gap) continue;
    largest_gap = gap;
    year_before_gap = sorted[i - 1];
  }
  if (largest_gap >= kMinGapYears && largest_gap > 2 * second_gap) {
    return center_century(year_before_gap + largest_gap - 100, year_before_gap);
  }
  if (default_gap >= kMinGapYears) return kDefaultCenturyStart;
  return std::nullopt;
}

int fit_century_start(std::span<const double> seconds) {
  double earliest = std::numeric_limits<double>::infinity();
  double latest = -earliest;
  for (const double value : seconds) {
    earliest = std::min(earliest, value);
    latest = std::max(latest, value);
  }
  if (!is_in_calendar_range(earliest) || !is_in_calendar_range(latest)) return kDefaultCenturyStart;
  const int first_year = get_year(earliest);
  const int last_year = get_year(latest);
  const bool fits_default =
      first_year >= kDefaultCenturyStart && last_year < kDefaultCenturyStart + 100;
  return fits_default ? kDefaultCenturyStart : center_century(first_year, last_year);
}

}  // namespace foldwise
