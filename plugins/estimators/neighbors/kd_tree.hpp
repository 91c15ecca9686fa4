// A k-d tree searched with a fan-out of eight, so that one SIMD pass bounds all children of a node.
#pragma once

#include <foldwise/sdk/context.hpp>
#include <vector>

#include "neighbors/neighbor_list.hpp"

namespace foldwise::neighbors {

// For points without a sparse part. It finds exactly the lists that a full scan does.
class KdTree {
 public:
  // Permutes `order` so that each run of kLeafSize points, and each aligned group of such runs, is
  // spatially compact.
  static void sort_into_leaves(const kernels::Points& points, std::span<int32_t> order,
                               const sdk::Context& context);

  // Correct for any `order`, and fast for one produced by sort_into_leaves().
  KdTree(const kernels::Points& points, std::span<const int32_t> order,
         const sdk::Context& context);

  // `panels` holds the points in `order`. Returns the number of panels of points or boxes read.
  size_t search(const kernels::Panels& panels, std::span<const int32_t> order,
                const kernels::Points& queries, int32_t query, double p,
                std::span<Neighbor> list) const;

  static constexpr size_t kLeafSize = 32;

 private:
  struct Level {
    size_t count;
    std::vector<double> boxes;  // in panels, as compute_box_distances reads them
  };
  struct SearchState;

  void search_subtree(SearchState& search_state, size_t level, size_t panel) const;

  size_t width_;
  std::vector<Level> levels_;  // the leaves first; box k bounds panel k of the level below
};

}  // namespace foldwise::neighbors
