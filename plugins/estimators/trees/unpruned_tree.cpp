// Attaches subtrees, truncates a tree to its limits, and applies cost-complexity pruning.
#include "trees/unpruned_tree.hpp"

namespace foldwise::trees {
namespace {

bool remains_split(const UnprunedTree::UnprunedNode& tree_node, const Limits& limits) {
  return tree_node.left != 0 && limits.may_split(tree_node.depth, tree_node.rows) &&
         limits.accepts_decrease(tree_node.decrease);
}

// What each node's best subtree gains after paying ccp_alpha for each split (Breiman et al., 1984).
std::vector<double> compute_subtree_gains(const std::vector<UnprunedTree::UnprunedNode>& nodes,
                                          const Limits& limits) {
  std::vector<double> gains(nodes.size());
  for (size_t index = nodes.size(); index-- > 0;) {
    const UnprunedTree::UnprunedNode& tree_node = nodes[index];
    if (!remains_split(tree_node, limits)) continue;
    gains[index] = std::max(0.0, tree_node.decrease - limits.ccp_alpha + gains[tree_node.left] +
                                     gains[tree_node.left + 1]);
  }
  return gains;
}

}  // namespace

void UnprunedTree::clear() {
  nodes.clear();
  class_proportions.classes.clear();
  class_proportions.proportions.clear();
}

uint32_t UnprunedTree::attach_subtree(uint32_t tree_node, const UnprunedTree& subtree,
                                      size_t class_count) {
  const auto shift = static_cast<uint32_t>(nodes.size() - 1);
  nodes[tree_node].test = subtree.nodes[0].test;
  nodes[tree_node].left = subtree.nodes[0].left + shift;
  for (UnprunedNode added : std::span(subtree.nodes).subspan(1)) {
    added.left += added.left != 0 ? shift : 0;
    if (has_multiclass_leaves(class_count) && added.leaf.second > 0) {
      added.leaf.first += class_proportions.classes.size();
    }
    nodes.push_back(added);
  }
  const auto& [classes, proportions] = subtree.class_proportions;
  class_proportions.classes.insert(class_proportions.classes.end(), classes.begin(), classes.end());
  class_proportions.proportions.insert(class_proportions.proportions.end(), proportions.begin(),
                                       proportions.end());
  return shift;
}

Tree UnprunedTree::prune_to_limits(const Limits& limits, size_t class_count,
                                   double* importances) const {
  const std::vector<double> gains =
      limits.ccp_alpha > 0 ? compute_subtree_gains(nodes, limits) : std::vector<double>();
  Tree tree;
  tree.nodes.reserve(limits.max_depth < 20 ? std::min(nodes.size(), size_t{2} << limits.max_depth)
                                           : nodes.size());
  // Breadth-first order packs the most visited nodes together. Until a node is processed, its
  // `left_offset` holds its index in the unpruned tree.
  tree.nodes.emplace_back();
  for (size_t index = 0; index < tree.nodes.size(); ++index) {
    const uint32_t source = tree.nodes[index].left_offset;
    const UnprunedNode& tree_node = nodes[source];
    if (remains_split(tree_node, limits) && (gains.empty() || gains[source] > 0)) {
      tree.nodes[index] = {static_cast<uint32_t>(tree.nodes.size() - index), tree_node.test};
      tree.nodes.push_back({tree_node.left});
      tree.nodes.push_back({tree_node.left + 1});
      if (importances != nullptr) importances[tree_node.test.column()] += tree_node.decrease;
      continue;
    }
    tree.nodes[index] = {0, tree_node.leaf};
    if (!has_multiclass_leaves(class_count) || tree_node.leaf.second == 0) continue;
    tree.nodes[index].payload.first = tree.class_proportions.classes.size();
    for (size_t k = tree_node.leaf.first; k < size_t{tree_node.leaf.first} + tree_node.leaf.second;
         ++k) {
      tree.class_proportions.classes.push_back(class_proportions.classes[k]);
      tree.class_proportions.proportions.push_back(class_proportions.proportions[k]);
    }
  }
  return tree;
}

}  // namespace foldwise::trees
