// Computes the flags of a block of rows, and then partitions the rows one SIMD vector at a time.
// With separate loops, no load waits for the address of an earlier store.
#include "boosting/row_partition.hpp"

#include <hwy/highway.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <foldwise/sdk/random.hpp>
#include <numeric>

#include "boosting/vectors.hpp"

namespace foldwise::boosting {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t kPartitionLanes = 8;
constexpr size_t kPartitionBlockRows = 32 * kMaxTestRows;

// For each lane mask, the indices of its set lanes. Highway's Compress has such a table too, but
// under GCC it is copied to the stack at every call.
constexpr auto kCompressIndices = [] {
  std::array<std::array<uint8_t, kPartitionLanes>, 1 << kPartitionLanes> members{};
  for (size_t set = 0; set < members.size(); ++set) {
    for (uint8_t lane = 0, count = 0; lane < kPartitionLanes; ++lane) {
      if ((set >> lane & 1) != 0) members[set][count++] = lane;
    }
  }
  return members;
}();

// Appends the rows flagged 0 to `left_rows` and those flagged 1 to `right_rows`. Reads and writes
// as if `count` were rounded up to a multiple of the vector length. Returns the left count.
size_t partition_flagged(const uint32_t* rows, size_t count, uint8_t* flags, uint32_t* left_rows,
                         uint32_t* right_rows) {
  const hn::CappedTag<uint32_t, kPartitionLanes> d;
  const hn::Rebind<uint8_t, decltype(d)> bytes;
  const size_t full_mask = (size_t{1} << hn::Lanes(d)) - 1;
  std::fill_n(flags + count, kPartitionLanes, 1);
  size_t left_count = 0;
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto row_vector = hn::LoadU(d, rows + i);
    const auto compress = [&](size_t set) {
      const auto lanes = hn::PromoteTo(d, hn::LoadU(bytes, kCompressIndices[set].data()));
      return hn::TableLookupLanes(row_vector, hn::IndicesFromVec(d, lanes));
    };
    const size_t right_mask = gather_bits(load<uint64_t>(flags + i)) & full_mask;
    hn::StoreU(compress(right_mask), d, right_rows + (i - left_count));
    hn::StoreU(compress(right_mask ^ full_mask), d, left_rows + left_count);
    left_count += hn::Lanes(d) == 1 ? right_mask ^ full_mask
                                    : static_cast<size_t>(std::popcount(right_mask ^ full_mask));
  }
  return left_count;
}

}  // namespace

RowPartition::RowPartition(size_t max_rows, const sdk::Context& context)
    : context_(&context),
      rows_(max_rows + kRowPadding),
      left_rows_(max_rows + kPartitionLanes),
      right_rows_(max_rows + kPartitionLanes),
      left_offsets_(max_rows / kPartitionBlockRows + 2) {}

// flag(first, count, flags) computes the flags of a range of `rows`. Returns the number flagged 0.
template <class Flag>
size_t RowPartition::partition_by_flags(uint32_t* rows, size_t count, Flag flag) {
  context_->parallel_blocks(count, kPartitionBlockRows, [&](size_t begin, size_t end) {
    std::array<uint8_t, kMaxTestRows + kPartitionLanes> flags;
    size_t left_count = 0;
    for (size_t first = begin; first < end; first += kMaxTestRows) {
      const size_t run_length = std::min(kMaxTestRows, end - first);
      flag(first, run_length, flags.data());
      left_count +=
          partition_flagged(rows + first, run_length, flags.data(), &left_rows_[begin + left_count],
                            &right_rows_[first - left_count]);
    }
    left_offsets_[begin / kPartitionBlockRows + 1] = left_count;
  });
  const size_t blocks = (count + kPartitionBlockRows - 1) / kPartitionBlockRows;
  std::partial_sum(left_offsets_.data(), left_offsets_.data() + blocks + 1, left_offsets_.data());
  context_->parallel_blocks(count, kPartitionBlockRows, [&](size_t begin, size_t end) {
    const size_t before = left_offsets_[begin / kPartitionBlockRows];
    const size_t left_count = left_offsets_[begin / kPartitionBlockRows + 1] - before;
    std::copy_n(&left_rows_[begin], left_count, rows + before);
    std::copy_n(&right_rows_[begin], end - begin - left_count,
                rows + left_offsets_[blocks] + begin - before);
  });
  return left_offsets_[blocks];
}

size_t RowPartition::sample(std::span<const uint32_t> rows, double fraction, uint64_t seed) {
  context_->parallel_blocks(rows.size(), 4 * kPartitionBlockRows, [&](size_t begin, size_t end) {
    std::copy(rows.data() + begin, rows.data() + end, &rows_[begin]);
  });
  if (fraction >= 1) return rows.size();
  const auto max_accepted_draw = static_cast<uint16_t>(std::ceil(fraction * 65536) - 1);
  return partition_by_flags(rows_.data(), rows.size(),
                            [=](size_t first, size_t count, uint8_t* flags) {
                              sdk::Random random(sdk::derive_seed(seed, first));
                              std::array<uint16_t, kMaxTestRows> draws;
                              for (size_t i = 0; i < count; i += 4) store(random.next(), &draws[i]);
                              for (size_t i = 0; i < count; ++i)
                                flags[i] = draws[i] > max_accepted_draw ? 1 : 0;
                            });
}

void RowPartition::partition(size_t begin, size_t count, ByteColumns x, const Tree& tree,
                             const Split& split) {
  partition_by_flags(&rows_[begin], count, [&](size_t first, size_t run_length, uint8_t* flags) {
    const uint32_t* block_rows = &rows_[begin + first];
    const uint8_t* codes = x.bytes + split.column * x.stride;
#pragma GCC unroll 8
    for (size_t i = 0; i < run_length; ++i) flags[i] = codes[block_rows[i]];
    tree.evaluate_split(split, flags, run_length);
  });
}

}  // namespace foldwise::boosting
