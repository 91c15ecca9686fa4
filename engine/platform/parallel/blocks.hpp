// A parallel loop over blocks of a range. The block boundaries do not depend on the thread count.
#pragma once

#include <algorithm>

#include "engine/platform/parallel/threads.hpp"

namespace foldwise {

inline size_t count_blocks(size_t count, size_t block_size) {
  return (count + block_size - 1) / block_size;
}

// Runs task(begin, end) over [0, count) in blocks of `block_size` items, through
// parallel_for_isolated.
template <class Task>
void parallel_for_blocks(size_t count, size_t block_size, const Task& task) {
  if (count <= block_size) return task(size_t{0}, count);
  parallel_for_isolated(count_blocks(count, block_size), [&](size_t i) {
    task(i * block_size, std::min(count, (i + 1) * block_size));
  });
}

// The number of items per block that amortizes the cost of scheduling a task.
inline size_t get_items_per_block(size_t elements_per_item) {
  constexpr size_t kElementsPerBlock = size_t{1} << 16;
  return kElementsPerBlock / (elements_per_item + 1) + 1;
}

}  // namespace foldwise
