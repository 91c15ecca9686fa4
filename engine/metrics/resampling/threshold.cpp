#include "engine/metrics/resampling/threshold.hpp"

#include <algorithm>

namespace foldwise {
namespace {

constexpr size_t kThresholds = 64;

// Half of the thresholds are quantiles of the positive rows' probabilities, so that a rare class
// gets a fine resolution.
std::vector<double> list_thresholds(const Targets& y_true, const Predictions& predictions,
                                    size_t positive) {
  std::vector<double> all;
  std::vector<double> positive_probabilities;
  for (size_t row = 0; row < y_true.rows(); ++row) {
    all.push_back(predictions.proba[2 * row + positive]);
    if (y_true.label(row) == positive) positive_probabilities.push_back(all.back());
  }
  std::sort(all.begin(), all.end());
  std::sort(positive_probabilities.begin(), positive_probabilities.end());
  std::vector<double> thresholds{0.5};
  for (size_t i = 0; i < kThresholds; ++i) {
    const std::vector<double>& from =
        i % 2 == 0 || positive_probabilities.empty() ? all : positive_probabilities;
    const auto position =
        std::lower_bound(all.begin(), all.end(), from[i * from.size() / kThresholds]);
    const double threshold = position == all.begin() ? 0 : (*position + *(position - 1)) / 2;
    if (std::find(thresholds.begin(), thresholds.end(), threshold) == thresholds.end())
      thresholds.push_back(threshold);
  }
  return thresholds;
}

}  // namespace

ThresholdSearch tune_threshold(const Scorer& scorer, const Targets& y_true,
                               const Predictions& predictions, size_t positive) {
  ThresholdSearch search;
  Predictions labelled = predictions;
  labelled.values.resize(y_true.rows());
  double best_score = 0;
  for (const double threshold : list_thresholds(y_true, predictions, positive)) {
    apply_threshold(labelled.abi(), positive, threshold);
    const double score = scorer.score(y_true, labelled, positive);
    if (search.tried.empty() || score > best_score) {
      best_score = score;
      search.best = threshold;
      search.chosen = search.tried.size();
    }
    search.tried.push_back(labelled.take(make_row_range(y_true.rows()), {.values = true}));
  }
  return search;
}

}  // namespace foldwise
