// Random numbers that are the same with every compiler and standard library.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <utility>

namespace foldwise::sdk {

// SplitMix64 (Steele, Lea and Flood, 2014): one word of state, so a generator per tree node is
// free.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t next() {
    uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  // In [0, 1).
  double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  // In [0, bound), by multiplication; the bias is below bound / 2^64.
  uint64_t below(uint64_t bound) {
    return static_cast<uint64_t>((static_cast<__uint128_t>(next()) * bound) >> 64);
  }

  // Box and Muller's transform.
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  // Calls take(i) for `wanted` of the numbers below `count`, in order (Knuth's algorithm S).
  template <class Take>
  void sample(size_t count, size_t wanted, const Take& take) {
    for (size_t i = 0; wanted > 0; ++i) {
      if (below(count - i) >= wanted) continue;
      take(i);
      --wanted;
    }
  }

  template <class Items>
  void shuffle(Items& items) {
    for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  uint64_t state_;
};

// The seed of an independent stream, such as tree `index` of a forest.
inline uint64_t derive_seed(uint64_t seed, uint64_t index) {
  return Random(Random(seed).next() + index).next();
}

}  // namespace foldwise::sdk
