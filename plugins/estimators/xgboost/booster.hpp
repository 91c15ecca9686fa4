// Trains with libxgboost, and copies the trees out of it.
#pragma once

#include <foldwise/sdk/context.hpp>
#include <foldwise/sdk/data.hpp>

namespace foldwise::xgboost {

// A leaf has no children, and `value` is its output. Otherwise a cell below `value` goes left.
// Children follow their parent.
struct Node {
  void state(auto& archive) { archive(left, right, column, value, missing_left); }

  int32_t left = -1;
  int32_t right = -1;
  uint32_t column = 0;
  float value = 0;
  bool missing_left = false;
};

using Tree = std::vector<Node>;

// Round after round: one tree each, or one per class if there are more than two. Their sum is
// added to `base_score` in regression, and is the log odds otherwise.
std::vector<Tree> boost(sdk::Params params, const sdk::Dataset& train, double base_score,
                        const sdk::Context& context);

}  // namespace foldwise::xgboost
