// Validation and column usage of trees. Whether a node is a leaf is unpredictable, so the loops are
// branchless.
#include "trees/tree.hpp"

#include <algorithm>
#include <limits>

namespace foldwise::trees {
namespace {

template <class IsValidLeaf>
bool are_nodes_valid(std::span<const Node> nodes, size_t cols, IsValidLeaf is_valid_leaf) {
  size_t any_invalid = 0;
  for (size_t index = 0; index < nodes.size(); ++index) {
    const auto [left_offset, payload] = nodes[index];
    const size_t split_invalid =
        size_t{index + left_offset + 1 >= nodes.size()} | size_t{payload.column() >= cols};
    const size_t leaf_invalid = is_valid_leaf(payload) ? 0 : 1;
    any_invalid |=
        (split_invalid & size_t{left_offset != 0}) | (leaf_invalid & size_t{left_offset == 0});
  }
  return any_invalid == 0;
}

}  // namespace

void Tree::check(const sdk::Shape& shape) const {
  const size_t classes = shape.class_count();
  sdk::require_state(!nodes.empty() &&
                     class_proportions.classes.size() == class_proportions.proportions.size());
  for (size_t k = 0; k < class_proportions.classes.size(); ++k) {
    sdk::require_state(class_proportions.classes[k] < classes &&
                       class_proportions.proportions[k] >= 0 &&
                       class_proportions.proportions[k] <= 1);
  }
  if (has_multiclass_leaves(classes)) {
    sdk::require_state(are_nodes_valid(nodes, shape.cols(), [&](Payload leaf) {
      const size_t limit = leaf.second == 0 ? classes : class_proportions.classes.size() + 1;
      return size_t{leaf.first} + leaf.second < limit;
    }));
    return;
  }
  // The bits of a double that is not negative order as its value does. A regressor's value may have
  // either sign.
  const auto max_bits = std::bit_cast<uint64_t>(classes == 0 ? std::numeric_limits<double>::max()
                                                             : static_cast<double>(classes - 1));
  const uint64_t mask = ~uint64_t{0} >> (classes == 0 ? 1 : 0);
  sdk::require_state(are_nodes_valid(nodes, shape.cols(), [=](Payload leaf) {
    return (std::bit_cast<uint64_t>(leaf) & mask) <= max_bits;
  }));
}

std::vector<uint32_t> find_tested_columns(std::span<const Tree> trees, size_t cols) {
  std::vector<uint8_t> is_read(get_feature_offset(cols));
  std::vector<uint32_t> columns;
  // Most forests test every column within their first trees.
  for (size_t processed = 0; processed < trees.size() && columns.size() < cols;) {
    for (const size_t batch_end = std::min(trees.size(), 4 * processed + 1); processed < batch_end;
         ++processed) {
      for (const Node& node : trees[processed].nodes) is_read[node.get_tested_offset()] = 1;
    }
    columns.clear();
    for (uint32_t col = 0; col < cols; ++col) {
      if (is_read[get_feature_offset(col)] + is_read[get_feature_offset(col) + 1] > 0)
        columns.push_back(col);
    }
  }
  return columns;
}

}  // namespace foldwise::trees
