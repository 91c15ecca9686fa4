// Finds a node's best split in its histogram.
#pragma once

#include <limits>
#include <span>

#include "boosting/histogram.hpp"
#include "boosting/settings.hpp"

namespace foldwise::boosting {

// What a split of a node depends on, apart from its histogram.
struct NodeTotals {
  GradientSums sums;
  double value = 0;  // the Newton step within the bounds; 0 at the root
  double low = -std::numeric_limits<double>::infinity();  // bounds from monotonic constraints
  double high = std::numeric_limits<double>::infinity();
  uint64_t seed = 0;
};

struct SplitCandidate {
  double gain = 0;  // 0 when there is no split
  uint32_t feature = 0;
  uint32_t entry = 0;  // within an ordered feature
  GradientSums left;
  ByteSet left_bins;  // of a categorical feature
};

class Splitter {
 public:
  Splitter(const BinnedMatrix& data, const Settings& settings, const FixedPoint& format)
      : data_(&data), settings_(&settings), format_(format) {}

  // The first best split of the features, which ascend.
  [[nodiscard]] SplitCandidate find_best_split(const NodeTotals& node,
                                               CumulativeHistogram histogram,
                                               std::span<const uint32_t> features) const;
  // The value of a child of `node`.
  [[nodiscard]] double compute_leaf_value(GradientSums sums, const NodeTotals& node) const;
  // The monotonic constraint on a feature: -1, 0 or 1.
  [[nodiscard]] int get_monotonic_direction(size_t feature) const {
    return settings_->monotonic.empty() ? 0 : settings_->monotonic[data_->features[feature].column];
  }

 private:
  struct ScanResult {
    double gain = 0;
    size_t entry = 0;
  };

  [[nodiscard]] double compute_gain(const NodeTotals& node, GradientSums left, int direction) const;
  // The range of edges, whose left counts ascend, that leave both sides enough rows.
  [[nodiscard]] std::pair<size_t, size_t> find_valid_edges(const NodeTotals& node,
                                                           const int64_t* count_hessians,
                                                           size_t count) const;
  [[nodiscard]] ScanResult scan_entries(const NodeTotals& node, CumulativeHistogram left_sums,
                                        size_t count, int direction, double& score_to_beat) const;
  [[nodiscard]] ScanResult draw_random_split(const NodeTotals& node, CumulativeHistogram left_sums,
                                             size_t index) const;
  void find_categorical_split(const NodeTotals& node, CumulativeHistogram bins, uint32_t index,
                              SplitCandidate& best, double& score_to_beat) const;

  const BinnedMatrix* data_;
  const Settings* settings_;
  FixedPoint format_;
};

}  // namespace foldwise::boosting
