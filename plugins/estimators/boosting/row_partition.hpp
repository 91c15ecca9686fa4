// The rows that one tree is grown on, grouped by leaf and ascending within each.
#pragma once

#include <cstdint>
#include <foldwise/sdk/context.hpp>
#include <span>
#include <vector>

#include "boosting/tree.hpp"

namespace foldwise::boosting {

// The number of row indices that may be read past the end of any range.
inline constexpr size_t kRowPadding = 32;

class RowPartition {
 public:
  RowPartition(size_t max_rows, const sdk::Context& context);

  // Resets the partition to a sample that includes each of `rows` with probability `fraction`.
  // Returns the sample size.
  size_t sample(std::span<const uint32_t> rows, double fraction, uint64_t seed);
  // Moves the rows of a range that pass `split` to the end of the range.
  void partition(size_t begin, size_t count, ByteColumns x, const Tree& tree, const Split& split);
  [[nodiscard]] std::span<const uint32_t> get_range(size_t begin, size_t count) const {
    return {rows_.data() + begin, count};
  }

 private:
  template <class Flag>
  size_t partition_by_flags(uint32_t* rows, size_t count, Flag flag);

  const sdk::Context* context_;
  std::vector<uint32_t> rows_;
  std::vector<uint32_t> left_rows_;
  std::vector<uint32_t> right_rows_;
  std::vector<size_t> left_offsets_;  // number of left rows before each block
};

}  // namespace foldwise::boosting
