#include "engine/finalization/ensemble/ensemble_weights.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "engine/metrics/score/mean_and_std.hpp"
#include "engine/platform/parallel/threads.hpp"

namespace foldwise {
namespace {

constexpr size_t kBags = 32;
constexpr size_t kGreedySteps = 40;
// A member with less weight would add more to the cost of predicting than to the score.
constexpr double kMinWeight = 0.03;
// Keeps one confident mistake from deciding the weights.
constexpr double kMinProbability = 1e-3;

using Vector = std::vector<float>;

double dot(const Vector& a, const Vector& b) {
  constexpr size_t kBlockSize = 1024;  // summed in single precision
  double total = 0;
  for (size_t begin = 0; begin < a.size(); begin += kBlockSize) {
    const size_t end = std::min(a.size(), begin + kBlockSize);
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = begin; i < end; ++i) sum += a[i] * b[i];
    total += sum;
  }
  return total;
}

Vector multiply_elementwise(const Vector& a, const Vector& b) {
  Vector product(a.size());
#pragma omp simd
  for (size_t i = 0; i < a.size(); ++i) product[i] = a[i] * b[i];
  return product;
}

// The true class's probability under the mixture of greatest likelihood, by
// expectation-maximisation.
Vector fit_mixture_likelihood(const std::vector<Vector>& likelihoods, const Vector& row_weights) {
  std::vector<double> proportions(likelihoods.size(), 1 / static_cast<double>(likelihoods.size()));
  const double total = std::accumulate(row_weights.begin(), row_weights.end(), 0.0);
  Vector mixed(row_weights.size());
  Vector scaled_weights(row_weights.size());
  for (int round = 0; round < 30; ++round) {
    std::fill(mixed.begin(), mixed.end(), 0.0F);
    for (size_t j = 0; j < proportions.size(); ++j) {
      const auto proportion = static_cast<float>(proportions[j]);
      const float* values = likelihoods[j].data();
#pragma omp simd
      for (size_t i = 0; i < mixed.size(); ++i) mixed[i] += proportion * values[i];
    }
    std::transform(row_weights.begin(), row_weights.end(), mixed.begin(), scaled_weights.begin(),
                   std::divides<>());
    for (size_t j = 0; j < proportions.size(); ++j)
      proportions[j] *= dot(likelihoods[j], scaled_weights) / total;
  }
  return mixed;
}

// One vector per candidate, such that an ensemble's loss is the squared norm of their weighted sum.
// Expanded about q, -log p is ((p - 2q) / q)^2 / 2 plus a constant.
std::vector<Vector> compute_residuals(const Targets& y_true,
                                      std::span<const EnsembleCandidate> candidates,
                                      const Vector& row_weights) {
  const size_t classes = y_true.class_count();
  const double scale = classes > 0 ? 1 : compute_mean_and_std(y_true.y).std_dev + 1e-300;
  std::vector<Vector> all(candidates.size(), Vector(y_true.rows()));
  for (size_t j = 0; j < all.size(); ++j) {
    const Predictions& predictions = candidates[j].predictions;
    for (size_t i = 0; i < y_true.rows(); ++i) {
      all[j][i] = static_cast<float>(
          classes > 0 ? predictions.proba[i * classes + y_true.label(i)] + kMinProbability
                      : std::clamp((predictions.values[i] - y_true.y[i]) / scale, -1e9, 1e9));
    }
  }
  if (classes == 0) return all;
  const Vector reference = fit_mixture_likelihood(all, row_weights);
  for (Vector& values : all) {
    for (size_t i = 0; i < values.size(); ++i) values[i] = values[i] / reference[i] - 2;
  }
  return all;
}

// Greedy selection with replacement under one weighting of the rows.
class Bag {
 public:
  Bag(const std::vector<Vector>& residuals, Vector row_weights)
      : residuals_(&residuals), row_weights_(std::move(row_weights)), columns_(residuals.size()) {
    for (const Vector& values : residuals)
      diagonal_.push_back(dot(multiply_elementwise(values, row_weights_), values));
  }

  std::vector<double> select(const std::vector<bool>& allowed) {
    const size_t count = diagonal_.size();
    std::vector<double> picks(count);
    std::vector<double> inner_products(count);  // of each candidate with the sum so far
    std::vector<double> best(count);
    double norm = 0;
    double min_loss = HUGE_VAL;
    for (size_t step = 1; step <= kGreedySteps; ++step) {
      const auto norm_increase = [&](size_t j) {
        return allowed[j] ? 2 * inner_products[j] + diagonal_[j] : HUGE_VAL;
      };
      size_t pick = 0;
      for (size_t j = 1; j < count; ++j) pick = norm_increase(j) < norm_increase(pick) ? j : pick;
      norm += norm_increase(pick);
      ++picks[pick];
      std::transform(inner_products.begin(), inner_products.end(), get_gram_column(pick).begin(),
                     inner_products.begin(), std::plus<>());
      const auto size = static_cast<double>(step);
      if (norm / (size * size) < min_loss) {
        min_loss = norm / (size * size);
        std::transform(picks.begin(), picks.end(), best.begin(),
                       [&](double picked) { return picked / size; });
      }
    }
    return best;
  }

 private:
  const std::vector<double>& get_gram_column(size_t j) {
    if (columns_[j].empty()) {
      const Vector weighted = multiply_elementwise((*residuals_)[j], row_weights_);
      for (const Vector& other : *residuals_) columns_[j].push_back(dot(weighted, other));
    }
    return columns_[j];
  }

  const std::vector<Vector>* residuals_;
  Vector row_weights_;
  std::vector<double> diagonal_;
  std::vector<std::vector<double>> columns_;
};

Predictions mix_predictions(std::span<const EnsembleCandidate> candidates,
                            const std::vector<double>& weights, double inverse_temperature) {
  const Predictions& first = candidates.front().predictions;
  const bool classifies = first.classes > 0;
  std::vector<double> sum(classifies ? first.proba.size() : first.rows);
  for (size_t j = 0; j < candidates.size(); ++j) {
    if (weights[j] == 0) continue;
    const std::vector<double>& values =
        classifies ? candidates[j].predictions.proba : candidates[j].predictions.values;
    for (size_t i = 0; i < sum.size(); ++i) sum[i] += weights[j] * values[i];
  }
  Predictions mixed(first.rows, first.classes, {true, classifies, false});
  write_ensemble_predictions(sum, inverse_temperature, mixed.abi());
  return mixed;
}

// Temperature scaling (Guo and others, 2017), by Newton's method: an average is often
// underconfident.
double fit_inverse_temperature(const Targets& y_true, const Predictions& mixed) {
  const size_t classes = mixed.classes;
  std::vector<double> logs(mixed.proba.size());
  std::transform(mixed.proba.begin(), mixed.proba.end(), logs.begin(),
                 [](double p) { return std::log(p + 1e-9); });
  double inverse_temperature = 1;
  for (int step = 0; step < 3; ++step) {
    double slope = 0;
    double curvature = 1;  // a weak prior
    for (size_t row = 0; row < mixed.rows; ++row) {
      const auto values = std::span(logs).subspan(row * classes, classes);
      double total = 0;
      double mean = 0;
      double square = 0;
      for (const double z : values) {
        const double p = std::exp(inverse_temperature * z);
        total += p;
        mean += p * z;
        square += p * z * z;
      }
      slope += y_true.weight(row) * (mean / total - values[y_true.label(row)]);
      curvature += y_true.weight(row) * (square / total - mean * mean / (total * total));
    }
    inverse_temperature = std::clamp(inverse_temperature - slope / curvature, 0.5, 2.0);
  }
  return inverse_temperature;
}

// Selects, by decreasing weight, the members that reach kMinWeight and fit the cost budget.
std::vector<bool> select_within_budget(std::span<const EnsembleCandidate> candidates,
                                       const std::vector<double>& weights) {
  Rows order = make_row_range(weights.size());
  std::stable_sort(order.begin(), order.end(),
                   [&](int32_t a, int32_t b) { return weights[a] > weights[b]; });
  std::vector<bool> selected(weights.size());
  double total_cost = 0;
  for (const int32_t j : order) {
    if (weights[j] == 0 || (weights[j] < kMinWeight && j != order.front())) break;
    selected[j] = total_cost + candidates[j].cost <= 1;
    total_cost += selected[j] ? candidates[j].cost : 0;
  }
  return selected;
}

}  // namespace

EnsembleWeights fit_ensemble_weights(const Scorer& scorer, size_t positive, const Targets& y_true,
                                     const BootstrapBlocks& blocks,
                                     std::span<const EnsembleCandidate> candidates, uint64_t seed) {
  EnsembleWeights result{std::vector<double>(candidates.size())};
  std::vector<bool> allowed(candidates.size());
  for (size_t j = 0; j < allowed.size(); ++j)
    allowed[j] = candidates[j].available && candidates[j].cost <= 1;
  if (std::count(allowed.begin(), allowed.end(), true) == 0) return result;

  Vector row_weights(y_true.rows(), 1.0F);
  const double max_weight =
      y_true.weights.empty() ? 1 : *std::max_element(y_true.weights.begin(), y_true.weights.end());
  for (size_t i = 0; i < y_true.weights.size(); ++i)
    row_weights[i] = static_cast<float>(y_true.weights[i] / max_weight);
  const std::vector<Vector> errors = compute_residuals(y_true, candidates, row_weights);
  const Resamples resamples = draw_resamples(blocks, kBags, seed);
  const auto get_draw_count = [&](size_t bag, size_t row) {
    return resamples.get_block(blocks.by_row[row])[bag];
  };
  std::vector<std::optional<Bag>> bags(kBags);
  const auto select_in_bags = [&] {
    std::vector<std::vector<double>> bag_weights(kBags);
    parallel_for(kBags, [&](size_t bag) {
      if (!bags[bag]) {
        Vector weights = row_weights;
        for (size_t row = 0; row < weights.size(); ++row) weights[row] *= get_draw_count(bag, row);
        bags[bag].emplace(errors, std::move(weights));
      }
      bag_weights[bag] = bags[bag]->select(allowed);
    });
    for (size_t j = 0; j < candidates.size(); ++j) {
      result.weights[j] = 0;
      for (const std::vector<double>& values : bag_weights) result.weights[j] += values[j] / kBags;
    }
  };
  select_in_bags();
  allowed = select_within_budget(candidates, result.weights);
  select_in_bags();

  result.predictions = mix_predictions(candidates, result.weights, 1);
  if (scorer.traits().reads == Scorer::Reads::kProba && !scorer.traits().ranks) {
    result.inverse_temperature = fit_inverse_temperature(y_true, result.predictions);
    result.predictions = mix_predictions(candidates, result.weights, result.inverse_temperature);
  }

  // Estimates the optimism: each bag selects among all candidates, and is compared with the final
  // ensemble on its out-of-bag rows, which are in-sample for the final ensemble.
  std::vector<double> gaps(kBags);
  for (size_t j = 0; j < allowed.size(); ++j) allowed[j] = candidates[j].cost <= 1;
  parallel_for(kBags, [&](size_t bag) {
    Targets out_of_bag{y_true.y, y_true.classes, std::vector<double>(y_true.rows())};
    for (size_t row = 0; row < y_true.rows(); ++row)
      out_of_bag.weights[row] = get_draw_count(bag, row) == 0 ? y_true.weight(row) : 0;
    gaps[bag] = scorer.score(out_of_bag, result.predictions, positive) -
                scorer.score(out_of_bag,
                             mix_predictions(candidates, bags[bag]->select(allowed),
                                             result.inverse_temperature),
                             positive);
  });
  const double optimism = compute_mean_and_std(gaps).mean;
  result.optimism = optimism > 0 ? optimism : 0;
  return result;
}

}  // namespace foldwise
