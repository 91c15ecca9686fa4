#include "engine/tuning/retention_limits.hpp"

#include <algorithm>

#include "engine/execution/record.hpp"
#include "engine/tuning/strategy_runner.hpp"

namespace foldwise {
namespace {

constexpr size_t kMaxRetainedValues = 12'000'000;
constexpr size_t kMinRetained = 16;
constexpr size_t kMaxRetained = 2000;
// Applies regardless of the memory limit.
constexpr size_t kMinBatchSize = 4;

// Measured, with malloc's overhead. A value is a parameter or a score.
constexpr size_t kCompactedBytes = 600;
constexpr size_t kParamBytes = 120;
constexpr size_t kCandidatePipelineBytes = 2000;
constexpr size_t kJobBytes = 700;
// In the result, its copy for the caller, and the files.
constexpr size_t kTextBytes = 500;
constexpr size_t kValueTextBytes = 100;

size_t count_retained_values(const Problem& problem, const CvPartition& partition,
                             Outputs offered) {
  size_t rows = 1;
  for (const uint32_t fold : partition.folds) rows += problem.folds.all[fold].oof_indices.size();
  const Outputs retained_outputs = get_retained_outputs(problem, offered);
  const size_t classes = problem.class_count();
  return rows * (1 + (retained_outputs.proba ? classes : 0) +
                 (retained_outputs.decision ? get_decision_width(classes) : 0));
}

}  // namespace

RetentionLimits::RetentionLimits(const Problem& problem, const CvPartition& partition,
                                 size_t available_bytes) {
  const size_t partitions = problem.folds.partitions.size();
  if (partitions > 1) available_bytes /= partition.outer_fold ? 2 * (partitions - 1) : 2;

  const Space& space = problem.pipelines.space();
  const size_t params = space.axes().size() / space.alternatives();
  const size_t folds = partition.folds.size();
  const size_t scores = folds * problem.scorers.size() * (problem.spec.return_train_score ? 2 : 1);
  size_t value_count = 0;
  for (const StepPtr& pipeline : problem.pipelines.base_pipelines())
    value_count = std::max(
        value_count, count_retained_values(problem, partition, get_supported_outputs(*pipeline)));
  reported_values = scores + 3 * params;
  compacted_bytes =
      kCompactedBytes + params * kParamBytes + (scores + space.axes().size()) * sizeof(double);
  detail_bytes = kCandidatePipelineBytes + 3 * params * kParamBytes + folds * kJobBytes;
  prediction_bytes = value_count * sizeof(double);

  // Predictions exist in two copies while they are written to the journal.
  const size_t max_trials_in_memory = available_bytes / 4 / (detail_bytes + 2 * prediction_bytes);
  batch_size = std::clamp(max_trials_in_memory, kMinBatchSize, kMaxBatchSize);
  is_batch_size_reduced = batch_size < kMaxBatchSize;

  const size_t value_limit = kMaxRetainedValues / (partition.outer_fold ? partitions : 1);
  const size_t requested_count =
      problem.spec.estimate || problem.spec.ensemble
          ? std::clamp(value_limit / count_retained_values(problem, partition, {true, true, false}),
                       kMinRetained, kMaxRetained)
      : problem.spec.tune_threshold ? kMinRetained
                                    : 1;
  max_retained = std::clamp<size_t>(max_trials_in_memory, 1, requested_count);
  is_max_retained_reduced = max_retained < requested_count;

  max_trials =
      available_bytes / 2 / (compacted_bytes + kTextBytes + reported_values * kValueTextBytes);
  model_bytes = problem.spec.ensemble ? available_bytes / 4 : 0;
}

}  // namespace foldwise
