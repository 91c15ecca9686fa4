// Learns the linear map under which distances are taken, as a recursive feature machine does
// (Radhakrishnan, Beaglehole, Pandit and Belkin, 2024): fit, take the mean outer product of the
// fit's gradients as the metric, and fit again. Directions along which the target is flat shrink.
#pragma once

#include "kernel_ridge/ridge.hpp"

namespace foldwise::kernel_ridge {

struct Metric {
  // With more columns, the metric is diagonal.
  static constexpr size_t kMaxFullMatrixColumns = 256;

  [[nodiscard]] Eigen::VectorXf apply(const Eigen::Ref<const Eigen::VectorXf>& point) const;

  template <class Archive>
  void state(Archive& archive) {
    archive(factor);
  }

  std::vector<float> factor;  // a square matrix, or its diagonal alone
};

struct Settings {
  KernelType kernel_type = KernelType::kLaplacian;
  double bandwidth = 2;  // in root mean square distances between rows
  size_t rounds = 0;
  double shrinkage = 0;  // of the metric towards its diagonal
  double alpha = 0;      // 0 to choose it
};

struct LearnedMetric {
  Metric metric;
  double alpha = 0;
};

// Fits on samples of `rows.train`, and gives the round and penalty that did best on `rows.test`.
// Both lists are in random order, and the second may be empty.
LearnedMetric learn_metric(const TrainingSet& training_set, sdk::Split rows,
                           const Settings& settings, const sdk::Context& context);

}  // namespace foldwise::kernel_ridge
