// Coordinate descent on the dual of a linear support vector machine with an l2 penalty.
#pragma once

#include <foldwise/sdk/random.hpp>

#include "linear/newton.hpp"

namespace foldwise::linear {

// The method of Hsieh, Chang, Lin, Keerthi and Sundararajan (2008), with their shrinking. It keeps
// coef = sum of multiplier * label * row, and starts each C from the last one's multipliers.
class DualDescent {
 public:
  // Reads the loss's labels and weights; `squared` chooses between the two hinges.
  DualDescent(const Design& design, const Dense& dense_by_row, const Loss& loss, bool squared,
              const sdk::Context& context);

  // True if the duality gap becomes a small enough fraction of the objective before the work of
  // `max_iter` passes over all rows is spent.
  bool minimise(double c, const StoppingCriteria& limits);
  [[nodiscard]] const Dense& coef() const { return coef_; }

 private:
  CompressedMatrix empty_rows_;  // empty rows, if the design has no sparse block
  const CompressedMatrix& sparse_;
  const Loss& loss_;
  const sdk::Context& context_;
  bool squared_;
  const Dense& dense_;  // a column per row
  Vector norms_;
  Vector multipliers_;
  Dense coef_;
  sdk::Random random_{0};  // the optimum does not depend on the order, so no seed is needed
};

}  // namespace foldwise::linear
