// Suggests candidates from a Gaussian process that follows a growing history.
#pragma once

#include "bayes/gp/posterior.hpp"

namespace foldwise::bayes::gp {

class Model {
 public:
  explicit Model(const sdk::Space& space);

  // Every call must pass the same history, which must hold at least two different scores.
  std::optional<ScoredPoint> suggest(const History& history, const sdk::Batch& batch,
                                     sdk::Random& random);

 private:
  void update_posterior(const History& history);
  void refit(const History& history);
  void add_trial(const History& history, size_t trial);

  sdk::Space space_;
  VectorXd hyperparameters_;
  Posterior posterior_;
  std::vector<double> scores_;    // of the posterior's points, other than running trials
  size_t known_trial_count_ = 0;  // history size at the last call
  size_t next_refit_count_ = 0;   // history size that triggers the next refit
};

}  // namespace foldwise::bayes::gp
