// Output warping: transforms scores into the targets of the Gaussian process.
//
// A few very poor candidates would otherwise set the scale, and hide the differences among the good
// ones. So a target is -log(offset + gap to the best score), standardised: linear for gaps well
// below the offset and logarithmic above it. The offset is fitted with the kernel.
#pragma once

#include <Eigen/Core>
#include <span>

namespace foldwise::bayes::gp {

// How far each score is below the best, in units of the median positive gap. A failure is a little
// worse than the worst.
Eigen::ArrayXd compute_gaps_to_best(std::span<const double> scores);

struct Warp {
  Warp(const Eigen::ArrayXd& gaps, double log_offset);

  Eigen::VectorXd targets;
  // Makes the likelihoods under different offsets comparable.
  double log_jacobian;
  // The derivatives of `targets` and `log_jacobian` with respect to `log_offset`.
  Eigen::VectorXd targets_derivative;
  double log_jacobian_derivative;
};

}  // namespace foldwise::bayes::gp
