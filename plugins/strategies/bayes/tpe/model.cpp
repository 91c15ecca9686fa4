// Divides the trials into good and bad, and chooses the bandwidths of their densities.
#include "bayes/tpe/model.hpp"

#include <algorithm>

#include "bayes/tpe/parzen.hpp"

namespace foldwise::bayes::tpe {
namespace {

constexpr double kGoodFraction = 0.15;
constexpr size_t kMaxGood = 25;
constexpr size_t kMaxBad = 1024;
constexpr size_t kSampleCount = 24;

// Proportional to the standard deviation of the good points, so the search narrows only along
// dimensions on which they agree. A lower bound that decreases with `trials` prevents premature
// convergence.
double compute_bandwidth(const sdk::Space& space, size_t d, std::span<const Point* const> good,
                         size_t trials) {
  const auto count = static_cast<double>(good.size());
  if (space[d].ordered == 0) return std::max(0.25, 1 / (count + 1));
  // Starting above zero keeps a few points that agree by chance from collapsing the bandwidth.
  double squares = 0.02;
  double active = 0;
  double mean = 0;
  for (const Point* point : good) {
    const double x = (*point)[d];
    if (std::isnan(x)) continue;
    const double offset = x - mean;
    mean += offset / ++active;
    squares += offset * (x - mean);
  }
  const double standard_deviation = std::sqrt(squares / std::max(active, 1.0));
  const double step = space[d].levels > 0 ? 0.4 / static_cast<double>(space[d].levels) : 0;
  return std::max({0.6 * standard_deviation, 2 / static_cast<double>(trials + 8), step});
}

// An alternative that always fails is soon rare among the bad trials too, and the ratio of the
// densities alone would then favour it. So each is penalised by its own failure rate.
void penalise_failures(const sdk::Space& space, const History& history,
                       std::vector<ScoredPoint>& draws) {
  if (history.trials[history.ranking.back()].score != kFailed) return;
  struct LevelCounts {
    double tried = 0.1;
    double succeeded = 0.1;
  };
  for (size_t d = 0; d < space.size(); ++d) {
    if (space[d].ordered != 0) continue;
    std::map<double, LevelCounts> counts_by_level;
    for (const Trial& trial : history.trials) {
      if (std::isnan(trial.point[d])) continue;
      LevelCounts& counts = counts_by_level[trial.point[d]];
      ++counts.tried;
      counts.succeeded += trial.score != kFailed ? 1 : 0;
    }
    for (auto& [point, acquisition_value] : draws) {
      if (std::isnan(point[d])) continue;
      const LevelCounts& counts = counts_by_level[point[d]];
      acquisition_value += std::log(counts.succeeded / counts.tried);
    }
  }
}

}  // namespace

std::optional<ScoredPoint> suggest(const sdk::Space& space, const History& history,
                                   const sdk::Batch& batch, sdk::Random& random) {
  const size_t count = history.trials.size();
  const double good_count = std::min<double>(kMaxGood, kGoodFraction * static_cast<double>(count));
  std::vector<const Point*> good;
  std::vector<const Point*> bad;
  bad.reserve(std::min(count, 2 * kMaxBad) + history.pending.size());
  for (size_t rank = 0; static_cast<double>(rank) < good_count; ++rank) {
    const Trial& trial = history.trials[history.ranking[rank]];
    if (trial.score == kFailed) break;
    good.push_back(&trial.point);
  }
  // Of very many bad trials, those at evenly spaced ranks represent all.
  for (size_t rank = good.size(); rank < count; rank += 1 + count / kMaxBad) {
    bad.push_back(&history.trials[history.ranking[rank]].point);
  }
  // Running trials count as bad, which steers the next proposal away from them.
  for (const auto& [candidate, point] : history.pending) bad.push_back(&point);

  std::vector<double> bandwidths(space.size());
  for (size_t d = 0; d < space.size(); ++d)
    bandwidths[d] = compute_bandwidth(space, d, good, history.fitted);
  // A good point's weight falls with its rank, and is 1 on average.
  const auto size = static_cast<Eigen::Index>(good.size());
  Eigen::ArrayXf rank_weights =
      Eigen::ArrayXf::LinSpaced(size, static_cast<float>(size), 1).square();
  rank_weights /= static_cast<float>((size + 1) * (2 * size + 1)) / 6;  // the mean of the squares
  Eigen::ArrayXf uniform_weights = Eigen::ArrayXf::Ones(static_cast<Eigen::Index>(bad.size()));
  const Parzen good_density(space, std::move(good), std::move(rank_weights), bandwidths);
  const Parzen bad_density(space, std::move(bad), std::move(uniform_weights), bandwidths);

  std::vector<ScoredPoint> draws(kSampleCount);
  for (auto& [point, acquisition_value] : draws) {
    point = good_density.draw(random);
    acquisition_value = good_density.log_density(point) - bad_density.log_density(point);
  }
  penalise_failures(space, history, draws);
  return pop_best_untried(draws, batch);
}

}  // namespace foldwise::bayes::tpe
