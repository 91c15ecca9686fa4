// Fits brackets to a budget of candidates and to the minimum useful resource fraction.
#include "bayes/halving/schedule.hpp"

#include <algorithm>
#include <cmath>

namespace foldwise::bayes::halving {
namespace {

// The maximum number of promotions that leaves `finalists` candidates and starts at min_fraction or
// above. The 1e-9 absorbs the rounding error of an exact power.
size_t compute_max_depth(const Budget& budget, double finalists) {
  const double ratio =
      std::min(1 / budget.min_fraction, static_cast<double>(budget.candidates) / finalists);
  return static_cast<size_t>(std::max(0.0, std::log(ratio) / std::log(budget.factor) + 1e-9));
}

}  // namespace

std::vector<BracketPlan> plan_halving(const Budget& budget) {
  return {{budget.candidates, compute_max_depth(budget, 2)}};
}

std::vector<BracketPlan> plan_hyperband(const Budget& budget) {
  for (size_t max_depth = compute_max_depth(budget, 1); max_depth > 0; --max_depth) {
    std::vector<BracketPlan> plan;
    size_t total = 0;
    for (size_t depth = max_depth + 1; depth-- > 0;) {
      const double candidates = std::pow(budget.factor, depth) *
                                static_cast<double>(max_depth + 1) / static_cast<double>(depth + 1);
      plan.push_back({static_cast<size_t>(std::ceil(candidates)), depth});
      total += plan.back().candidates;
    }
    if (total <= budget.candidates) return plan;
  }
  return {{budget.candidates, 0}};
}

}  // namespace foldwise::bayes::halving
