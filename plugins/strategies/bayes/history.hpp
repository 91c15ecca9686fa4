// What a model learns from: the candidates that have been scored and those still running.
#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/sdk/random.hpp>
#include <foldwise/sdk/search.hpp>
#include <limits>
#include <map>

namespace foldwise::bayes {

using sdk::Point;

// The coordinate of a dimension that has no value, as in an observation.
inline constexpr double kInactive = std::numeric_limits<double>::quiet_NaN();
// The score of a failure, so that it sorts below every other.
inline constexpr double kFailed = -std::numeric_limits<double>::infinity();

inline double get_score(const fw_observation& observation) {
  return observation.state != FW_TRIAL_FAILED && std::isfinite(observation.score)
             ? observation.score
             : kFailed;
}

struct Trial {
  Point point;
  double score = kFailed;
};

struct History {
  std::vector<Trial> trials;         // in the order told
  std::vector<size_t> ranking;       // positions in `trials`, best first; the earlier wins a tie
  std::map<int64_t, Point> pending;  // by candidate number
  size_t fitted = 0;                 // trials with a fit of their own (not siblings)
};

// Gives a point the form in which it would be observed: discrete coordinates at the centres of
// their levels' intervals, and inactive ones NaN. An active coordinate that is NaN is drawn at
// random.
inline void canonicalise_point(const sdk::Space& space, Point& point, sdk::Random& random) {
  for (size_t d = 0; d < point.size(); ++d) {
    const int32_t parent = space[d].parent;
    if (parent >= 0 && (std::isnan(point[parent]) || !space.active(d, point))) {
      point[d] = kInactive;
      continue;
    }
    if (std::isnan(point[d])) point[d] = random.uniform();
    if (space[d].levels > 0) point[d] = space.cell(d, space.level_at(d, point[d])).centre();
  }
}

struct ScoredPoint {
  Point point;
  double acquisition_value;
};

// Pops points in descending order of acquisition value, and returns the first untried one.
// batch.is_new() costs more than evaluating a point, so it is called only for the best ones.
inline std::optional<ScoredPoint> pop_best_untried(std::vector<ScoredPoint>& scored_points,
                                                   const sdk::Batch& batch) {
  while (!scored_points.empty()) {
    std::swap(*std::ranges::max_element(scored_points, {}, &ScoredPoint::acquisition_value),
              scored_points.back());
    ScoredPoint best = std::move(scored_points.back());
    scored_points.pop_back();
    if (batch.is_new(best.point)) return best;
  }
  return std::nullopt;
}

}  // namespace foldwise::bayes
