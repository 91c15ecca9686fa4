// The prior over scores: a Matern 5/2 process with a length scale per dimension, around a
// quadratic trend whose coefficients are integrated out.
#pragma once

#include <Eigen/Core>

#include "bayes/history.hpp"

namespace foldwise::bayes::gp {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
// One encoded point per row.
using Rows = Eigen::Ref<const MatrixXd>;

// Hyperparameters are one vector of logarithms: these, then a length scale per dimension.
enum Hyperparameter : Index {
  kAmplitude,        // the variance of the Matern process
  kTrendVariance,    // the variance of the trend's slope and curvature along each dimension
  kSharedCurvature,  // the variance of a curvature that all dimensions share
  kNoise,            // the variance of a score about the process
  kWarpOffset,       // see Warp
  kFirstLengthScale
};

// Encodes a canonical point for the kernel. An inactive dimension is 0.5 if ordered, and otherwise
// an extra category, -1.
VectorXd encode(const sdk::Space& space, const Point& point);

// The Matern term between one point and several, and minus twice its derivative with respect to
// the squared distance.
struct Matern {
  ArrayXd value;
  ArrayXd slope;
};

class Kernel {
 public:
  // The columns of trend(): a constant, the shared curvature, then a linear and a quadratic term
  // per ordered dimension.
  static constexpr Index kSharedCurvatureColumn = 1;
  static constexpr Index kFirstTrendColumn = 2;

  Kernel(const sdk::Space& space, const VectorXd& hyperparameters);

  [[nodiscard]] double amplitude() const { return amplitude_; }
  [[nodiscard]] double noise() const { return noise_; }

  // In units of the length scales. Two different alternatives are at distance 1 before scaling.
  [[nodiscard]] ArrayXd squared_distances(const Rows& rows, const VectorXd& x) const;
  [[nodiscard]] Matern matern(const Rows& rows, const VectorXd& x) const;
  // Features whose inner product is the covariance of the trend.
  [[nodiscard]] VectorXd trend(const VectorXd& x) const;

  // Adds to `sums` each dimension's term of the squared distances, summed with these weights.
  void accumulate_distance_terms(const Rows& rows, const VectorXd& x, const ArrayXd& weights,
                                 VectorXd& sums) const;
  // The gradient in x of a weighted sum of Matern terms and trend features. `weighted_slopes` is
  // each row's weight times its Matern slope. Zero along unordered dimensions.
  [[nodiscard]] VectorXd gradient(const Rows& rows, const VectorXd& x,
                                  const ArrayXd& weighted_slopes,
                                  const VectorXd& trend_weights) const;

 private:
  std::vector<Index> ordered_;
  std::vector<Index> unordered_;
  ArrayXd precisions_;  // one over the squared length scales
  double amplitude_;
  double noise_;
  double trend_scale_;
  double shared_curvature_scale_;
};

}  // namespace foldwise::bayes::gp
