#include "engine/tuning/racing.hpp"

#include "engine/metrics/resampling/bootstrap.hpp"
#include "engine/platform/parallel/threads.hpp"
#include "engine/problem/space/normal.hpp"

namespace foldwise {
namespace {

// With fewer, a bootstrap underestimates the variance of a score difference.
constexpr size_t kMinRacedRows = 50;
constexpr size_t kMinRacedBlocks = 10;
constexpr size_t kRacingResamples = 128;

}  // namespace

size_t find_next_checkpoint(const Problem& problem, const CvPartition& partition,
                            size_t completed_folds) {
  size_t rows = 0;
  size_t next = 0;
  while (next < partition.folds.size() &&
         (rows < kMinRacedRows || next <= completed_folds + completed_folds / 4)) {
    rows += problem.folds.all[partition.folds[next++]].oof_indices.size();
  }
  return next;
}

std::vector<bool> find_trials_to_prune(const Problem& problem, const CvPartition& partition,
                                       std::span<const std::span<const Evaluation>> active_trials,
                                       double confidence, const CancellationToken& stop) {
  std::vector<bool> should_prune(active_trials.size());
  if (active_trials.size() < 2) return should_prune;
  const OutOfFold oof_rows = get_oof_rows(problem, partition, active_trials.front().size());
  const BootstrapBlocks blocks(oof_rows, problem.folds.forward, problem.spec.seed);
  if (blocks.count < kMinRacedBlocks) return should_prune;
  const Resamples resamples = draw_resamples(blocks, kRacingResamples, problem.spec.seed);
  const Scorer& scorer = *problem.scorers.front();
  std::vector<std::vector<double>> scores(active_trials.size());
  parallel_for_isolated(active_trials.size(), [&](size_t i) {
    stop.check();
    if (has_predictions(active_trials[i])) {
      scores[i] = scorer.resample(oof_rows.y_true, pool_predictions(scorer, active_trials[i]),
                                  problem.positive(), resamples);
    }
  });
  std::optional<size_t> incumbent;
  for (size_t i = 0; i < active_trials.size(); ++i) {
    if (scores[i].empty()) continue;
    if (!incumbent || compute_mean_test_score(active_trials[i]) >
                          compute_mean_test_score(active_trials[*incumbent]))
      incumbent = i;
  }
  for (size_t i = 0; i < active_trials.size(); ++i) {
    if (scores[i].empty()) continue;
    const double z_score = count_standard_errors_behind(scores[*incumbent], scores[i]);
    should_prune[i] = normal_cdf(z_score) > confidence;
  }
  return should_prune;
}

}  // namespace foldwise
