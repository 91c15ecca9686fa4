// NumPy's legacy RandomState shuffles, which decide scikit-learn's folds.
#pragma once

#include <algorithm>
#include <bit>
#include <random>

#include "engine/data/split/targets.hpp"

namespace foldwise {

class NumpyRandom {
 public:
  explicit NumpyRandom(uint32_t seed) : twister_(seed) {}

  // Fisher and Yates from the end, drawing each index by masking and rejection.
  void shuffle(Rows& items) {
    for (auto last = static_cast<uint32_t>(std::max<size_t>(items.size(), 1) - 1); last > 0;) {
      const uint32_t drawn = twister_() & ~uint32_t{0} >> std::countl_zero(last);
      // A rejected draw swaps the item with itself, since a branch would be mispredicted.
      std::swap(items[last], items[std::min(drawn, last)]);
      last -= drawn <= last ? 1 : 0;
    }
  }

  Rows permutation(size_t count) {
    Rows items = make_row_range(count);
    shuffle(items);
    return items;
  }

 private:
  std::mt19937 twister_;
};

}  // namespace foldwise
