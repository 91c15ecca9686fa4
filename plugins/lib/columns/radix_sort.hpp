// A stable, branch-free LSD radix sort on integer keys.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace foldwise::columns {

// Sorts `items` by key(item), least significant byte first. Bytes in which `varying_bits` has no
// bit set are skipped. `scratch` is resized as needed.
template <class T, class Key>
void radix_sort(std::span<T> items, std::vector<T>& scratch, uint64_t varying_bits,
                const Key& key) {
  if (scratch.size() < items.size()) scratch.resize(items.size());
  std::span<T> from = items;
  std::span<T> to = std::span(scratch).first(items.size());
  for (int shift = 0; shift < 64; shift += 8) {
    if ((varying_bits >> shift & 255) == 0) continue;
    const auto digit = [&](const T& item) {
      return static_cast<uint64_t>(key(item)) >> shift & 255;
    };
    std::array<uint32_t, 256> next{};
    for (const T& item : from) ++next[digit(item)];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), uint32_t{0});
    for (const T& item : from) to[next[digit(item)]++] = item;
    std::swap(from, to);
  }
  if (from.data() != items.data()) std::ranges::copy(from, items.begin());
}

}  // namespace foldwise::columns
