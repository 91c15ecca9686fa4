// Scales rows to unit length.
#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/sdk/value.hpp>
#include <span>

namespace foldwise::columns {

enum class Norm : uint8_t { kNone, kL1, kL2, kMax };

inline Norm parse_norm(sdk::Value name) {
  if (name.is_null()) return Norm::kNone;
  return name == "l1" ? Norm::kL1 : name == "l2" ? Norm::kL2 : Norm::kMax;
}

// Accumulates `value` into a row's running `total`, which starts at zero.
inline double add_to_norm(Norm norm, double total, double value) {
  if (norm == Norm::kMax) return std::max(total, std::abs(value));
  return total + (norm == Norm::kL2 ? value * value : std::abs(value));
}

// Calls function(norm) with a compile-time constant, so that its loops do not branch on the norm.
template <class Function>
void dispatch_norm(Norm norm, const Function& function) {
  if (norm == Norm::kL2) return function(std::integral_constant<Norm, Norm::kL2>());
  if (norm == Norm::kMax) return function(std::integral_constant<Norm, Norm::kMax>());
  function(std::integral_constant<Norm, Norm::kL1>());
}

// Returns the row's divisor: its norm, or 1 for a row of zeros.
inline double finalize_norm(Norm norm, double total) {
  if (total == 0) return 1;
  return norm == Norm::kL2 ? std::sqrt(total) : total;
}

inline void normalize_row(Norm norm, std::span<double> row) {
  if (norm == Norm::kNone) return;
  double total = 0;
  dispatch_norm(norm, [&](auto constant_norm) {
    for (const double value : row) total = add_to_norm(constant_norm, total, value);
  });
  const double length = finalize_norm(norm, total);
  for (double& value : row) value /= length;
}

}  // namespace foldwise::columns
