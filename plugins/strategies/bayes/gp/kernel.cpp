// Covariances and their derivatives, each computed for one point against a column of many.
#include "bayes/gp/kernel.hpp"

namespace foldwise::bayes::gp {

VectorXd encode(const sdk::Space& space, const Point& point) {
  VectorXd x(point.size());
  for (size_t d = 0; d < point.size(); ++d) {
    x[d] = !std::isnan(point[d]) ? point[d] : space[d].ordered != 0 ? 0.5 : -1;
  }
  return x;
}

Kernel::Kernel(const sdk::Space& space, const VectorXd& hyperparameters)
    : precisions_(space.size()),
      amplitude_(std::exp(hyperparameters[kAmplitude])),
      noise_(std::exp(hyperparameters[kNoise])) {
  for (Index d = 0; d < precisions_.size(); ++d) {
    (space[d].ordered != 0 ? ordered_ : unordered_).push_back(d);
    precisions_[d] = std::exp(-2 * hyperparameters[kFirstLengthScale + d]);
  }
  // The trend's variance over the space does not grow with the number of dimensions.
  const double count = std::max<double>(1, ordered_.size());
  trend_scale_ = std::sqrt(std::exp(hyperparameters[kTrendVariance]) / count);
  shared_curvature_scale_ = std::sqrt(std::exp(hyperparameters[kSharedCurvature]) / count);
}

ArrayXd Kernel::squared_distances(const Rows& rows, const VectorXd& x) const {
  ArrayXd squares = ArrayXd::Zero(rows.rows());
  for (const Index d : ordered_) squares += precisions_[d] * (rows.col(d).array() - x[d]).square();
  for (const Index d : unordered_) {
    squares += precisions_[d] * (rows.col(d).array() != x[d]).cast<double>();
  }
  return squares;
}

Matern Kernel::matern(const Rows& rows, const VectorXd& x) const {
  Matern terms{squared_distances(rows, x), {}};
  ArrayXd& scaled_distance = terms.value;
  ArrayXd& decay = terms.slope;
  // The cap keeps products for distant points from becoming slow subnormal numbers.
  scaled_distance = (5 * scaled_distance).sqrt().min(60.0);
  decay = amplitude_ * (-scaled_distance).exp();
  for (Index i = 0; i < scaled_distance.size(); ++i) {
    const double first_order_term = (1 + scaled_distance[i]) * decay[i];
    terms.value[i] =
        first_order_term + scaled_distance[i] * scaled_distance[i] * decay[i] * (1.0 / 3);
    terms.slope[i] = first_order_term * (5.0 / 3);
  }
  return terms;
}

VectorXd Kernel::trend(const VectorXd& x) const {
  VectorXd features(kFirstTrendColumn + 2 * ordered_.size());
  features[0] = 1;
  features[kSharedCurvatureColumn] = 0;
  Index column = kFirstTrendColumn;
  for (const Index d : ordered_) {
    const double offset = 2 * x[d] - 1;
    const double curve = offset * offset - 1.0 / 3;
    features[kSharedCurvatureColumn] += shared_curvature_scale_ * curve;
    features[column++] = trend_scale_ * offset;
    features[column++] = trend_scale_ * curve;
  }
  return features;
}

void Kernel::accumulate_distance_terms(const Rows& rows, const VectorXd& x, const ArrayXd& weights,
                                       VectorXd& sums) const {
  for (const Index d : ordered_) {
    sums[d] += precisions_[d] * (weights * (rows.col(d).array() - x[d]).square()).sum();
  }
  for (const Index d : unordered_) {
    sums[d] += precisions_[d] * (weights * (rows.col(d).array() != x[d]).cast<double>()).sum();
  }
}

VectorXd Kernel::gradient(const Rows& rows, const VectorXd& x, const ArrayXd& weighted_slopes,
                          const VectorXd& trend_weights) const {
  VectorXd result = VectorXd::Zero(x.size());
  Index column = kFirstTrendColumn;
  for (const Index d : ordered_) {
    const double slope = trend_scale_ * trend_weights[column++];
    const double curvature = trend_scale_ * trend_weights[column++] +
                             shared_curvature_scale_ * trend_weights[kSharedCurvatureColumn];
    result[d] = precisions_[d] * (weighted_slopes * (rows.col(d).array() - x[d])).sum() +
                2 * slope + 4 * (2 * x[d] - 1) * curvature;
  }
  return result;
}

}  // namespace foldwise::bayes::gp
