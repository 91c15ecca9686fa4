// Partitions the feature space into overlapping patches that are each small enough to solve
// exactly, so that the cost is nearly linear in the row count and a prediction evaluates one patch.
#pragma once

#include <foldwise/sdk/context.hpp>

#include "kernel_ridge/kernel.hpp"

namespace foldwise::kernel_ridge {

// A complete binary tree of hyperplanes, in the order of a heap.
struct PartitionTree {
  [[nodiscard]] size_t find_patch(const Eigen::VectorXf& point) const;

  template <class Archive>
  void state(Archive& archive) {
    archive(normals, thresholds);
  }

  std::vector<float> normals;
  std::vector<float> thresholds;
};

struct Patches {
  PartitionTree tree;
  std::vector<std::vector<int32_t>> rows;  // of each patch, in the order given
};

// Each split is at the median of its rows' principal direction.
Patches partition_into_patches(const FloatMatrix& points, std::vector<int32_t> rows,
                               size_t max_patch_rows, const sdk::Context& context);

}  // namespace foldwise::kernel_ridge
