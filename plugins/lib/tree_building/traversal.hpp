// Interleaved traversal of decision trees for many rows, without data-dependent branches.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace foldwise::tree_building {

// The number of cursors advanced in lockstep, so that their loads overlap.
inline constexpr size_t kInterleavedCursors = 12;

// The position of one row in one tree.
template <class Node>
struct Cursor {
  const Node* node;
  uint32_t row;  // offset of the row's first feature value
  uint32_t id;
};

// Advances the first `count` cursors to their leaves, and sets leaves[id] for each. step(node,
// cursor) returns the next node, or the same node at a leaf. Finished cursors are removed every
// kSteps steps, so the cost follows the mean depth, not the maximum. `cursors` must have capacity
// for count + kInterleavedCursors. `prefetch_bytes`, which the caller reads next, is prefetched
// meanwhile.
template <size_t kSteps, class Node, class Step, class IsAtLeaf>
void traverse_trees(Cursor<Node>* cursors, size_t count, Step step, IsAtLeaf is_at_leaf,
                    const Node** leaves, std::span<const std::byte> prefetch_bytes = {}) {
  constexpr size_t kCacheLineBytes = 64;
  size_t fetched = 0;
  while (count > 0) {
    std::fill_n(cursors + count, kInterleavedCursors, cursors[0]);
    for (Cursor<Node>* group = cursors; group < cursors + count; group += kInterleavedCursors) {
      const size_t prefetch_end =
          std::min(prefetch_bytes.size(), fetched + kSteps * kCacheLineBytes);
      for (; fetched < prefetch_end; fetched += kCacheLineBytes)
        __builtin_prefetch(&prefetch_bytes[fetched]);
      std::array<const Node*, kInterleavedCursors> node;
#pragma GCC unroll 12
      for (size_t w = 0; w < kInterleavedCursors; ++w) node[w] = group[w].node;
#pragma GCC unroll 6
      for (size_t step_index = 0; step_index < kSteps; ++step_index) {
#pragma GCC unroll 12
        for (size_t w = 0; w < kInterleavedCursors; ++w) node[w] = step(node[w], group[w]);
      }
#pragma GCC unroll 12
      for (size_t w = 0; w < kInterleavedCursors; ++w) group[w].node = node[w];
    }
    size_t active_count = 0;
    for (size_t i = 0; i < count; ++i) {
      const Cursor<Node> cursor = cursors[i];
      leaves[cursor.id] = cursor.node;
      cursors[active_count] = cursor;
      active_count += is_at_leaf(cursor) ? 0 : 1;
    }
    count = active_count;
  }
}

}  // namespace foldwise::tree_building
