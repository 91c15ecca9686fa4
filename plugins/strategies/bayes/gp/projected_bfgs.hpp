// Gradient ascent inside a box.
#pragma once

#include <Eigen/Core>
#include <functional>

namespace foldwise::bayes::gp {

// Returns the value at a point and writes its gradient. NaN or -inf marks an infeasible point.
using Objective = std::function<double(const Eigen::VectorXd& x, Eigen::VectorXd& gradient)>;

struct BfgsLimits {
  int evaluations;
  double first_step;       // maximum change of a coordinate before any curvature is known
  double min_improvement;  // stops after a step that improves by less
};

// Projected BFGS with backtracking. Never returns a point worse than `x`.
Eigen::VectorXd maximise_in_box(const Objective& objective, Eigen::VectorXd x,
                                const Eigen::VectorXd& low, const Eigen::VectorXd& high,
                                const BfgsLimits& limits);

}  // namespace foldwise::bayes::gp
