// Grows one tree, always splitting the leaf that gains most.
#pragma once

#include <foldwise/sdk/random.hpp>
#include <optional>
#include <span>
#include <vector>

#include "boosting/splitter.hpp"

namespace foldwise::boosting {

// A workspace, reused from tree to tree.
class Grower {
 public:
  // Keeps parents' histograms, to subtract from, while they fit in `histogram_bytes`.
  Grower(const BinnedMatrix& data, const Settings& settings, size_t histogram_bytes,
         const sdk::Context& context);

  // Grows on a sample of `rows`. The tree tests features' bins, and its values are unshrunk Newton
  // steps. With `track_leaf_rows`, get_leaf_rows then gives each leaf's rows.
  Tree grow(const Gradients& gradients, std::span<const uint32_t> rows, uint64_t seed,
            bool track_leaf_rows);
  [[nodiscard]] std::span<const uint32_t> get_leaf_rows(size_t leaf) const {
    return rows_.get_range(leaves_[leaf].begin, leaves_[leaf].count);
  }

 private:
  struct Leaf {
    size_t begin = 0;
    size_t count = 0;
    size_t depth = 0;
    NodeTotals totals;
    double output = 0;  // its value after smoothing
    SplitCandidate best_split;
    Histogram histogram;
  };

  void sample_columns(sdk::Random& random);
  [[nodiscard]] std::span<const Panel> panels() const {
    return tree_panels_.empty() ? data_->panels : tree_panels_;
  }
  Leaf sample_root(std::span<const uint32_t> rows, sdk::Random& random);
  [[nodiscard]] bool may_split(const Leaf& leaf) const;
  [[nodiscard]] Split make_split(size_t index, Tree& tree) const;
  void split_leaf(size_t index);
  void record_work(size_t partitioned_rows, size_t summed_rows, size_t scans) const;
  void find_best_splits(Leaf& summed_leaf, Leaf* derived_leaf);
  void enqueue_leaf(size_t index);
  Histogram take_histogram();
  void release_histogram(Leaf& leaf);

  const BinnedMatrix* data_;
  const Settings* settings_;
  const sdk::Context* context_;
  size_t max_histograms_;
  size_t live_histograms_ = 0;
  std::vector<Histogram> free_histograms_;
  std::vector<HistogramBuilder> histogram_builders_;
  RowPartition rows_;
  std::vector<SplitCandidate> panel_splits_;

  Gradients gradients_{};
  std::optional<Splitter> splitter_;
  std::vector<uint32_t> splittable_;  // the features that can leave each side enough rows
  std::vector<uint32_t> tree_features_;
  std::vector<uint32_t> tree_bundles_;
  size_t tree_entry_count_ = 0;
  std::vector<Panel> tree_panels_;  // empty if the panels of all bundles are used
  std::array<std::vector<uint32_t>, 2> node_features_;
  std::vector<Leaf> leaves_;
  std::vector<std::pair<double, size_t>> queue_;  // max-heap of (gain, ~leaf index)
};

}  // namespace foldwise::boosting
