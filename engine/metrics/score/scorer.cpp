#include "engine/metrics/score/scorer.hpp"

#include <algorithm>
#include <cmath>

#include "engine/metrics/score/families.hpp"
#include "engine/platform/message/error.hpp"

namespace foldwise {

Outputs Scorer::get_required_outputs(Outputs offered) const {
  const Reads reads = traits_.reads;
  const bool decision = reads == Reads::kDecision || (reads == Reads::kRanking && offered.decision);
  return {reads == Reads::kValues, reads != Reads::kValues && !decision, decision};
}

bool Scorer::can_score(Outputs offered) const {
  const Outputs needed = get_required_outputs(offered);
  return (!needed.proba || offered.proba) && (!needed.decision || offered.decision);
}

double Scorer::score_or_nan(const Targets& y_true, const Predictions& predictions,
                            size_t positive) const {
  try {
    return score(y_true, predictions, positive);
  } catch (const Failure& failure) {
    if (failure.status() != FW_FIT_FAILED) throw;
    return std::nan("");
  }
}

std::vector<double> Scorer::resample(const Targets& y_true, const Predictions& predictions,
                                     size_t positive, const Resamples& resamples) const {
  Targets reweighted{y_true.y, y_true.classes, std::vector<double>(y_true.rows())};
  std::vector<double> scores(resamples.count);
  for (size_t r = 0; r < resamples.count; ++r) {
    for (size_t row = 0; row < y_true.rows(); ++row) {
      reweighted.weights[row] =
          y_true.weight(row) * resamples.get_block(resamples.block_of_row[row])[r];
    }
    const bool empty = std::all_of(reweighted.weights.begin(), reweighted.weights.end(),
                                   [](double weight) { return weight == 0; });
    scores[r] = empty ? std::nan("") : score_or_nan(reweighted, predictions, positive);
  }
  return scores;
}

std::vector<ScorerPtr> make_builtin_scorers() {
  std::vector<ScorerPtr> scorers;
  add_classification_scorers(scorers);
  add_ranking_scorers(scorers);
  add_regression_scorers(scorers);
  add_median_scorer(scorers);
  return scorers;
}

}  // namespace foldwise
