// Applies trees to rows. For many rows each split sweeps a block, a vector of bytes at a time. For
// few rows or large trees, each row traverses the tree from the root.
#include "boosting/tree.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "boosting/vectors.hpp"
#include "tree_building/traversal.hpp"

namespace foldwise::boosting {
namespace {

constexpr size_t kMinSweepRows = 6;
constexpr size_t kMaxCursors = 192;
using RowBytes = std::array<uint8_t, kMaxTestRows>;

// Moves the rows of split.leaf whose bytes are in the split's range to `new_leaf`.
void move_rows(const Split split, uint8_t new_leaf, const uint8_t* bytes, size_t rows,
               uint8_t* leaves) {
  // Offset by 128, because processors compare signed bytes only.
  const auto first = static_cast<uint8_t>(split.first + 128);
  const auto last = static_cast<int8_t>(split.span + 128);
  const auto old_leaf = static_cast<uint8_t>(split.leaf);
#pragma GCC unroll 4
  for (size_t i = 0; i < rows; i += kVectorBytes) {
    const auto tested = std::bit_cast<SignedByteVector>(load<ByteVector>(bytes + i) - first);
    // Only a tree's last leaf can be number 255, and nothing moves from that.
    const auto leaf = load<ByteVector>(leaves + i);
    const auto moves = (leaf | std::bit_cast<ByteVector>(tested > last)) == old_leaf;
    store(leaf + (std::bit_cast<ByteVector>(moves) & static_cast<uint8_t>(new_leaf - old_leaf)),
          leaves + i);
  }
}

// A bit for each group of eight byte values that holds a member.
uint32_t find_occupied_groups(const ByteSet& set) {
  uint32_t occupied = 0;
  for (size_t w = 0; w < set.words.size(); ++w) {
    uint64_t any = set.words[w] | set.words[w] >> 4;
    any |= any >> 2;
    any = (any | any >> 1) & 0x0101010101010101;
    occupied |= static_cast<uint32_t>(gather_bits(any) << (8 * w));
  }
  return occupied;
}

// Membership by comparisons alone, eight bytes of the set at a time: table lookups do not
// vectorise.
void mark_members(const ByteSet& set, const uint8_t* bytes, size_t rows, RowBytes& member) {
  RowBytes bit;
  for (size_t i = 0; i < rows; ++i) {
    const uint8_t bit0_mask = (bytes[i] & 1) != 0 ? 0xaa : 0x55;
    const uint8_t bit1_mask = (bytes[i] & 2) != 0 ? 0xcc : 0x33;
    const uint8_t bit2_mask = (bytes[i] & 4) != 0 ? 0xf0 : 0x0f;
    bit[i] = bit0_mask & bit1_mask & bit2_mask;
    member[i] = 0;
  }
  for (uint32_t occupied = find_occupied_groups(set); occupied != 0; occupied &= occupied - 1) {
    const size_t start = 8 * static_cast<size_t>(std::countr_zero(occupied));
    const auto present = static_cast<uint8_t>(set.words[start / 64] >> (start % 64));
    for (size_t i = 0; i < rows; ++i) {
      const uint8_t found = bit[i] & present;
      member[i] |= static_cast<uint8_t>(bytes[i] & 0xf8) == static_cast<uint8_t>(start) ? found : 0;
    }
  }
}

size_t round_up_to_padding(size_t rows) {
  return (rows + kBytePadding - 1) / kBytePadding * kBytePadding;
}

void add_tree_by_sweep(const Tree& tree, ByteColumns x, size_t rows, double* __restrict scores) {
  const size_t padded = round_up_to_padding(rows);
  alignas(kVectorBytes) RowBytes leaves;
  std::fill_n(leaves.begin(), padded, 0);
  RowBytes member;
  uint8_t new_leaf = 0;
  for (const Split& split : tree.splits) {
    const uint8_t* bytes = x.bytes + split.column * x.stride;
    if (split.set < 0) {
      move_rows(split, ++new_leaf, bytes, padded, leaves.data());
    } else {
      mark_members(tree.sets[split.set], bytes, padded, member);
      move_rows({.leaf = split.leaf, .first = 1, .span = 254}, ++new_leaf, member.data(), padded,
                leaves.data());
    }
  }
  const double* values = tree.values.data();
#pragma GCC unroll 4
  for (size_t i = 0; i < rows; ++i) scores[i] += values[leaves[i]];
}

// Sets values[t * rows + i] for tree t and row i, of which there are at most kMaxCursors.
void traverse_rows(std::span<const Tree> trees, ByteColumns x, size_t rows, double* values) {
  using Cursor = tree_building::Cursor<Split>;
  std::array<Cursor, kMaxCursors + tree_building::kInterleavedCursors> cursors;
  std::array<const Tree*, kMaxCursors> cursor_trees;
  size_t count = 0;
  uint32_t id = 0;
  for (const Tree& tree : trees) {
    for (uint32_t row = 0; row < rows; ++row, ++id) {
      cursor_trees[id] = &tree;
      cursors[count] = {tree.splits.data(), row, id};
      count += tree.splits.empty() ? 0 : 1;
    }
  }
  const auto get_side = [&cursor_trees, x](const Split* node, const Cursor& cursor) -> size_t {
    const uint8_t byte = x.bytes[node->column * x.stride + cursor.row];
    if (node->set >= 0) [[unlikely]]
      return cursor_trees[cursor.id]->sets[node->set].contains(byte) ? 1 : 0;
    return node->is_in_range(byte) ? 1 : 0;
  };
  std::array<const Split*, kMaxCursors> last_splits;
  tree_building::traverse_trees<3>(
      cursors.data(), count,
      [&](const Split* node, const Cursor& cursor) {
        return node + node->child_offsets[get_side(node, cursor)];
      },
      [&](const Cursor& cursor) {
        return cursor.node->child_offsets[get_side(cursor.node, cursor)] == 0;
      },
      last_splits.data());
  id = 0;
  for (const Tree& tree : trees) {
    for (uint32_t row = 0; row < rows; ++row, ++id) {
      size_t leaf = 0;
      if (!tree.splits.empty()) {
        const std::array<size_t, 2> leaves{
            last_splits[id]->leaf, static_cast<size_t>(last_splits[id] - tree.splits.data()) + 1};
        leaf = leaves[get_side(last_splits[id], {nullptr, row, id})];
      }
      values[id] = tree.values[leaf];
    }
  }
}

void add_tree(const Tree& tree, ByteColumns x, size_t rows, double* scores) {
  const bool uses_sweep = tree.values.size() <= 256;
  const size_t block = uses_sweep ? kMaxTestRows : kMaxCursors;
  for (size_t begin = 0; begin < rows; begin += block) {
    const size_t count = std::min(block, rows - begin);
    if (uses_sweep) {
      add_tree_by_sweep(tree, {x.bytes + begin, x.stride}, count, scores + begin);
      continue;
    }
    std::array<double, kMaxCursors> values;
    traverse_rows({&tree, 1}, {x.bytes + begin, x.stride}, count, values.data());
    for (size_t i = 0; i < count; ++i) scores[begin + i] += values[i];
  }
}

}  // namespace

void add_trees(std::span<const Tree> trees, ByteColumns x, size_t rows, std::span<double> scores) {
  size_t output = 0;
  const auto next_scores = [&] {
    return &scores[std::exchange(output, output + rows == scores.size() ? 0 : output + rows)];
  };
  if (rows >= kMinSweepRows) {
    for (const Tree& tree : trees) add_tree(tree, x, rows, next_scores());
    return;
  }
  std::array<double, kMaxCursors> values;
  while (!trees.empty()) {
    const size_t count = std::min(kMaxCursors / rows, trees.size());
    traverse_rows(trees.first(count), x, rows, values.data());
    for (size_t t = 0; t < count; ++t) {
      double* output_scores = next_scores();
      for (size_t i = 0; i < rows; ++i) output_scores[i] += values[t * rows + i];
    }
    trees = trees.subspan(count);
  }
}

void Tree::evaluate_split(const Split& split, uint8_t* bytes, size_t count) const {
  const size_t padded = round_up_to_padding(count);
  std::fill(bytes + count, bytes + padded, 0);
  if (split.set < 0) {
    const Split range = split;
    for (size_t i = 0; i < padded; ++i) bytes[i] = range.is_in_range(bytes[i]) ? 1 : 0;
    return;
  }
  RowBytes member;
  mark_members(sets[split.set], bytes, padded, member);
  for (size_t i = 0; i < padded; ++i) bytes[i] = member[i] != 0 ? 1 : 0;
}

void Tree::compute_child_offsets() {
  // Going backwards, the earliest split yet seen of each leaf; 0 if none.
  std::vector<uint32_t> next(splits.size() + 1);
  for (auto k = static_cast<uint32_t>(splits.size()); k-- > 0;) {
    Split& split = splits[k];
    split.child_offsets = {std::max(next[split.leaf], k) - k, std::max(next[k + 1], k) - k};
    next[split.leaf] = k;
  }
}

}  // namespace foldwise::boosting
