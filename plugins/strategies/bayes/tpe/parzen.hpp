// A density over the space: one product kernel around each of some points, and the uniform prior.
#pragma once

#include <Eigen/Core>

#include "bayes/history.hpp"

namespace foldwise::bayes::tpe {

class Parzen {
 public:
  // Centres are canonical points, and with the bandwidths must outlive this. The prior has weight
  // 1. Along an ordered dimension a kernel is normal, with the bandwidth as its deviation. Along an
  // unordered one the bandwidth is the probability of a uniform draw. Where its centre is inactive,
  // a kernel is uniform.
  Parzen(const sdk::Space& space, std::vector<const Point*> centres, Eigen::ArrayXf weights,
         std::span<const double> bandwidths);

  // Returns a canonical point.
  Point draw(sdk::Random& random) const;
  // At a canonical point, up to a constant. The mass that kernels lose beyond the bounds is
  // ignored, since it nearly cancels in a ratio of two densities.
  [[nodiscard]] double log_density(const Point& point) const;

 private:
  sdk::Space space_;
  std::vector<const Point*> centres_;
  std::span<const double> bandwidths_;
  Eigen::ArrayXf weights_;
  Eigen::ArrayXf log_weights_;
  Eigen::ArrayXXf columns_;  // the centres again, so that a dimension is contiguous
  std::vector<float> log_peaks_;
};

}  // namespace foldwise::bayes::tpe
