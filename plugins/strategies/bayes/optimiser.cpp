// Decides where each proposal comes from: the starting design, a model, or a random draw.
#include "bayes/optimiser.hpp"

#include <algorithm>

#include "bayes/gp/model.hpp"
#include "bayes/initial_design.hpp"
#include "bayes/tpe/model.hpp"

namespace foldwise::bayes {
namespace {

// Beyond these the Gaussian process has too few trials for its length scales, or models too small a
// fraction of them to be worth its time.
constexpr size_t kMaxGpDimensions = 64;
constexpr size_t kMaxGpTrials = 2000;
// The probability of accepting a GP proposal that nearly duplicates the best trial.
constexpr double kNearDuplicateAcceptance = 1.0 / 3;

bool are_near_duplicates(const Point& a, const Point& b) {
  return std::ranges::equal(a, b, [](double x, double y) { return !(std::abs(x - y) >= 0.01); });
}

}  // namespace

Optimiser::Optimiser(sdk::Space space, Method method, size_t start_trials, uint64_t seed)
    : space_(space),
      method_(method),
      start_trials_(start_trials),
      design_seed_(sdk::derive_seed(seed, 0)),
      random_(sdk::derive_seed(seed, 1)),
      sampler_(space, seed),
      gp_(std::make_unique<gp::Model>(space)) {}

Optimiser::~Optimiser() = default;

std::optional<int64_t> Optimiser::propose(sdk::Batch& batch, double fraction) {
  if (batch.room() == 0) return std::nullopt;
  std::optional<Point> point = suggest(batch);
  if (!point) point = sampler_.draw_new(batch);
  if (!point) return std::nullopt;
  const std::optional<int64_t> candidate = batch.propose(*point, fraction);
  if (candidate) {
    canonicalise_point(space_, *point, random_);
    history_.pending.emplace(*candidate, std::move(*point));
  }
  return candidate;
}

void Optimiser::tell(const fw_observation& observation) {
  forget(observation.candidate);
  const double score = get_score(observation);
  const auto position = std::ranges::partition_point(
      history_.ranking, [&](size_t trial) { return history_.trials[trial].score >= score; });
  history_.ranking.insert(position, history_.trials.size());
  history_.trials.push_back({Point(observation.point, observation.point + space_.size()), score});
  if (observation.origin != FW_ORIGIN_SIBLING) ++history_.fitted;
}

std::optional<Point> Optimiser::suggest(const sdk::Batch& batch) {
  if (method_ == Method::kRandom || space_.size() == 0) return std::nullopt;
  const auto score_at = [&](size_t trial) { return history_.trials[trial].score; };
  // While every result is the same there is nothing to model, and covering the space is best.
  if (history_.fitted < 2 || history_.fitted + history_.pending.size() < start_trials_ ||
      score_at(history_.ranking.front()) == score_at(history_.ranking.back())) {
    return next_design_point(batch);
  }
  const std::optional<ScoredPoint> best = suggest_from_surrogate(batch);
  return best ? std::optional(best->point) : std::nullopt;
}

std::optional<Point> Optimiser::next_design_point(const sdk::Batch& batch) {
  Point point = generate_sobol_point(space_.size(), design_index_, design_seed_);
  for (size_t d = 0; d < point.size(); ++d) {
    // Users tend to centre a range on the value that they expect to be good.
    if (design_index_ == 0 && space_[d].ordered != 0) point[d] = 0.5;
    // One fit near the upper end of a shared dimension yields the scores of all lower values too.
    if (design_index_ < start_trials_ && space_[d].shared != 0) point[d] = 0.8 + 0.2 * point[d];
  }
  ++design_index_;
  return batch.is_new(point) ? std::optional(point) : std::nullopt;
}

std::optional<ScoredPoint> Optimiser::suggest_from_surrogate(const sdk::Batch& batch) {
  if (method_ == Method::kGp) return gp_->suggest(history_, batch, random_);
  if (method_ == Method::kAutomatic && space_.size() <= kMaxGpDimensions &&
      history_.fitted < kMaxGpTrials) {
    std::optional<ScoredPoint> best = gp_->suggest(history_, batch, random_);
    // On a multimodal objective the GP can keep refining one local optimum. TPE's wider steps give
    // it samples of the surrounding region.
    const Point& incumbent = history_.trials[history_.ranking.front()].point;
    if (best && (!are_near_duplicates(best->point, incumbent) ||
                 random_.uniform() < kNearDuplicateAcceptance)) {
      return best;
    }
  }
  return tpe::suggest(space_, history_, batch, random_);
}

}  // namespace foldwise::bayes
