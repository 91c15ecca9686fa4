#include "engine/tuning/model_selection.hpp"

#include <algorithm>

#include "engine/metrics/resampling/threshold.hpp"
#include "engine/metrics/score/scorer_lookup.hpp"

namespace foldwise {
namespace {

bool reads_labels(const ScorerPtr& scorer) {
  return scorer->traits().reads == Scorer::Reads::kValues;
}

// The threshold is tuned for the first scorer that reads labels, or else for balanced accuracy.
ScorerPtr find_threshold_scorer(const Problem& problem) {
  const auto found = std::find_if(problem.scorers.begin(), problem.scorers.end(), reads_labels);
  return found != problem.scorers.end()
             ? *found
             : find_scorers({"balanced_accuracy"}, 2, *problem.registry).front();
}

}  // namespace

void select_threshold(const Problem& problem, const OutOfFold& oof_rows,
                      const Predictions& predictions, std::vector<PredictionProvider>& providers,
                      size_t& selected_index, ModelSelection& model_selection) {
  ThresholdSearch search = tune_threshold(*find_threshold_scorer(problem), oof_rows.y_true,
                                          predictions, problem.positive());
  model_selection.threshold = search.best;
  if (!reads_labels(problem.scorers.front())) return;
  selected_index = providers.size() + search.chosen;
  for (Predictions& thresholded : search.tried)
    providers.emplace_back([labels = std::move(thresholded)] { return labels; });
}

void add_estimate(const Problem& problem, const OutOfFold& oof_rows, const BootstrapBlocks& blocks,
                  std::span<const PredictionProvider> providers, size_t selected_index,
                  ModelSelection& model_selection) {
  model_selection.estimate = estimate_score(*problem.scorers.front(), problem.positive(), oof_rows,
                                            blocks, providers, selected_index, problem.spec.seed);
  if (!model_selection.estimate) return;
  model_selection.method =
      fmt::format("bootstrap bias correction (BBC-CV), {} resamples of {} {}",
                  model_selection.estimate->resamples, blocks.count, blocks.noun);
}

ModelSelection select_model(const Problem& problem, const Tuner& tuner, bool with_estimate) {
  ModelSelection model_selection{.best_trial_index = *tuner.best_trial_index(),
                                 .threshold = problem.spec.threshold};
  const std::deque<Trial>& trials = tuner.trials();
  const Trial& best_trial = trials[model_selection.best_trial_index];
  const Scorer& scorer = *problem.scorers.front();
  for (const Evaluation& fold : best_trial.folds)
    model_selection.out_of_fold.append(fold.oof_predictions);
  const OutOfFold oof_rows = get_oof_rows(problem, tuner.partition(), best_trial.folds.size());
  if (model_selection.out_of_fold.values.size() != oof_rows.rows.size()) return model_selection;

  // Candidates pruned at a smaller row fraction are included: they were compared on these test
  // rows.
  std::vector<PredictionProvider> providers;
  size_t selected_index = 0;
  for (size_t i = 0; i < trials.size() && with_estimate; ++i) {
    const Trial& trial = trials[i];
    if (i == model_selection.best_trial_index) selected_index = providers.size();
    if (trial.folds.size() == best_trial.folds.size() && trial.is_scored() &&
        has_predictions(trial.folds))
      providers.emplace_back([&] { return pool_predictions(scorer, trial.folds); });
  }
  model_selection.compared_count = providers.size();
  const size_t untuned_index = selected_index;
  if (problem.spec.tune_threshold) {
    select_threshold(problem, oof_rows, model_selection.out_of_fold, providers, selected_index,
                     model_selection);
    apply_threshold(model_selection.out_of_fold.abi(), problem.positive(),
                    *model_selection.threshold);
  }
  if (!with_estimate) return model_selection;

  add_estimate(problem, oof_rows,
               BootstrapBlocks(oof_rows, problem.folds.forward, problem.spec.seed), providers,
               selected_index, model_selection);
  // If only a sample of the predictions was retained, the bias correction comes from the sample and
  // is applied to the score on all rows.
  const Fold& first = problem.folds.all[tuner.partition().folds.front()];
  if (model_selection.estimate && first.oof_indices.size() < first.rows.test.size()) {
    model_selection.estimate->shift(best_trial.mean - scorer.score(oof_rows.y_true,
                                                                   providers[untuned_index](),
                                                                   problem.positive()));
  }
  return model_selection;
}

}  // namespace foldwise
