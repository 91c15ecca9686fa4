// Chooses the hyperparameters: the mode of their posterior, given the scores.
#pragma once

#include "bayes/gp/kernel.hpp"

namespace foldwise::bayes::gp {

// The mode of the prior.
VectorXd get_default_hyperparameters(const sdk::Space& space);

// The log marginal likelihood of the warped gaps plus the log prior, up to a constant; -inf if the
// covariance cannot be factorised.
double compute_log_posterior(const sdk::Space& space, const Rows& rows, const ArrayXd& gaps,
                             const VectorXd& hyperparameters, VectorXd& gradient);

VectorXd fit_hyperparameters(const sdk::Space& space, const Rows& rows, const ArrayXd& gaps,
                             const VectorXd& start);

}  // namespace foldwise::bayes::gp
