// The work unit: one fold and one chain (candidates that an estimator fits together). Its result is
// a pure function of the problem and the unit.
#pragma once

#include "engine/problem/problem.hpp"

namespace foldwise {

// The rows that a unit fits on and is scored on.
struct FoldConfig {
  static constexpr double kNoThreshold = -1;

  auto operator<=>(const FoldConfig&) const = default;  // NOLINT(modernize-use-nullptr)

  uint32_t fold = 0;
  double fraction = 1;              // of the fold's training rows
  double threshold = kNoThreshold;  // the spec's, or that tuned inside an outer fold
};

// The key of data computed from the fold's rows, which the threshold does not affect.
inline Digest make_fold_key(Digest key, FoldConfig fold_config) {
  return key.with(fold_config.fold).with(fold_config.fraction);
}

// The key of a result on `fold_config`.
inline Digest make_result_key(Digest key, FoldConfig fold_config) {
  return make_fold_key(key, fold_config).with(fold_config.threshold);
}

struct Unit {
  [[nodiscard]] Digest key() const;
  [[nodiscard]] const CandidatePipeline& first() const { return *members.front(); }

  FoldConfig fold_config;
  std::vector<CandidatePipelinePtr> members;  // with distinct keys
};

// One member as it was fitted on one fold.
struct FoldModel {
  Steps steps;
  PredictorPtr estimator;
};

// One member's scores, predictions and costs on one fold.
struct Evaluation {
  [[nodiscard]] bool failed() const { return !error.empty(); }

  // Part of the journal's format.
  template <class Archive>
  void state(Archive& archive) {
    archive(error, test, train, oof_predictions, warnings, work, seconds, chain_seconds,
            predict_seconds, model_bytes);
  }

  std::string error;
  std::vector<double> test;  // by scorer
  std::vector<double> train;
  Predictions oof_predictions;  // for the fold's `oof_indices`
  std::vector<Warning> warnings;
  double work = 0;
  double seconds = 0;          // with shared work amortized over its consumers
  double chain_seconds = 0;    // with shared work counted in full
  double predict_seconds = 0;  // per test row, if the problem keeps models
  double model_bytes = 0;      // the size of its model, if one was made for an ensemble
  // Never stored or sent, since fitting again gives the same one.
  std::shared_ptr<const FoldModel> model;
};

using UnitResult = std::vector<Evaluation>;  // by member

// One candidate on one FoldConfig.
struct Job {
  CandidatePipelinePtr candidate_pipeline;
  FoldConfig fold_config;
};

struct Plan {
  // Groups jobs into one unit per chain and FoldConfig, except that a long warm-start path is split
  // into several. It depends only on `jobs`, so every process computes the same plan. Unless
  // `chained`, every unit has one member.
  Plan(std::span<const Job> jobs, bool chained);

  struct JobIndex {
    size_t job = 0;
    size_t member = 0;
  };

  std::vector<Unit> units;
  std::vector<std::vector<JobIndex>> job_indices_by_unit;  // by unit, in the order of the jobs

 private:
  void split_long_paths();
};

}  // namespace foldwise
