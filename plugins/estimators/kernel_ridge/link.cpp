#include "kernel_ridge/link.hpp"

#include <algorithm>
#include <cmath>

namespace foldwise::kernel_ridge {
namespace {

struct Terms {
  double linear;
  double logarithmic;
};

// The logarithm is of a softplus, since an estimate may be negative.
Terms compute_terms(const Eigen::Ref<const Eigen::VectorXf>& outputs, size_t label) {
  const double estimate = outputs.size() > 1 ? outputs[static_cast<Index>(label)]
                          : label == 1       ? outputs[0]
                                             : 1 - outputs[0];
  const double bounded = std::clamp(estimate, -3.0, 3.0);
  return {4 * bounded, std::log(std::log1p(std::exp(10 * bounded)))};
}

}  // namespace

// Newton's method, with a unit Gaussian prior about the default. One row's worth of weight is
// spread over all classes, as in Platt's scaling, so that error-free validation rows do not yield
// probabilities of 0 and 1.
Link Link::fit(const FloatMatrix& outputs, std::span<const size_t> labels,
               std::span<const double> weights) {
  const size_t classes = std::max<size_t>(2, outputs.rows());
  std::vector<Terms> terms;
  for (Index row = 0; row < outputs.cols(); ++row) {
    for (size_t c = 0; c < classes; ++c) terms.push_back(compute_terms(outputs.col(row), c));
  }
  const double label_smoothing = 0.5 / static_cast<double>(labels.size() + 1);
  const Link prior;
  Link link;
  for (int step = 0; step < 20; ++step) {
    Eigen::Vector2d gradient(link.linear - prior.linear, link.logarithmic - prior.logarithmic);
    Eigen::Matrix2d hessian = Eigen::Matrix2d::Identity();
    for (size_t row = 0; row < labels.size(); ++row) {
      double total = 0;
      Eigen::Vector2d mean = Eigen::Vector2d::Zero();
      Eigen::Matrix2d squares = Eigen::Matrix2d::Zero();
      for (size_t c = 0; c < classes; ++c) {
        const Eigen::Vector2d features(terms[row * classes + c].linear,
                                       terms[row * classes + c].logarithmic);
        const double odds = std::exp(link.linear * features[0] + link.logarithmic * features[1]);
        total += odds;
        mean += odds * features;
        squares += odds * features * features.transpose();
        const double smoothed_target = label_smoothing / static_cast<double>(classes) +
                                       (c == labels[row] ? 1 - label_smoothing : 0);
        gradient -= weights[row] * smoothed_target * features;
      }
      mean /= total;
      gradient += weights[row] * mean;
      hessian += weights[row] * (squares / total - mean * mean.transpose());
    }
    const double determinant = hessian(0, 0) * hessian(1, 1) - hessian(0, 1) * hessian(0, 1);
    Eigen::Vector2d newton_step(hessian(1, 1) * gradient[0] - hessian(0, 1) * gradient[1],
                                hessian(0, 0) * gradient[1] - hessian(0, 1) * gradient[0]);
    newton_step /= determinant;
    // A term that would turn negative is held at 0, so that logits rise with the estimates.
    if (link.linear == 0 && newton_step[0] > 0) newton_step = {0, gradient[1] / hessian(1, 1)};
    if (link.logarithmic == 0 && newton_step[1] > 0) newton_step = {gradient[0] / hessian(0, 0), 0};
    newton_step /= std::max(1.0, 2 * newton_step.norm());
    link = {std::clamp(link.linear - newton_step[0], 0.0, 10.0),
            std::clamp(link.logarithmic - newton_step[1], 0.0, 10.0)};
    if (newton_step.norm() < 1e-3) break;
  }
  return link;
}

void Link::to_logits(const Eigen::VectorXf& outputs, std::span<double> logits) const {
  for (size_t c = 0; c < logits.size(); ++c) {
    const Terms terms = compute_terms(outputs, c);
    logits[c] = linear * terms.linear + logarithmic * terms.logarithmic;
  }
}

}  // namespace foldwise::kernel_ridge
