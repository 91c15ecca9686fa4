// Keeps the cost of a proposal bounded: hyperparameters are refitted as the model grows by a tenth,
// on a subset of the trials, and in between the posterior only gains rows.
#include "bayes/gp/model.hpp"

#include "bayes/gp/acquisition.hpp"
#include "bayes/gp/likelihood.hpp"
#include "bayes/gp/subset.hpp"
#include "bayes/gp/warp.hpp"

namespace foldwise::bayes::gp {
namespace {

constexpr size_t kMaxPosteriorTrials = 256;
constexpr size_t kMaxLikelihoodTrials = 128;
constexpr size_t kMaxPending = 64;

}  // namespace

Model::Model(const sdk::Space& space)
    : space_(space),
      hyperparameters_(get_default_hyperparameters(space)),
      posterior_(Kernel(space, hyperparameters_), static_cast<Index>(space.size())) {}

std::optional<ScoredPoint> Model::suggest(const History& history, const sdk::Batch& batch,
                                          sdk::Random& random) {
  update_posterior(history);
  const VectorXd targets =
      Warp(compute_gaps_to_best(scores_), hyperparameters_[kWarpOffset]).targets;
  double incumbent = posterior_.condition(targets);

  // Kriging believer: pending trials are assumed to score their posterior mean, which steers the
  // next proposal away from them.
  auto running = history.pending.rbegin();
  for (size_t i = 0; i < std::min(kMaxPending, history.pending.size()); ++i, ++running) {
    const VectorXd x = encode(space_, running->second);
    incumbent = std::max(incumbent, posterior_.predict({&x, 1})[0].mean);
    posterior_.append(x, 1e-8);
  }
  const auto acquisition = [&](Prediction prediction) {
    return compute_log_expected_improvement(prediction, incumbent);
  };
  return maximise_acquisition(space_, posterior_, acquisition, history, batch, random);
}

void Model::update_posterior(const History& history) {
  if (history.trials.size() >= next_refit_count_) {
    refit(history);
  } else {
    posterior_.truncate(static_cast<Index>(scores_.size()));
    for (size_t trial = known_trial_count_; trial < history.trials.size(); ++trial)
      add_trial(history, trial);
  }
  known_trial_count_ = history.trials.size();
}

void Model::refit(const History& history) {
  const auto encoded = [&](size_t trial) { return encode(space_, history.trials[trial].point); };
  MatrixXd all(history.trials.size(), space_.size());
  for (Index i = 0; i < all.rows(); ++i) all.row(i) = encoded(i);
  // Siblings (candidates scored from another's fit) lie along lines, so a few represent them all.
  const size_t capacity = std::min(kMaxPosteriorTrials, 32 + 2 * history.fitted);
  const std::vector<size_t> chosen =
      select_representative_rows(posterior_.kernel(), all, history.ranking.front(), capacity);

  scores_.clear();
  for (const size_t trial : chosen) scores_.push_back(history.trials[trial].score);
  MatrixXd rows(std::min(kMaxLikelihoodTrials, chosen.size()), all.cols());
  for (Index i = 0; i < rows.rows(); ++i) rows.row(i) = encoded(chosen[i]);
  const ArrayXd gaps = compute_gaps_to_best(scores_).head(rows.rows());
  hyperparameters_ = fit_hyperparameters(space_, rows, gaps, hyperparameters_);

  posterior_ = Posterior(Kernel(space_, hyperparameters_), all.cols());
  scores_.clear();
  for (const size_t trial : chosen) add_trial(history, trial);
  next_refit_count_ = history.trials.size() + std::max<size_t>(1, chosen.size() / 10);
}

void Model::add_trial(const History& history, size_t trial) {
  posterior_.append(encode(space_, history.trials[trial].point), posterior_.kernel().noise());
  scores_.push_back(history.trials[trial].score);
}

}  // namespace foldwise::bayes::gp
