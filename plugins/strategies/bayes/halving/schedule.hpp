// How many candidates enter each bracket of successive halving, and on what fraction.
#pragma once

#include <cstddef>
#include <vector>

namespace foldwise::bayes::halving {

// Its candidates start on factor^-depth of the resource, and the best are promoted `depth` times.
struct BracketPlan {
  size_t candidates;
  size_t depth;
};

struct Budget {
  size_t candidates;
  double min_fraction;
  double factor;
};

// The deepest single bracket that leaves at least two candidates to compare on the full resource.
std::vector<BracketPlan> plan_halving(const Budget& budget);

// Hyperband's brackets of about equal cost, from the deepest for which all fit in the budget down
// to a plain search.
std::vector<BracketPlan> plan_hyperband(const Budget& budget);

}  // namespace foldwise::bayes::halving
