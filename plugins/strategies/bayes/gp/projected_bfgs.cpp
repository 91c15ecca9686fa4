// BFGS on the coordinates without an active bound, with each step projected into the box.
#include "bayes/gp/projected_bfgs.hpp"

#include <vector>

#include "optimization/lbfgs.hpp"

namespace foldwise::bayes::gp {

Eigen::VectorXd maximise_in_box(const Objective& objective, Eigen::VectorXd x,
                                const Eigen::VectorXd& low, const Eigen::VectorXd& high,
                                const BfgsLimits& limits) {
  Eigen::VectorXd gradient(x.size());
  Eigen::VectorXd next_gradient(x.size());
  Eigen::VectorXd free_mask(x.size());
  std::vector<optimization::CorrectionPair<Eigen::VectorXd>>
      corrections;  // of the negated objective
  double value = objective(x, gradient);
  for (int evaluations_left = limits.evaluations - 1;
       evaluations_left > 0 && std::isfinite(value);) {
    for (Eigen::Index i = 0; i < x.size(); ++i) {
      free_mask[i] = (gradient[i] > 0 ? x[i] < high[i] : x[i] > low[i]) ? 1 : 0;
    }
    Eigen::VectorXd direction = gradient.cwiseProduct(free_mask);
    const double max_slope = direction.lpNorm<Eigen::Infinity>();
    if (!(max_slope > 1e-12)) break;
    if (corrections.empty()) {
      direction *= limits.first_step / max_slope;
    } else {
      direction =
          optimization::apply_inverse_hessian(corrections, direction).cwiseProduct(free_mask);
    }

    Eigen::VectorXd step;
    double gain = 0;
    for (; evaluations_left > 0 && !(gain > 0); --evaluations_left) {
      step = (x + direction).cwiseMax(low).cwiseMin(high) - x;
      gain = objective(x + step, next_gradient) - value;
      // If the step overshot, backtrack to the maximum of the interpolating quadratic.
      const double predicted_gain = gradient.dot(step);
      const double peak = predicted_gain / (2 * (predicted_gain - gain));
      direction *= peak > 0.1 ? std::min(peak, 0.5) : 0.1;
    }
    if (!(gain > 0)) break;

    const Eigen::VectorXd gradient_delta = (gradient - next_gradient).cwiseProduct(free_mask);
    const double curvature = step.dot(gradient_delta);
    if (curvature > 1e-12) corrections.push_back({step, gradient_delta, curvature});
    x = (x + step).cwiseMax(low).cwiseMin(high);
    value += gain;
    gradient.swap(next_gradient);
    if (gain < limits.min_improvement) break;
  }
  return x;
}

}  // namespace foldwise::bayes::gp
