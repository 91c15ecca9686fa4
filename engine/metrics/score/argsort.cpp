#include "engine/metrics/score/argsort.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <numeric>

namespace foldwise {
namespace {

// Below this count a comparison sort is faster than a radix sort.
constexpr size_t kMinRadixSorted = 300;

struct KeyedRow {
  uint32_t key;
  int32_t row;
};

// An order-preserving key. Values that round to the same float have equal keys.
uint32_t make_float_key(double value) {
  const auto bits = std::bit_cast<uint32_t>(static_cast<float>(value) + 0.0F);  // no -0
  return bits ^ ((0U - (bits >> 31)) | 1U << 31);
}

// A stable radix sort by key, in three digits.
void sort_by_key(std::unique_ptr<KeyedRow[]>& entries, size_t count) {
  if (count < kMinRadixSorted) {
    const auto packed_key = [](KeyedRow entry) { return uint64_t{entry.key} << 32 | entry.row; };
    std::ranges::sort(std::span(entries.get(), count), {}, packed_key);
    return;
  }
  constexpr int kDigitBits = 11;
  const auto digit = [](uint32_t key, int pass) {
    return key >> (pass * kDigitBits) & ((1U << kDigitBits) - 1);
  };
  std::array<std::array<uint32_t, 1U << kDigitBits>, 3> starts{};
  for (const KeyedRow entry : std::span(entries.get(), count)) {
#pragma GCC unroll 3
    for (int pass = 0; pass < 3; ++pass) ++starts[pass][digit(entry.key, pass)];
  }
  auto scratch = std::make_unique_for_overwrite<KeyedRow[]>(count);
#pragma GCC unroll 3
  for (int pass = 0; pass < 3; ++pass) {
    auto& next = starts[pass];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
    for (const KeyedRow entry : std::span(entries.get(), count))
      scratch[next[digit(entry.key, pass)]++] = entry;
    entries.swap(scratch);
  }
}

}  // namespace

// Sorts by the float keys, then sorts each run of equal keys by the exact values.
Rows argsort_values(std::span<const double> values, std::vector<uint8_t>* tied) {
  const size_t count = values.size();
  auto sorted = std::make_unique_for_overwrite<KeyedRow[]>(count);
  for (size_t row = 0; row < count; ++row)
    sorted[row] = {make_float_key(values[row]), static_cast<int32_t>(row)};
  sort_by_key(sorted, count);

  Rows order(count);
  for (size_t i = 0; i < count; ++i) order[i] = sorted[i].row;
  if (tied != nullptr) tied->assign(count, 0);
  const auto less = [&](int32_t a, int32_t b) { return values[a] < values[b]; };
  for (size_t begin = 0, end = 1; begin < count; begin = end++) {
    while (end < count && sorted[end].key == sorted[begin].key) ++end;
    if (end - begin == 1) continue;
    const auto run = std::span(order).subspan(begin, end - begin);
    if (!std::ranges::is_sorted(run, less)) std::ranges::stable_sort(run, less);
    for (size_t i = begin + 1; i < end && tied != nullptr; ++i)
      (*tied)[i] = less(order[i - 1], order[i]) ? 0 : 1;
  }
  return order;
}

}  // namespace foldwise
