// One boosted tree over byte columns.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace foldwise::boosting {

struct ByteSet {
  [[nodiscard]] bool contains(uint8_t byte) const {
    return (words[byte / 64] >> (byte % 64) & 1) != 0;
  }
  void flip(uint8_t byte) { words[byte / 64] ^= uint64_t{1} << (byte % 64); }

  template <class Archive>
  void state(Archive& archive) {
    archive(words[0], words[1], words[2], words[3]);
  }

  std::array<uint64_t, 4> words{};
};

// Split k moves those rows of `leaf` whose byte passes a test to a new leaf, k + 1.
struct Split {
  [[nodiscard]] bool is_in_range(uint8_t byte) const {
    return static_cast<uint8_t>(byte - first) <= span;
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(column, leaf, set, first, span);
  }

  uint32_t column = 0;
  uint32_t leaf = 0;
  int32_t set = -1;  // the bytes that pass; if negative, `first` to `first + span`, modulo 256
  uint8_t first = 0;
  uint8_t span = 0;
  // Offsets to the next split for a row that stays and for a row that moves; 0 if there is none.
  std::array<uint32_t, 2> child_offsets{};
};

// Readable bytes after the last column, so that SIMD loops need no scalar tail.
inline constexpr size_t kBytePadding = 32;

inline constexpr size_t kMaxTestRows = 1024;

// Bytes by column: row i of column j is bytes[j * stride + i]. kBytePadding follows.
struct ByteColumns {
  const uint8_t* bytes;
  size_t stride;
};

struct Tree {
  // Replaces each byte by 1 if it passes the split's test, and else by 0. `bytes` must have
  // capacity for kMaxTestRows, which is also the maximum `count`.
  void evaluate_split(const Split& split, uint8_t* bytes, size_t count) const;
  // Derives the splits' child_offsets. Needed before the tree is applied.
  void compute_child_offsets();

  template <class Archive>
  void state(Archive& archive) {
    archive(splits, sets, values);
  }

  std::vector<Split> splits;
  std::vector<ByteSet> sets;
  std::vector<double> values;
};

// Adds each tree's values for the first `rows` rows to the scores of the outputs in turn. Row i of
// output k is scores[k * rows + i].
void add_trees(std::span<const Tree> trees, ByteColumns x, size_t rows, std::span<double> scores);

}  // namespace foldwise::boosting
