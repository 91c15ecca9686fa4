#include "engine/metrics/resampling/bootstrap.hpp"

#include <algorithm>
#include <cmath>
#include <foldwise/sdk/random.hpp>

#include "engine/metrics/score/mean_and_std.hpp"

namespace foldwise {
namespace {

constexpr size_t kMaxBlocks = 200;
constexpr size_t kMaxPeriods = 40;
constexpr size_t kMinPeriods = 12;

size_t round_up_to_lanes(size_t count) {
  return (count + Resamples::kLanes - 1) / Resamples::kLanes * Resamples::kLanes;
}

// Like DenseRanks, in linear time.
Rows rank_rows(const Rows& rows, size_t& distinct) {
  Rows rank(rows.empty() ? 0 : *std::max_element(rows.begin(), rows.end()) + 1);
  for (const int32_t row : rows) rank[row] = 1;
  distinct = 0;
  for (int32_t& entry : rank) entry = entry != 0 ? static_cast<int32_t>(distinct++) : 0;
  return gather(rank, rows);
}

}  // namespace

BootstrapBlocks::BootstrapBlocks(const OutOfFold& scored, bool in_time_order, uint64_t seed) {
  const Targets& y_true = scored.y_true;
  by_row = rank_rows(scored.rows, units);
  size_t distinct = units;
  if (!y_true.times.empty() || !y_true.groups.empty()) {
    DenseRanks ranks(y_true.times.empty() ? y_true.groups : y_true.times);
    by_row = std::move(ranks.by_row);
    distinct = ranks.distinct;
  }
  const bool uses_periods = !y_true.times.empty() || (in_time_order && y_true.groups.empty());
  Rows block = make_row_range(distinct);
  if (uses_periods) {
    // Periods must be long enough to capture the serial dependence, and numerous enough to
    // resample.
    const auto root = static_cast<size_t>(std::sqrt(static_cast<double>(distinct)));
    count = std::min(distinct, std::clamp(root, kMinPeriods, kMaxPeriods));
    noun = "periods";
  } else {
    count = std::min(distinct, kMaxBlocks);
    units = distinct;
    sdk::Random(seed).shuffle(block);
    noun = !y_true.groups.empty() ? "groups" : count < distinct ? "blocks of rows" : "rows";
  }
  for (int32_t& position : block)
    position = static_cast<int32_t>(static_cast<size_t>(position) * count / distinct);
  by_row = gather(block, by_row);
}

Resamples draw_resamples(const BootstrapBlocks& blocks, size_t count, uint64_t seed) {
  count = round_up_to_lanes(count);
  Resamples drawn{blocks.by_row, blocks.count, count, std::vector<float>(blocks.count * count)};
  sdk::Random random(seed);
  for (size_t r = 0; r < count; ++r) {
    for (size_t draw = 0; draw < blocks.count; ++draw)
      ++drawn.multiplicities[random.below(blocks.count) * count + r];
  }
  return drawn;
}

Resamples get_out_of_bag(const Resamples& drawn) {
  Resamples out_of_bag = drawn;
  for (float& count : out_of_bag.multiplicities) count = count == 0 ? 1 : 0;
  return out_of_bag;
}

Resamples select_resamples(const Resamples& all, std::span<const int32_t> indices) {
  const size_t count = round_up_to_lanes(indices.size());
  Resamples selected{all.block_of_row, all.blocks, count, std::vector<float>(all.blocks * count)};
  for (size_t block = 0; block < all.blocks; ++block) {
    for (size_t i = 0; i < indices.size(); ++i)
      selected.multiplicities[block * count + i] = all.get_block(block)[indices[i]];
  }
  return selected;
}

double count_standard_errors_behind(std::span<const double> incumbent,
                                    std::span<const double> competitor) {
  std::vector<double> differences(incumbent.size());
  std::transform(incumbent.begin(), incumbent.end(), competitor.begin(), differences.begin(),
                 std::minus<>());
  const MeanAndStd difference = compute_mean_and_std(differences);
  return difference.mean == 0 || std::isnan(difference.mean) ? 0
                                                             : difference.mean / difference.std_dev;
}

}  // namespace foldwise
