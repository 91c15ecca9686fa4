#include "kernel_ridge/patches.hpp"

#include <algorithm>

namespace foldwise::kernel_ridge {
namespace {

// Each child also takes the nearest rows beyond the hyperplane, so that its fit is accurate up to
// the boundary.
constexpr double kChildFraction = 0.55;
constexpr size_t kDirectionRows = 1000;

// By the power method, on evenly spaced rows.
Eigen::VectorXf compute_principal_direction(const FloatMatrix& points,
                                            const std::vector<int32_t>& rows) {
  const size_t count = std::min(rows.size(), kDirectionRows);
  FloatMatrix sample(points.rows(), count);
  for (size_t k = 0; k < count; ++k)
    sample.col(static_cast<Index>(k)) = points.col(rows[k * rows.size() / count]);
  const Eigen::VectorXf mean = sample.rowwise().mean();
  sample.colwise() -= mean;
  Index farthest = 0;
  sample.colwise().squaredNorm().maxCoeff(&farthest);
  Eigen::VectorXf direction = sample.col(farthest).normalized();
  for (int step = 0; step < 12; ++step) {
    const Eigen::VectorXf lengths = sample.transpose() * direction;
    direction.noalias() = sample * lengths;
    direction.normalize();
  }
  return direction;
}

}  // namespace

size_t PartitionTree::find_patch(const Eigen::VectorXf& point) const {
  size_t node = 0;
  while (node < thresholds.size()) {
    const auto normal = Eigen::VectorXf::Map(normals.data() + node * point.size(), point.size());
    node = 2 * node + (normal.dot(point) > thresholds[node] ? 2 : 1);
  }
  return node - thresholds.size();
}

Patches partition_into_patches(const FloatMatrix& points, std::vector<int32_t> rows,
                               size_t max_patch_rows, const sdk::Context& context) {
  const Index width = points.rows();
  Patches patches{{}, {std::move(rows)}};
  PartitionTree& tree = patches.tree;
  while (patches.rows.front().size() > max_patch_rows) {
    const size_t first = tree.thresholds.size();
    tree.thresholds.resize(first + patches.rows.size());
    tree.normals.resize(tree.thresholds.size() * width);
    std::vector<std::vector<int32_t>> children(2 * patches.rows.size());
    context.parallel_for(patches.rows.size(), [&](size_t patch) {
      context.check_stop();
      const std::vector<int32_t>& patch_rows = patches.rows[patch];
      const Eigen::VectorXf normal = compute_principal_direction(points, patch_rows);
      std::copy(normal.begin(), normal.end(), &tree.normals[(first + patch) * width]);
      std::vector<std::pair<float, size_t>> order(patch_rows.size());
      for (size_t k = 0; k < patch_rows.size(); ++k)
        order[k] = {normal.dot(points.col(patch_rows[k])), k};
      const std::vector<std::pair<float, size_t>> projections = order;
      std::sort(order.begin(), order.end());
      tree.thresholds[first + patch] = order[patch_rows.size() / 2].first;
      const auto child_size =
          static_cast<size_t>(kChildFraction * static_cast<double>(patch_rows.size())) + 1;
      for (size_t k = 0; k < patch_rows.size(); ++k) {
        if (projections[k] <= order[child_size - 1]) children[2 * patch].push_back(patch_rows[k]);
        if (projections[k] >= order[patch_rows.size() - child_size])
          children[2 * patch + 1].push_back(patch_rows[k]);
      }
    });
    patches.rows = std::move(children);
  }
  return patches;
}

}  // namespace foldwise::kernel_ridge
