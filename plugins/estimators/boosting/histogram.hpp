// Sums a node's gradients by bin.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "boosting/cumulative_histogram.hpp"
#include "boosting/row_partition.hpp"

namespace foldwise::boosting {

struct Gradients {
  FixedPoint format;
  const PackedGradient* rows;
};

// A workspace that fills a histogram, a panel at a time.
class HistogramBuilder {
 public:
  // Uses up to `thread_count` threads.
  HistogramBuilder(const BinnedMatrix& data, size_t thread_count);
  HistogramBuilder(HistogramBuilder&&) noexcept;
  ~HistogramBuilder();

  // Writes the histogram entries of `features`, which ascend. `rows` are part of a RowPartition,
  // and `total` is their sum.
  void fill_histogram(const Panel& panel, std::span<const uint32_t> features,
                      std::span<const uint32_t> rows, GradientSums total,
                      const Gradients& gradients, const HistogramTarget& target,
                      const sdk::Context& context);

  struct Counters;

 private:
  void add_panel_rows(const Panel& panel, std::span<const uint32_t> rows,
                      const PackedGradient* gradients, const sdk::Context& context);
  void drain_counters(size_t column, size_t codes, const FixedPoint& format,
                      CumulativeHistogram by_code);

  const BinnedMatrix* data_;
  std::vector<std::unique_ptr<Counters>> thread_counters_;
  std::vector<Counters*> active_counters_;  // those that hold nonzero sums
};

}  // namespace foldwise::boosting
