// Minimises a quadratic plus an elastic net penalty, optionally over non-negative coefficients.
#pragma once

#include "linear/quadratic.hpp"

namespace foldwise::linear {

// l1 |w| + l2 w^2 / 2 on each coefficient. With `excludes_intercept`, the intercept is unpenalised
// and may be negative.
struct Penalty {
  double l1 = 0;
  double l2 = 0;
  bool positive = false;
  bool excludes_intercept = true;

  [[nodiscard]] double value(const Dense& coef) const;
  // l2 for each of `cols` columns.
  [[nodiscard]] Vector make_ridge_diagonal(Index cols) const;
};

// The descent ends once its violation is at most `absolute`, or `relative` times the first. The
// violation is twice what the coordinates could gain, each on its own, summed.
struct DescentTolerance {
  double absolute = 0;
  double relative = 0;
  size_t max_rounds = 0;
};

// Coordinate descent on a growing working set. When sweeps have cost as much as a linear solve
// would, it solves for the non-zero coefficients with their signs held, which correlated columns do
// not slow down. The current point of `quadratic` must be `coef`, and is updated with it. Returns
// true if `goal` is met.
bool run_coordinate_descent(Quadratic& quadratic, const Penalty& penalty,
                            const DescentTolerance& goal, Dense& coef, const sdk::Context& context);

}  // namespace foldwise::linear
