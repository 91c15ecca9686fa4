#include "engine/metrics/resampling/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <foldwise/sdk/quantile.hpp>
#include <foldwise/sdk/random.hpp>
#include <map>
#include <string_view>

#include "engine/metrics/score/mean_and_std.hpp"
#include "engine/platform/parallel/threads.hpp"

namespace foldwise {
namespace {

constexpr size_t kMinBlocks = 5;
constexpr size_t kPilotResamples = 32;
// A candidate this many standard errors behind would win no resample, so it is pruned after the
// pilot resamples.
constexpr double kPruningStandardErrors = 4.5;
// Candidates whose scores never differ by this many standard errors are treated as equivalent.
constexpr double kEquivalenceStandardErrors = 0.2;
constexpr double kOneSidedZ95 = 1.645;

using Scores = std::vector<double>;

// Candidates with identical scores in every `pilot` resample are merged. Sets `best_index` to its
// representative.
std::vector<size_t> deduplicate_candidates(const std::vector<Scores>& pilot, size_t& best_index) {
  const auto view_bytes = [&](size_t i) {
    return std::string_view(reinterpret_cast<const char*>(pilot[i].data()),
                            pilot[i].size() * sizeof(double));
  };
  std::map<std::string_view, size_t> first;
  std::vector<size_t> distinct;
  for (size_t i = 0; i < pilot.size(); ++i) {
    if (first.emplace(view_bytes(i), i).second) distinct.push_back(i);
  }
  best_index = first.at(view_bytes(best_index));
  return distinct;
}

// Removes from `active`, by their `pilot` scores, the candidates far behind the best and all but
// one of each set of equivalent ones. `represented_counts` is the number of candidates that each
// remaining one represents.
void prune_candidates(std::vector<size_t>& active, const std::vector<Scores>& pilot,
                      size_t best_index, std::vector<size_t>& represented_counts) {
  const double tolerance =
      kEquivalenceStandardErrors * compute_mean_and_std(pilot[best_index]).std_dev;
  const auto is_close = [&](double a, double b) { return std::abs(a - b) < tolerance; };
  std::vector<size_t> retained{best_index};
  for (const size_t i : active) {
    if (i == best_index ||
        count_standard_errors_behind(pilot[best_index], pilot[i]) > kPruningStandardErrors)
      continue;
    const auto equivalent = std::find_if(retained.begin(), retained.end(), [&](size_t other) {
      return std::equal(pilot[i].begin(), pilot[i].end(), pilot[other].begin(), is_close);
    });
    if (equivalent == retained.end()) {
      retained.push_back(i);
    } else {
      ++represented_counts[*equivalent];
    }
  }
  std::sort(retained.begin(), retained.end());
  active = std::move(retained);
}

double compute_quantile(std::vector<double> values, double probability) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return values.empty() ? std::nan("") : sdk::quantile(values, probability);
}

// The best-scoring constant prediction. For regression: the mean or the median. For classification:
// the class frequencies, with the majority class or the positive class as the label.
Predictions predict_best_constant(const Scorer& scorer, const Targets& y_true, size_t positive) {
  const size_t classes = y_true.class_count();
  std::vector<double> class_weights(classes);
  double total = 0;
  double sum = 0;
  for (size_t row = 0; row < y_true.rows(); ++row) {
    total += y_true.weight(row);
    (classes > 0 ? class_weights[y_true.label(row)] : sum) +=
        y_true.weight(row) * (classes > 0 ? 1 : y_true.y[row]);
  }
  Predictions baseline(y_true.rows(), classes, scorer.get_required_outputs({true, true, false}));
  for (size_t i = 0; i < baseline.proba.size(); ++i)
    baseline.proba[i] = class_weights[i % classes] / total;
  std::fill(baseline.decision.begin(), baseline.decision.end(), 0.0);
  if (baseline.values.empty()) return baseline;
  const auto majority_class = static_cast<double>(
      std::max_element(class_weights.begin(), class_weights.end()) - class_weights.begin());
  Predictions other = baseline;
  baseline.values.assign(y_true.rows(), classes > 0 ? majority_class : sum / total);
  other.values.assign(
      y_true.rows(), classes > 0 ? static_cast<double>(positive) : compute_quantile(y_true.y, 0.5));
  return scorer.score_or_nan(y_true, other, positive) >
                 scorer.score_or_nan(y_true, baseline, positive)
             ? other
             : baseline;
}

}  // namespace

std::optional<Estimate> estimate_score(const Scorer& scorer, size_t positive,
                                       const OutOfFold& scored, const BootstrapBlocks& blocks,
                                       std::span<const PredictionProvider> candidates,
                                       size_t best_index, uint64_t seed) {
  if (blocks.count < kMinBlocks) return std::nullopt;
  const Targets& y_true = scored.y_true;
  std::vector<Scores> pilot(candidates.size());
  if (candidates.size() > 1) {
    const Resamples pilot_resamples =
        draw_resamples(blocks, kPilotResamples, sdk::derive_seed(seed, 1));
    parallel_for(candidates.size(), [&](size_t i) {
      pilot[i] = scorer.resample(y_true, candidates[i](), positive, pilot_resamples);
    });
  }
  std::vector<size_t> active = deduplicate_candidates(pilot, best_index);
  std::vector<size_t> represented_counts(candidates.size(), 1);
  if (active.size() > 2) prune_candidates(active, pilot, best_index, represented_counts);

  const Resamples drawn = draw_resamples(blocks, y_true.rows() <= 5000 ? 1000 : 400, seed);
  std::vector<Predictions> pooled(candidates.size());
  std::vector<Scores> in_bag(candidates.size());
  parallel_for(active.size(), [&](size_t position) {
    const size_t i = active[position];
    pooled[i] = candidates[i]();
    in_bag[i] = scorer.resample(y_true, pooled[i], positive, drawn);
  });
  std::vector<Rows> won_resamples(candidates.size());
  for (size_t r = 0; r < drawn.count; ++r) {
    const size_t best = *std::max_element(active.begin(), active.end(), [&](size_t a, size_t b) {
      return in_bag[a][r] < in_bag[b][r];
    });
    if (!std::isnan(in_bag[best][r])) won_resamples[best].push_back(static_cast<int32_t>(r));
  }

  const Resamples out_of_bag = get_out_of_bag(drawn);
  const Predictions constant = predict_best_constant(scorer, y_true, positive);
  Scores out_of_bag_scores(drawn.count, std::nan(""));
  Scores margins;
  parallel_for(active.size() + 1, [&](size_t task) {
    if (task == 0) {
      margins = scorer.resample(y_true, constant, positive, out_of_bag);
    } else if (const Rows& resample_indices = won_resamples[active[task - 1]];
               !resample_indices.empty()) {
      const Scores scores = scorer.resample(y_true, pooled[active[task - 1]], positive,
                                            select_resamples(out_of_bag, resample_indices));
      for (size_t i = 0; i < resample_indices.size(); ++i)
        out_of_bag_scores[resample_indices[i]] = scores[i];
    }
  });
  const auto defined_count = static_cast<size_t>(std::count_if(
      out_of_bag_scores.begin(), out_of_bag_scores.end(), [](double s) { return !std::isnan(s); }));
  if (2 * defined_count < drawn.count) return std::nullopt;
  std::transform(out_of_bag_scores.begin(), out_of_bag_scores.end(), margins.begin(),
                 margins.begin(), std::minus<>());

  Estimate estimate{.score = compute_mean_and_std(out_of_bag_scores).mean,
                    .low = compute_quantile(out_of_bag_scores, 0.025),
                    .high = compute_quantile(out_of_bag_scores, 0.975),
                    .standard_error = compute_mean_and_std(in_bag[best_index]).std_dev,
                    .constant_score = scorer.score_or_nan(y_true, constant, positive),
                    .beats_constant = !(compute_quantile(margins, 0.05) <= 0),
                    .resamples = defined_count};
  estimate.optimism = scorer.score(y_true, pooled[best_index], positive) - estimate.score;
  for (const size_t i : active) {
    if (count_standard_errors_behind(in_bag[best_index], in_bag[i]) < kOneSidedZ95)
      estimate.close_competitor_count += represented_counts[i] - (i == best_index ? 1 : 0);
  }
  // The rule of three: n rows without an error give resamples without one, but are consistent with
  // an error rate of 3 / n.
  if (y_true.classes && estimate.high == 1) {
    estimate.low = std::min(estimate.low, 1 - 3 / static_cast<double>(blocks.units));
  }
  return estimate;
}

}  // namespace foldwise
