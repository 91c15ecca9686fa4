// Draws bootstrap samples of the scored rows, in blocks that are independent of each other.
#pragma once

#include "engine/metrics/resampling/out_of_fold.hpp"

namespace foldwise {

struct BootstrapBlocks {
  // A block is a time period if the rows are `in_time_order` or have times; else a group if there
  // are groups; else a single row. More than 200 blocks are merged at random into 200.
  BootstrapBlocks(const OutOfFold& scored, bool in_time_order, uint64_t seed);

  Rows by_row;
  size_t count = 0;
  size_t units = 0;  // distinct rows, or groups
  const char* noun = "rows";
};

// `count` is rounded up to a multiple of Resamples::kLanes.
Resamples draw_resamples(const BootstrapBlocks& blocks, size_t count, uint64_t seed);

// For each resample, the out-of-bag blocks: those that it did not draw.
Resamples get_out_of_bag(const Resamples& drawn);

// The resamples at `indices`, in that order, padded with empty ones to a multiple of kLanes.
Resamples select_resamples(const Resamples& all, std::span<const int32_t> indices);

// The number of bootstrap standard errors by which `competitor` trails `incumbent`, from their
// scores on the same resamples: infinite if the difference is constant, and 0 if it is zero.
double count_standard_errors_behind(std::span<const double> incumbent,
                                    std::span<const double> competitor);

}  // namespace foldwise
