// The classifiers' losses, with their first and second derivatives in the scores.
#pragma once

#include "linear/design.hpp"

namespace foldwise::linear {

// A row's Hessian in its scores is diag(a) - a p', where p is absent for a single score.
struct Curvature {
  Dense a;
  Dense p;

  // Multiplies each row of `shifts`, which start at row `begin`, by that row's Hessian.
  void apply(Index begin, Eigen::Ref<Dense> shifts) const;
  [[nodiscard]] Dense compute_diagonals() const;
};

struct Loss {
  enum class Kind { kLogistic, kMultinomial, kSquaredHinge };

  Kind kind;
  Index outputs;
  Vector labels;  // -1 or 1; class indices if multinomial
  Vector weights;

  // The classes' log-odds, which a logistic model without features would give.
  [[nodiscard]] Vector compute_prior_scores() const;
  // Allocates storage for the curvature of every row.
  [[nodiscard]] Curvature allocate_curvature() const;
  // A SweepStep: turns scores into slopes, records their curvature and returns their loss.
  double evaluate(Index begin, const Eigen::Ref<Dense>& elements, Curvature& curvature) const;
};

}  // namespace foldwise::linear
