#include "engine/data/matrix/float_range.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>

#include "engine/platform/parallel/blocks.hpp"

namespace foldwise {
namespace {

constexpr uint64_t carry_value_past(double limit, double value) {
  return carry_if_above(limit, std::bit_cast<uint64_t>(value));
}

// Whether `carry` sets the top bit for any value.
template <class Carry>
bool any_carries(std::span<const double> values, Carry carry) {
  std::atomic<bool> found = false;
  parallel_for_blocks(values.size(), 4 * get_items_per_block(0), [&](size_t begin, size_t end) {
    const double* const first = values.data() + begin;
    const size_t quarter = (end - begin) / 4;
    uint64_t carry_bits = 0;
#pragma omp simd reduction(| : carry_bits)
    for (size_t i = 0; i < quarter; ++i) {
      carry_bits |= (carry(first[i]) | carry(first[quarter + i])) |
                    (carry(first[2 * quarter + i]) | carry(first[3 * quarter + i]));
    }
    for (size_t i = 4 * quarter; i < end - begin; ++i) carry_bits |= carry(first[i]);
    if (carry_bits >> 63 != 0) found.store(true, std::memory_order_relaxed);
  });
  return found;
}

}  // namespace

bool are_in_float_range(std::span<const double> values) {
  return !any_carries(values, [](double value) { return carry_value_past(kMaxFloat, value); });
}

ValueScan scan_values(std::span<const double> values) {
  if (are_in_float_range(values)) return {};
  const bool has_overflow = any_carries(values, [](double value) {
    return carry_value_past(kMaxFloat, value) &
           ~carry_value_past(std::numeric_limits<double>::infinity(), value);
  });
  if (!has_overflow) return {.missing = true};
  return {std::ranges::any_of(values, [](double value) { return std::isnan(value); }),
          std::ranges::find_if(values, exceeds_float_range) - values.begin()};
}

}  // namespace foldwise
