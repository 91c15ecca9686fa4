// Log expected improvement, maximised by gradient along ordered dimensions and by single changes
// along discrete ones.
#include "bayes/gp/acquisition.hpp"

#include <algorithm>
#include <numbers>

#include "bayes/gp/projected_bfgs.hpp"

namespace foldwise::bayes::gp {
namespace {

constexpr size_t kUniformSampleCount = 128;
constexpr size_t kPerturbedSampleCount = 128;
constexpr size_t kTopTrialCount = 5;
constexpr size_t kRestartCount = 3;
constexpr int kMaxDiscreteMoves = 4;
constexpr uint64_t kMaxAlternatives = 16;

class AcquisitionOptimiser {
 public:
  AcquisitionOptimiser(const sdk::Space& space, const Posterior& posterior,
                       const std::function<Acquisition(Prediction)>& acquisition,
                       const sdk::Batch& batch, sdk::Random& random)
      : space_(space),
        posterior_(posterior),
        acquisition_(acquisition),
        batch_(batch),
        random_(random) {}

  // Perturbs a random subset of the coordinates, with a log-uniform step size.
  Point perturb(Point point) {
    const double radius = 0.3 * std::pow(0.03, random_.uniform());
    const size_t forced_dimension = random_.below(point.size());
    const double perturb_probability = random_.uniform();
    for (size_t d = 0; d < point.size(); ++d) {
      if (std::isnan(point[d]) ||
          (d != forced_dimension && random_.uniform() > perturb_probability))
        continue;
      if (space_[d].ordered != 0) {
        point[d] = std::clamp(point[d] + radius * random_.normal(), 0.0, 1.0);
      } else if (d == forced_dimension) {
        point[d] = random_.uniform();
      }
    }
    return point;
  }

  // Canonicalises the points and computes the acquisition value of each.
  std::vector<ScoredPoint> evaluate_points(std::vector<Point> points) {
    std::vector<VectorXd> encoded(points.size());
    for (size_t i = 0; i < points.size(); ++i) {
      canonicalise_point(space_, points[i], random_);
      encoded[i] = encode(space_, points[i]);
    }
    const std::vector<Prediction> predictions = posterior_.predict(encoded);
    std::vector<ScoredPoint> scored_points(points.size());
    for (size_t i = 0; i < points.size(); ++i) {
      scored_points[i] = {std::move(points[i]), acquisition_(predictions[i]).value};
    }
    return scored_points;
  }

  // Returns the best untried point of a local search from `start`, which may itself have been
  // tried.
  std::optional<ScoredPoint> search_locally(const Point& start) {
    std::optional<ScoredPoint> best;
    Point point = optimise_ordered_dimensions(start);
    for (int move = 0; move < kMaxDiscreteMoves; ++move) {
      std::vector<Point> neighbours = list_neighbours(point);
      const bool discrete = !neighbours.empty();
      neighbours.push_back(point);
      std::vector<ScoredPoint> evaluated = evaluate_points(std::move(neighbours));
      const std::optional<ScoredPoint> found = pop_best_untried(evaluated, batch_);
      if (!found || (best && found->acquisition_value <= best->acquisition_value + 1e-9)) break;
      best = found;
      if (!discrete) break;
      point = best->point;
    }
    return best;
  }

 private:
  // Gradient ascent along the active ordered dimensions, as if all of them were continuous.
  Point optimise_ordered_dimensions(Point point) {
    const VectorXd start = encode(space_, point);
    VectorXd low = start;
    VectorXd high = start;
    for (size_t d = 0; d < point.size(); ++d) {
      if (space_[d].ordered == 0 || std::isnan(point[d])) continue;
      const bool discrete = space_[d].levels > 0;
      low[d] = discrete ? get_level_centre(d, 0) : 0;
      high[d] = discrete ? get_level_centre(d, 1) : 1;
    }
    const Objective acquisition_value = [&](const VectorXd& x, VectorXd& gradient) {
      return posterior_.differentiate(x, acquisition_, gradient);
    };
    const VectorXd end =
        maximise_in_box(acquisition_value, start, low, high,
                        {.evaluations = 25, .first_step = 0.03, .min_improvement = 1e-3});
    for (size_t d = 0; d < point.size(); ++d) {
      if (!std::isnan(point[d])) point[d] = end[d];
    }
    canonicalise_point(space_, point, random_);
    return point;
  }

  // The points that differ in one discrete dimension: by one step, or by another alternative.
  std::vector<Point> list_neighbours(const Point& point) {
    std::vector<Point> neighbours;
    for (size_t d = 0; d < point.size(); ++d) {
      const uint64_t levels = space_[d].levels;
      if (levels < 2 || std::isnan(point[d])) continue;
      const auto add = [&](double coordinate) {
        if (coordinate < 0 || coordinate > 1 || coordinate == point[d]) return;
        neighbours.push_back(point);
        neighbours.back()[d] = coordinate;
      };
      if (space_[d].ordered != 0) {
        const sdk::Cell cell = space_.cell(d, space_.level_at(d, point[d]));
        add(cell.low - 1e-12);
        add(cell.high + 1e-12);
        continue;
      }
      for (uint64_t i = 0; i < std::min(levels, kMaxAlternatives); ++i) {
        add(space_.cell(d, levels > kMaxAlternatives ? random_.below(levels) : i).centre());
      }
    }
    return neighbours;
  }

  [[nodiscard]] double get_level_centre(size_t dimension, double coordinate) const {
    return space_.cell(dimension, space_.level_at(dimension, coordinate)).centre();
  }

  const sdk::Space& space_;
  const Posterior& posterior_;
  const std::function<Acquisition(Prediction)>& acquisition_;
  const sdk::Batch& batch_;
  sdk::Random& random_;
};

}  // namespace

// The improvement is deviation * h(z), with h(z) = pdf(z) + z cdf(z) and h'(z) = cdf(z). Far below
// the incumbent h underflows, and its asymptotic series is used instead.
Acquisition compute_log_expected_improvement(Prediction prediction, double incumbent) {
  const double deviation = std::sqrt(prediction.variance);
  const double z = (prediction.mean - incumbent) / deviation;
  const double log_pdf = -(z * z + std::log(2 * std::numbers::pi)) / 2;
  double log_h = 0;
  double slope = 0;
  if (z > -30) {
    const double cdf = std::erfc(-z / std::numbers::sqrt2) / 2;
    const double h = std::exp(log_pdf) + z * cdf;
    log_h = std::log(h);
    slope = cdf / h;
  } else {
    log_h = log_pdf - std::log(z * z + 3);
    slope = -z - 2 * z / (z * z + 3);
  }
  return {std::log(deviation) + log_h, slope / deviation,
          (1 - z * slope) / (2 * prediction.variance)};
}

std::optional<ScoredPoint> maximise_acquisition(
    const sdk::Space& space, const Posterior& posterior,
    const std::function<Acquisition(Prediction)>& acquisition, const History& history,
    const sdk::Batch& batch, sdk::Random& random) {
  AcquisitionOptimiser optimiser(space, posterior, acquisition, batch, random);
  const auto ranked = [&](size_t rank) { return history.trials[history.ranking[rank]].point; };

  // canonicalise_point() draws the NaN coordinates at random.
  std::vector<Point> points(kUniformSampleCount, Point(space.size(), kInactive));
  const size_t top_count = std::min(kTopTrialCount, history.ranking.size());
  for (size_t i = 0; i < kPerturbedSampleCount; ++i)
    points.push_back(optimiser.perturb(ranked(i % top_count)));
  std::vector<ScoredPoint> starts = optimiser.evaluate_points(std::move(points));

  std::optional<ScoredPoint> best = optimiser.search_locally(ranked(0));
  const auto consider = [&](const std::optional<ScoredPoint>& other) {
    if (other && (!best || other->acquisition_value > best->acquisition_value)) best = other;
  };
  for (size_t i = 0; i < kRestartCount; ++i) {
    const std::optional<ScoredPoint> start = pop_best_untried(starts, batch);
    consider(start);
    if (start) consider(optimiser.search_locally(start->point));
  }
  return best;
}

}  // namespace foldwise::bayes::gp
