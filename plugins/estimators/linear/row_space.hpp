// A wide design, reduced to as many columns as it has rows.
//
// Under an l2 penalty the coefficients lie in the span of the rows, so the fit depends on X only
// through X X'. The Cholesky factor L of that matrix therefore gives the same scores as X does.
#pragma once

#include "linear/cholesky.hpp"
#include "linear/design.hpp"

namespace foldwise::linear {

class RowSpace {
 public:
  // Whether reducing costs less than a fit with so many outputs usually saves.
  static bool is_worthwhile(const Design& design, Index outputs);

  // X X' loses the directions of smallest variance to rounding. A penalty above this value, per
  // unit of the maximum row weight, suppresses those directions anyway.
  static double compute_min_penalty(const Design& design) {
    return 1e-6 * design.compute_max_squared_row_norm();
  }

  RowSpace(const Design& design, Index outputs, const sdk::Context& context);

  [[nodiscard]] const Design& reduced() const { return reduced_; }

  // The coefficients over the full design for those over the reduced one.
  [[nodiscard]] Dense expand_coefficients(const Dense& coef, const sdk::Context& context) const;

 private:
  Design build_reduced_design(const sdk::Context& context);

  const Design& design_;

  Cholesky factor_;
  Design reduced_;
};

}  // namespace foldwise::linear
