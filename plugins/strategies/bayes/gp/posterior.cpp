// Means, variances and their gradients from the Cholesky factor of the covariance.
#include "bayes/gp/posterior.hpp"

namespace foldwise::bayes::gp {

Posterior::Posterior(Kernel kernel, Index dimensions)
    : kernel_(std::move(kernel)),
      rows_(0, dimensions),
      trends_(0, kernel_.trend(VectorXd::Zero(dimensions)).size()) {}

VectorXd Posterior::covariances(const Matern& matern, const VectorXd& trend) const {
  VectorXd result = matern.value;
  result.noalias() += trends_.topRows(size_) * trend;
  return result;
}

// The floor is above the rounding error of the subtraction, so the factor's pivots stay positive.
double Posterior::variance(const VectorXd& trend, double explained) const {
  const double prior = kernel_.amplitude() + trend.dot(trend);
  return std::max(prior - explained, 1e-13 * prior);
}

void Posterior::whiten(VectorXd& vector) const {
  factor_.block(0, 0, size_, size_).triangularView<Eigen::Lower>().solveInPlace(vector);
}

void Posterior::whiten_transposed(VectorXd& vector) const {
  factor_.block(0, 0, size_, size_).transpose().triangularView<Eigen::Upper>().solveInPlace(vector);
}

void Posterior::append(const VectorXd& x, double noise) {
  if (size_ == rows_.rows()) {
    const Index capacity = size_ + 40;
    rows_.conservativeResize(capacity, rows_.cols());
    trends_.conservativeResize(capacity, trends_.cols());
    factor_.conservativeResize(capacity, capacity);
    weights_.conservativeResize(capacity);
  }
  const VectorXd trend = kernel_.trend(x);
  VectorXd row = covariances(kernel_.matern(rows(), x), trend);
  if (size_ > 0) whiten(row);
  factor_.row(size_).head(size_) = row;
  factor_(size_, size_) = std::sqrt(variance(trend, row.dot(row)) + noise);
  rows_.row(size_) = x;
  trends_.row(size_) = trend;
  weights_[size_++] = 0;
}

double Posterior::condition(const VectorXd& targets) {
  VectorXd weights = targets;
  whiten(weights);
  whiten_transposed(weights);
  weights_.head(size_) = weights;
  return (targets - kernel_.noise() * weights).maxCoeff();
}

std::vector<Prediction> Posterior::predict(std::span<const VectorXd> points) const {
  const auto count = static_cast<Index>(points.size());
  std::vector<Prediction> predictions(count);
  std::vector<VectorXd> trends(count);
  MatrixXd whitened(size_, count);
  for (Index i = 0; i < count; ++i) {
    trends[i] = kernel_.trend(points[i]);
    whitened.col(i) = covariances(kernel_.matern(rows(), points[i]), trends[i]);
    predictions[i].mean = whitened.col(i).dot(weights_.head(size_));
  }
  factor_.block(0, 0, size_, size_).triangularView<Eigen::Lower>().solveInPlace(whitened);
  for (Index i = 0; i < count; ++i) {
    predictions[i].variance = variance(trends[i], whitened.col(i).squaredNorm());
  }
  return predictions;
}

double Posterior::differentiate(const VectorXd& x,
                                const std::function<Acquisition(Prediction)>& acquisition,
                                VectorXd& gradient) const {
  const Matern matern = kernel_.matern(rows(), x);
  const VectorXd trend = kernel_.trend(x);
  VectorXd solved = covariances(matern, trend);
  const double mean = solved.dot(weights_.head(size_));
  whiten(solved);
  const Acquisition acquisition_value = acquisition({mean, variance(trend, solved.dot(solved))});
  whiten_transposed(solved);

  // The acquisition's derivative with respect to each covariance, and then to each trend feature.
  const VectorXd covariance_derivatives = acquisition_value.mean_derivative * weights_.head(size_) -
                                          2 * acquisition_value.variance_derivative * solved;
  VectorXd trend_derivatives = 2 * acquisition_value.variance_derivative * trend;
  trend_derivatives.noalias() += trends_.topRows(size_).transpose() * covariance_derivatives;
  gradient =
      kernel_.gradient(rows(), x, covariance_derivatives.array() * matern.slope, trend_derivatives);
  return acquisition_value.value;
}

}  // namespace foldwise::bayes::gp
