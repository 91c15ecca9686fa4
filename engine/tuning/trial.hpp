// One candidate's record.
#pragma once

#include "engine/execution/unit.hpp"
#include "engine/metrics/resampling/out_of_fold.hpp"
#include "engine/metrics/score/mean_and_std.hpp"
#include "engine/tuning/strategy_runner.hpp"

namespace foldwise {

// Most trials of a large search are compacted: they keep their reported fields, but no
// `candidate_pipeline` or `folds`. The best trial, and those whose predictions or models are
// retained, are never compacted.
struct Trial {  // NOLINT(bugprone-exception-escape): a Json only asserts as it moves
  // Scored, or failed, at some fidelity. Only such trials are reported.
  [[nodiscard]] bool is_finalized() const { return !scores.empty(); }
  [[nodiscard]] bool is_scored() const { return is_finalized() && error.empty(); }

  // By fold; NaN where it failed.
  [[nodiscard]] std::span<const double> test_scores(size_t scorer) const;
  [[nodiscard]] std::span<const double> train_scores(size_t scorer) const;
  [[nodiscard]] double mean_fit_time() const { return seconds / fidelity.folds; }
  // The sum of `cost` over `folds`.
  [[nodiscard]] double sum_over_folds(double Evaluation::* cost) const;

  // Stores `evaluations`, and derives from them every field that a compacted trial keeps.
  void set_folds(std::vector<Evaluation> evaluations, const Problem& problem);
  // Rebuilds `candidate_pipeline` and `folds` of a compacted, scored trial, without predictions.
  void restore(const Problem& problem, const CvPartition& partition);

  Json params;
  std::string params_text;
  const Descriptor* estimator = nullptr;  // null if the parameters were rejected
  int32_t origin = FW_ORIGIN_PROPOSED;
  Fidelity fidelity;       // the highest reached
  Fidelity rank_fidelity;  // primary rank key: `fidelity`, with fraction 1 for an anytime strategy
  std::vector<double> scores;     // each scorer's test scores, then each one's train scores
  std::vector<Warning> warnings;  // the first of each code
  std::string error;
  double mean = 0;  // of the first scorer
  double work = 0;
  double seconds = 0;        // summed over folds, with shared work amortized
  double chain_seconds = 0;  // unamortized, on its last fold
  double finished_at = 0;    // seconds into the run
  bool is_pruned = false;
  bool eligible = false;  // as an ensemble member: among its estimator's best trials

  CandidatePipelinePtr candidate_pipeline;
  std::vector<Evaluation> folds;
};

double compute_mean_test_score(std::span<const Evaluation> folds);

// Fit time is assumed to grow as this power of the row count: between trees' and kernel methods'.
inline constexpr double kFitTimeExponent = 1.5;

// A conservative estimate, from the folds' measured times, of the seconds that one thread would
// take to fit the trial's pipeline on `rows` rows.
double estimate_refit_seconds(const Problem& problem, const CvPartition& partition,
                              const Trial& trial, size_t rows);

// The rows whose out-of-fold predictions are retained, for the first `count` folds of `partition`.
OutOfFold get_oof_rows(const Problem& problem, const CvPartition& partition, size_t count);

// Whether the predictions for those rows were retained; and, if so, those predictions.
bool has_predictions(std::span<const Evaluation> folds);
Predictions pool_predictions(const Scorer& scorer, std::span<const Evaluation> folds);

}  // namespace foldwise
