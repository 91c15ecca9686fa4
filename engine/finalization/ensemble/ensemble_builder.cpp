#include "engine/finalization/ensemble/ensemble_builder.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "engine/finalization/ensemble/ensemble_weights.hpp"
#include "engine/model/fitting/average.hpp"
#include "engine/tuning/ensemble_cost.hpp"

namespace foldwise {
namespace {

// Ineligible trials are also candidates, so that the optimism of the selection can be estimated,
// while rows times candidates stays within this limit.
constexpr size_t kMaxCandidateValues = 600'000;
// The ensemble holds about this many models per fold, allocated by weight. A member's variance
// scales with its squared weight, so more models of a low-weight member would only slow prediction.
constexpr double kModelsPerFold = 2.5;

Predictions pool_for_averaging(const Trial& trial) {
  Predictions pooled;
  for (const Evaluation& fold : trial.folds) {
    const bool classifies = fold.oof_predictions.classes > 0;
    pooled.append(fold.oof_predictions.take(make_row_range(fold.oof_predictions.rows),
                                            {.values = !classifies, .proba = classifies}));
  }
  return pooled;
}

// Eligible trials, then the best of the others.
std::vector<size_t> list_candidate_trials(const Tuner& tuner, size_t folds, size_t rows) {
  const std::deque<Trial>& trials = tuner.trials();
  std::vector<size_t> trial_indices;
  size_t eligible = 0;
  for (size_t i = 0; i < trials.size(); ++i) {
    const std::vector<Evaluation>& evaluations = trials[i].folds;
    if (!trials[i].is_scored() || evaluations.size() != folds || !has_predictions(evaluations))
      continue;
    trial_indices.push_back(i);
    eligible += trials[i].eligible ? 1 : 0;
  }
  std::stable_sort(trial_indices.begin(), trial_indices.end(), [&](size_t a, size_t b) {
    return std::pair(trials[a].eligible, trials[a].mean) >
           std::pair(trials[b].eligible, trials[b].mean);
  });
  trial_indices.resize(
      std::min(trial_indices.size(), std::max(eligible, kMaxCandidateValues / (rows + 1))));
  return trial_indices;
}

}  // namespace

ModelSelection select_ensemble(const Problem& problem, const Tuner& tuner, double seconds_left) {
  const std::deque<Trial>& trials = tuner.trials();
  ModelSelection model_selection{.best_trial_index = *tuner.best_trial_index(),
                                 .threshold = problem.spec.threshold};
  const size_t folds = trials[model_selection.best_trial_index].folds.size();
  const OutOfFold oof_rows = get_oof_rows(problem, tuner.partition(), folds);
  const std::vector<size_t> trial_indices =
      list_candidate_trials(tuner, folds, oof_rows.rows.size());
  std::vector<EnsembleCandidate> candidates;
  double required_memory_fraction = 0;
  for (const size_t trial_index : trial_indices) {
    const Trial& trial = trials[trial_index];
    double cost =
        trial.eligible ? estimate_member_seconds(problem, trial) / std::max(seconds_left, 1e-3) : 0;
    const double model_fraction =
        static_cast<double>(refits_members(problem) ? 1 : count_bagged_folds(problem, trial)) /
        static_cast<double>(folds);
    if (const auto limit = problem.spec.budget.predict_seconds)
      cost = std::max(cost,
                      model_fraction * trial.sum_over_folds(&Evaluation::predict_seconds) / *limit);
    const double memory = model_fraction * trial.sum_over_folds(&Evaluation::model_bytes) /
                          static_cast<double>(tuner.limits().model_bytes);
    required_memory_fraction += trial.eligible ? memory : 0;
    cost = std::max(cost, memory);
    candidates.push_back({pool_for_averaging(trial), trial.eligible, cost});
  }

  const Scorer& scorer = *problem.scorers.front();
  const BootstrapBlocks blocks(oof_rows, problem.folds.forward, problem.spec.seed);
  EnsembleWeights weighting = fit_ensemble_weights(scorer, problem.positive(), oof_rows.y_true,
                                                   blocks, candidates, problem.spec.seed);
  for (size_t j = 0; j < trial_indices.size(); ++j) {
    if (weighting.weights[j] > 0)
      model_selection.members.push_back({trial_indices[j], weighting.weights[j]});
  }
  if (model_selection.members.empty()) model_selection = select_model(problem, tuner, true);
  model_selection.is_memory_limited = required_memory_fraction > 1;
  if (model_selection.members.empty()) return model_selection;
  std::stable_sort(
      model_selection.members.begin(), model_selection.members.end(),
      [](const EnsembleMember& a, const EnsembleMember& b) { return a.weight > b.weight; });
  model_selection.inverse_temperature = weighting.inverse_temperature;

  Predictions& mixed = weighting.predictions;
  if (model_selection.threshold)
    apply_threshold(mixed.abi(), problem.positive(), *model_selection.threshold);
  std::vector<PredictionProvider> providers{[&] {
    return mixed.take(make_row_range(mixed.rows), scorer.get_required_outputs({true, true, false}));
  }};
  size_t selected_index = 0;
  if (problem.spec.tune_threshold)
    select_threshold(problem, oof_rows, mixed, providers, selected_index, model_selection);
  model_selection.ensemble_score =
      scorer.score(oof_rows.y_true, providers[selected_index](), problem.positive());
  add_estimate(problem, oof_rows, blocks, providers, selected_index, model_selection);
  if (model_selection.estimate) {
    model_selection.estimate->shift(-weighting.optimism);
    model_selection.estimate->close_competitor_count = 0;
    model_selection.method += ", with the ensemble's weights chosen anew in further resamples";
  }
  if (model_selection.threshold)
    apply_threshold(mixed.abi(), problem.positive(), *model_selection.threshold);
  model_selection.out_of_fold = std::move(mixed);
  return model_selection;
}

PredictorPtr average_fold_models(const Problem& problem, const Tuner& tuner,
                                 const ModelSelection& model_selection, LocalExecutor& executor,
                                 const CancellationToken& stop) {
  struct WeightedFoldModel {
    Unit unit;
    double weight;
    std::shared_ptr<const FoldModel> model;
  };
  std::vector<WeightedFoldModel> parts;
  size_t next_fold = 0;
  for (const auto& [trial_index, weight] : model_selection.members) {
    const Trial& trial = tuner.trials()[trial_index];
    const double fraction = problem.pipelines.strategy().row_fraction(trial.fidelity.fraction);
    const size_t folds = count_bagged_folds(problem, trial);
    const size_t count = std::min(
        folds,
        static_cast<size_t>(std::ceil(kModelsPerFold * weight * static_cast<double>(folds))));
    for (size_t k = 0; k < count; ++k) {
      // Folds are assigned round-robin, so that all rows have about equal weight.
      const size_t f = next_fold++ % folds;
      parts.push_back({{{tuner.partition().folds[f], fraction}, {trial.candidate_pipeline}},
                       weight / static_cast<double>(count),
                       trial.folds[f].model});
    }
  }
  std::vector<const Unit*> missing;
  std::map<const Unit*, WeightedFoldModel*> part_of;
  for (WeightedFoldModel& part : parts) {
    if (!part.model) missing.push_back(&part.unit);
    part_of[&part.unit] = &part;
  }
  executor.run(missing, stop, false, [&](const Unit& unit, const UnitResult& result) {
    if (result.front().failed())
      fail(FW_FIT_FAILED, "a member could not be refitted: {}", result.front().error);
    part_of.at(&unit)->model = result.front().model;
  });

  // Members with the same features on the same rows share one pass through the transforms.
  std::map<std::pair<FoldConfig, Digest>, std::vector<const WeightedFoldModel*>> parts_by_features;
  for (const WeightedFoldModel& part : parts) {
    if (!part.model) return nullptr;
    parts_by_features[{part.unit.fold_config, part.unit.first().lowered.features->key}].push_back(
        &part);
  }
  std::vector<PredictorPtr> pipelines;
  std::vector<double> totals;
  for (const auto& [features, group] : parts_by_features) {
    std::vector<PredictorPtr> estimators;
    std::vector<double> weights;
    double total = 0;
    for (const WeightedFoldModel* part : group) total += part->weight;
    for (const WeightedFoldModel* part : group) {
      estimators.push_back(part->model->estimator);
      weights.push_back(part->weight / total);
    }
    pipelines.push_back(make_pipeline(
        group.front()->model->steps,
        make_average(std::move(estimators), std::move(weights), problem.class_count())));
    totals.push_back(std::min(total, 1.0));
  }
  return make_average(std::move(pipelines), std::move(totals), problem.class_count(),
                      model_selection.inverse_temperature);
}

}  // namespace foldwise
