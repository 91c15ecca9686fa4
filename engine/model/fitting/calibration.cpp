#include "engine/model/fitting/calibration.hpp"

#include <algorithm>
#include <cmath>

namespace foldwise {
namespace {

double logistic(double z) {
  return 1 / (1 + std::exp(-z));
}

}  // namespace

CalibrationCurve CalibrationCurve::fit_sigmoid(std::span<const ScoredRow> samples) {
  double positive_weight = 0;
  double negative_weight = 0;
  double scale = 1e-300;
  for (const ScoredRow& row : samples) {
    (row.is_positive ? positive_weight : negative_weight) += row.weight;
    scale = std::max(scale, std::abs(row.score));
  }
  const auto target = [&](const ScoredRow& row) {
    return row.is_positive ? (positive_weight + 1) / (positive_weight + 2)
                           : 1 / (negative_weight + 2);
  };
  const auto loss = [&](double a, double b) {
    double sum = 0;
    for (const ScoredRow& row : samples) {
      const double z = a * row.score / scale + b;
      sum += row.weight * (std::max(z, 0.0) + std::log1p(std::exp(-std::abs(z))) - target(row) * z);
    }
    return sum;
  };

  // Newton's method with step halving, on scores scaled to [-1, 1].
  double a = 0;
  double b = std::log((positive_weight + 1) / (negative_weight + 1));
  double current = loss(a, b);
  for (int iteration = 0; iteration < 100; ++iteration) {
    double ga = 0, gb = 0, haa = 1e-12, hab = 0, hbb = 1e-12;
    for (const ScoredRow& row : samples) {
      const double x = row.score / scale;
      const double p = logistic(a * x + b);
      const double error = row.weight * (p - target(row));
      const double curvature = row.weight * p * (1 - p);
      ga += error * x;
      gb += error;
      haa += curvature * x * x;
      hab += curvature * x;
      hbb += curvature;
    }
    const double determinant = haa * hbb - hab * hab;
    const double da = (hbb * ga - hab * gb) / determinant;
    const double db = (haa * gb - hab * ga) / determinant;
    double step = 1;
    double next = loss(a - da, b - db);
    while (!(next < current) && (step /= 2) > 1e-6) next = loss(a - step * da, b - step * db);
    if (!(next < current)) break;
    a -= step * da;
    b -= step * db;
    current = next;
  }
  return {.slope = a / scale, .offset = b};
}

CalibrationCurve CalibrationCurve::fit_isotonic(std::vector<ScoredRow> samples) {
  std::erase_if(samples, [](const ScoredRow& row) { return row.weight <= 0; });
  std::stable_sort(samples.begin(), samples.end(),
                   [](const ScoredRow& a, const ScoredRow& b) { return a.score < b.score; });
  struct Pool {
    double first, last, positive_weight, weight;
  };
  std::vector<Pool> pools;
  for (size_t i = 0; i < samples.size();) {
    Pool pool{samples[i].score, samples[i].score, 0, 0};
    for (; i < samples.size() && samples[i].score == pool.last; ++i) {
      pool.positive_weight += samples[i].is_positive ? samples[i].weight : 0;
      pool.weight += samples[i].weight;
    }
    for (; !pools.empty() &&
           pools.back().positive_weight * pool.weight >= pool.positive_weight * pools.back().weight;
         pools.pop_back()) {
      pool = {pools.back().first, pool.last, pool.positive_weight + pools.back().positive_weight,
              pool.weight + pools.back().weight};
    }
    pools.push_back(pool);
  }
  CalibrationCurve curve;
  for (const Pool& pool : pools) {
    curve.knots.insert(curve.knots.end(), {pool.first, pool.last});
    curve.probabilities.insert(curve.probabilities.end(), 2, pool.positive_weight / pool.weight);
  }
  return curve;
}

double CalibrationCurve::operator()(double score) const {
  if (knots.empty()) return logistic(slope * score + offset);
  const auto above =
      static_cast<size_t>(std::upper_bound(knots.begin(), knots.end(), score) - knots.begin());
  if (above == 0) return probabilities.front();
  if (above == knots.size()) return probabilities.back();
  return std::lerp(probabilities[above - 1], probabilities[above],
                   (score - knots[above - 1]) / (knots[above] - knots[above - 1]));
}

}  // namespace foldwise
