// Chooses the 100-year window in which a column's two-digit years lie.
#pragma once

#include <bitset>
#include <optional>
#include <span>

namespace foldwise {

// Returns the first year of the window for a column in which the two-digit years `years` occur, or
// nullopt if they leave no clear gap for the window's boundary.
std::optional<int> infer_century_start(const std::bitset<100>& years);

// Returns the first year of a window that holds the dates `seconds`, or else their last 100 years.
// NaN is ignored.
int fit_century_start(std::span<const double> seconds);

}  // namespace foldwise
