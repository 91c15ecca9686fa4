// Sequential minimal optimisation over a working set, with the second-order choice of pairs of Fan,
// Chen and Lin (2005).
#pragma once

#include <vector>

#include "svm/kernel_rows.hpp"

namespace foldwise::svm {

// A coefficient and its bounds, which lie on either side of zero.
struct Variable {
  [[nodiscard]] bool is_free() const { return value != 0 && value > low && value < high; }

  double value = 0;
  double low = 0;
  double high = 0;
};

// Slopes are floats, measured from the current bias, so that they are precise where it matters.
struct WorkingSet {
  std::vector<Variable> variables;
  // Padded to a multiple of kPanelSize. The gain per unit of raising a variable, or -inf at its
  // upper bound; and the loss per unit of lowering it, or +inf at its lower bound.
  kernels::Aligned<float> up_slopes;
  kernels::Aligned<float> down_slopes;
};

// Moves pairs until no up slope exceeds a down slope by more than `tolerance`, or for `limit`
// steps. A slope drops by 2 epsilon where its variable crosses zero. Returns the number of steps.
size_t optimize_pairs(WorkingSet& set, KernelRows& rows, float epsilon, float tolerance,
                      size_t limit, const sdk::Context& context);

}  // namespace foldwise::svm
