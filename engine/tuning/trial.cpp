#include "engine/tuning/trial.hpp"

#include <algorithm>
#include <cmath>

namespace foldwise {

std::span<const double> Trial::test_scores(size_t scorer) const {
  return std::span(scores).subspan(scorer * fidelity.folds, fidelity.folds);
}

std::span<const double> Trial::train_scores(size_t scorer) const {
  return std::span(scores).subspan(scores.size() / 2 + scorer * fidelity.folds, fidelity.folds);
}

void Trial::set_folds(std::vector<Evaluation> evaluations, const Problem& problem) {
  folds = std::move(evaluations);
  const size_t count = folds.size();
  const size_t test_score_count = count * problem.scorers.size();
  fidelity.folds = static_cast<uint32_t>(count);
  scores.assign(problem.spec.return_train_score ? 2 * test_score_count : test_score_count,
                std::nan(""));
  error.clear();
  warnings.clear();
  for (size_t f = 0; f < count; ++f) {
    const Evaluation& fold = folds[f];
    for (const Warning& warning : fold.warnings) {
      const auto has_same_code = [&](const Warning& existing) {
        return existing.code == warning.code;
      };
      if (std::none_of(warnings.begin(), warnings.end(), has_same_code))
        warnings.push_back(warning);
    }
    if (fold.failed()) {
      if (error.empty()) error = fold.error;
      continue;
    }
    for (size_t s = 0; s < fold.test.size(); ++s) scores[s * count + f] = fold.test[s];
    for (size_t s = 0; s < fold.train.size(); ++s)
      scores[test_score_count + s * count + f] = fold.train[s];
  }
  mean = error.empty() ? compute_mean_and_std(test_scores(0)).mean : std::nan("");
  work = sum_over_folds(&Evaluation::work);
  seconds = sum_over_folds(&Evaluation::seconds);
  chain_seconds = folds.back().chain_seconds;
}

void Trial::restore(const Problem& problem, const CvPartition& partition) {
  if (candidate_pipeline) return;
  candidate_pipeline = problem.pipelines.make_candidate_pipeline(params);
  folds.resize(fidelity.folds);
  for (size_t f = 0; f < folds.size(); ++f) {
    Evaluation& fold = folds[f];
    for (size_t s = 0; s < problem.scorers.size(); ++s) {
      fold.test.push_back(test_scores(s)[f]);
      if (problem.spec.return_train_score) fold.train.push_back(train_scores(s)[f]);
    }
    fold.oof_predictions = {
        problem.folds.all[partition.folds[f]].oof_indices.size(), problem.class_count(), {}};
    fold.chain_seconds = chain_seconds;
  }
  folds.front().warnings = warnings;
  folds.front().work = work;
  folds.front().seconds = seconds;
}

double Trial::sum_over_folds(double Evaluation::* cost) const {
  double sum = 0;
  for (const Evaluation& fold : folds) sum += fold.*cost;
  return sum;
}

double compute_mean_test_score(std::span<const Evaluation> folds) {
  std::vector<double> scores;
  scores.reserve(folds.size());
  for (const Evaluation& fold : folds)
    scores.push_back(fold.failed() ? std::nan("") : fold.test[0]);
  return compute_mean_and_std(scores).mean;
}

double estimate_refit_seconds(const Problem& problem, const CvPartition& partition,
                              const Trial& trial, size_t rows) {
  const auto get_row_count = [&](size_t fold) {
    return static_cast<double>(problem.folds.all[partition.folds[fold]].rows.train.size());
  };
  const size_t last = trial.fidelity.folds - 1;
  // The slowest recent fold of about the last one's size, so the margin follows the timing noise.
  constexpr size_t kMaxFoldCount = 5;
  double seconds = trial.chain_seconds;
  for (size_t fold = last - std::min(last, kMaxFoldCount - 1); fold < trial.folds.size(); ++fold) {
    if (std::abs(get_row_count(fold) - get_row_count(last)) <= 0.1 * get_row_count(last))
      seconds = std::max(seconds, trial.folds[fold].chain_seconds);
  }
  const double fraction = problem.pipelines.strategy().row_fraction(trial.fidelity.fraction);
  const double row_ratio = static_cast<double>(rows) / get_row_count(last);
  // An overrun costs the model most of its rows, so the first doubling is taken to be quadratic.
  const double margin = std::pow(std::clamp(row_ratio, 1.0, 2.0), 2 - kFitTimeExponent);
  return margin * seconds * std::pow(row_ratio / fraction, kFitTimeExponent);
}

OutOfFold get_oof_rows(const Problem& problem, const CvPartition& partition, size_t count) {
  OutOfFold oof_rows;
  for (const uint32_t index : std::span(partition.folds).first(count)) {
    const Fold& fold = problem.folds.all[index];
    oof_rows.add_fold(problem.data.targets, gather(fold.rows.test, fold.oof_indices));
  }
  return oof_rows;
}

bool has_predictions(std::span<const Evaluation> folds) {
  return !folds.empty() && std::all_of(folds.begin(), folds.end(), [](const Evaluation& fold) {
    return !fold.failed() && fold.oof_predictions.values.size() == fold.oof_predictions.rows;
  });
}

Predictions pool_predictions(const Scorer& scorer, std::span<const Evaluation> folds) {
  std::vector<const Predictions*> parts;
  for (const Evaluation& fold : folds) parts.push_back(&fold.oof_predictions);
  return OutOfFold::pool(scorer, parts);
}

}  // namespace foldwise
