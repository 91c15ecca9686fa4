// Finds values that are NaN or outside the range of float.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>

namespace foldwise {

// Some learners compute in single precision, where a larger number would become infinite.
inline constexpr double kMaxFloat = std::numeric_limits<float>::max();

inline bool exceeds_float_range(double value) {
  return std::abs(value) > kMaxFloat;
}

// Without its sign, a double's bit pattern is ordered like its magnitude, with NaN greatest. Adding
// the distance from `limit` to 2^63 therefore sets the top bit exactly if the magnitude exceeds
// `limit`. `Bits` may be a vector.
template <class Bits>
constexpr Bits carry_if_above(double limit, Bits bits) {
  constexpr uint64_t kMagnitude = ~uint64_t{0} >> 1;
  return (bits & kMagnitude) + (kMagnitude - std::bit_cast<uint64_t>(limit));
}

// Whether no value is NaN or exceeds_float_range.
bool are_in_float_range(std::span<const double> values);

struct ValueScan {
  bool missing = false;
  std::optional<size_t> out_of_range;  // the first value that is exceeds_float_range
};

ValueScan scan_values(std::span<const double> values);

}  // namespace foldwise
