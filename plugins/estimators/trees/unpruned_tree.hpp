// A tree as grown, from which the tree for any tighter limits can be derived.
#pragma once

#include <vector>

#include "trees/settings.hpp"
#include "trees/tree.hpp"

namespace foldwise::trees {

struct UnprunedTree {
  struct UnprunedNode {
    uint32_t left = 0;  // the right child follows it; 0 in a leaf
    uint32_t rows = 0;
    uint32_t depth = 0;
    Payload test;
    Payload leaf;
    double decrease = 0;  // in impurity, as a fraction of the root's weight
  };

  // Retains the vectors' capacity.
  void clear();
  // Appends `subtree`, whose root is a copy of node `tree_node`. Returns the offset added to the
  // indices of its other nodes.
  uint32_t attach_subtree(uint32_t tree_node, const UnprunedTree& subtree, size_t class_count);
  // Adds each column's decrease in impurity to `importances`, unless that is null.
  [[nodiscard]] Tree prune_to_limits(const Limits& limits, size_t class_count,
                                     double* importances) const;

  std::vector<UnprunedNode> nodes;  // children come after their parent
  ClassProportions class_proportions;
};

}  // namespace foldwise::trees
