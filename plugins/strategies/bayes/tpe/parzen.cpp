// Draws from a Parzen density, and evaluates it a dimension at a time over all kernels.
#include "bayes/tpe/parzen.hpp"

#include <numbers>

namespace foldwise::bayes::tpe {

Parzen::Parzen(const sdk::Space& space, std::vector<const Point*> centres, Eigen::ArrayXf weights,
               std::span<const double> bandwidths)
    : space_(space),
      centres_(std::move(centres)),
      bandwidths_(bandwidths),
      weights_(std::move(weights)),
      log_weights_(weights_.log()),
      columns_(centres_.size(), space.size()) {
  for (Eigen::Index i = 0; i < columns_.rows(); ++i) {
    const Point& centre = *centres_[i];
    for (Eigen::Index d = 0; d < columns_.cols(); ++d)
      columns_(i, d) = static_cast<float>(centre[d]);
  }
  for (size_t d = 0; d < space.size(); ++d) {
    const double width = bandwidths[d];
    const double peak = space[d].ordered != 0
                            ? 1 / (width * std::sqrt(2 * std::numbers::pi))
                            : width + (1 - width) * static_cast<double>(space[d].levels);
    log_peaks_.push_back(static_cast<float>(std::log(peak)));
  }
}

Point Parzen::draw(sdk::Random& random) const {
  Point point(space_.size(), kInactive);
  double mass = random.uniform() * (weights_.sum() + 1);
  for (size_t i = 0; i < centres_.size() && mass >= 0; ++i) {
    mass -= weights_[static_cast<Eigen::Index>(i)];
    if (mass < 0) point = *centres_[i];
  }
  for (size_t d = 0; d < point.size(); ++d) {
    if (std::isnan(point[d])) continue;
    if (space_[d].ordered != 0) {
      // The remainder reflects a draw at both bounds.
      point[d] = std::abs(std::remainder(point[d] + bandwidths_[d] * random.normal(), 2.0));
    } else if (random.uniform() < bandwidths_[d]) {
      point[d] = random.uniform();
    }
  }
  canonicalise_point(space_, point, random);
  return point;
}

double Parzen::log_density(const Point& point) const {
  if (centres_.empty()) return 0;
  Eigen::ArrayXf logs = log_weights_;
  for (size_t d = 0; d < point.size(); ++d) {
    if (std::isnan(point[d])) continue;
    const auto x = static_cast<float>(point[d]);
    const auto width = static_cast<float>(bandwidths_[d]);
    const float peak = log_peaks_[d];
    const auto add = [&](auto log_kernel) {
      const float* centres = columns_.col(static_cast<Eigen::Index>(d)).data();
      float* sums = logs.data();
      for (size_t i = 0; i < centres_.size(); ++i) {
        const float term = log_kernel(centres[i]);
        sums[i] += std::isnan(centres[i]) ? 0.0F : term;
      }
    };
    if (space_[d].ordered != 0) {
      add([=, half_precision = 0.5F / (width * width)](float centre) {
        return peak - half_precision * (centre - x) * (centre - x);
      });
    } else {
      add([=, other = std::log(width)](float centre) { return centre == x ? peak : other; });
    }
  }
  // The prior's term is log 1. The floor keeps the sum clear of slow subnormal numbers.
  const float max_log = std::max(logs.maxCoeff(), 0.0F);
  return max_log + std::log((logs - max_log).max(-60.0F).exp().sum() + std::exp(-max_log));
}

}  // namespace foldwise::bayes::tpe
