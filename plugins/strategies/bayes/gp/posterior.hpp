// The Gaussian process given some points, under fixed hyperparameters. Its Cholesky factor grows a
// row at a time, so a new point costs O(n^2).
#pragma once

#include <functional>

#include "bayes/gp/kernel.hpp"

namespace foldwise::bayes::gp {

// The posterior mean and variance at a point, excluding observation noise.
struct Prediction {
  double mean;
  double variance;
};

// The value of an acquisition function of a Prediction, with its partial derivatives.
struct Acquisition {
  double value;
  double mean_derivative;
  double variance_derivative;
};

class Posterior {
 public:
  Posterior(Kernel kernel, Index dimensions);

  [[nodiscard]] const Kernel& kernel() const { return kernel_; }
  [[nodiscard]] Index size() const { return size_; }

  // Adds a point whose target is taken to be the present mean there, which changes no mean and
  // reduces the variance around it. That is right for a running trial; condition() sets real
  // targets.
  void append(const VectorXd& x, double noise);
  // Keeps the first points only. Call condition() next.
  void truncate(Index size) { size_ = size; }
  // Sets every point's target, and returns the highest mean among them.
  double condition(const VectorXd& targets);

  [[nodiscard]] std::vector<Prediction> predict(std::span<const VectorXd> points) const;
  // Returns acquisition(prediction at x), and writes its gradient with respect to x.
  double differentiate(const VectorXd& x, const std::function<Acquisition(Prediction)>& acquisition,
                       VectorXd& gradient) const;

 private:
  [[nodiscard]] Rows rows() const { return rows_.topRows(size_); }
  [[nodiscard]] VectorXd covariances(const Matern& matern, const VectorXd& trend) const;
  [[nodiscard]] double variance(const VectorXd& trend, double explained) const;
  void whiten(VectorXd& vector) const;
  void whiten_transposed(VectorXd& vector) const;

  Kernel kernel_;
  Index size_ = 0;
  // These have capacity beyond size_ rows. The factor is lower triangular.
  MatrixXd rows_;
  MatrixXd trends_;
  MatrixXd factor_;
  VectorXd weights_;
};

}  // namespace foldwise::bayes::gp
