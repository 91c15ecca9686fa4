// Model selection after tuning: the best trial, its decision threshold and its estimated score.
#pragma once

#include "engine/metrics/resampling/estimate.hpp"
#include "engine/tuning/tuner.hpp"

namespace foldwise {

struct EnsembleMember {
  size_t trial = 0;
  double weight = 0;
};

struct ModelSelection {
  size_t best_trial_index = 0;  // the best single trial
  std::optional<double> threshold;
  std::optional<Estimate> estimate;
  std::string method;
  size_t compared_count = 0;  // trials that the estimate compares
  // The final model's predictions for each fold's `oof_indices`, in fold order; see get_oof_rows.
  Predictions out_of_fold;

  // If the final model is an ensemble: its members, by decreasing weight.
  std::vector<EnsembleMember> members;
  double inverse_temperature = 1;
  double ensemble_score = 0;
  bool is_memory_limited = false;  // the eligible members together exceed the limit
};

// Requires tuner.best_trial_index() to have a value.
ModelSelection select_model(const Problem& problem, const Tuner& tuner, bool with_estimate);

// Tunes model_selection.threshold on `predictions`. If the threshold affects the first scorer, each
// threshold tried is appended to `providers`, and `selected_index` is set to the best one.
void select_threshold(const Problem& problem, const OutOfFold& oof_rows,
                      const Predictions& predictions, std::vector<PredictionProvider>& providers,
                      size_t& selected_index, ModelSelection& model_selection);

void add_estimate(const Problem& problem, const OutOfFold& oof_rows, const BootstrapBlocks& blocks,
                  std::span<const PredictionProvider> providers, size_t selected_index,
                  ModelSelection& model_selection);

}  // namespace foldwise
