// A fitted decision tree, 12 bytes to a node.
#pragma once

#include <bit>
#include <cstdint>
#include <foldwise/sdk/data.hpp>
#include <span>
#include <vector>

#include "tree_building/word_view.hpp"

namespace foldwise::trees {

// Whether a leaf stores a list of class proportions. Otherwise it stores one number: a regressor's
// value, or the proportion of the second class.
inline bool has_multiclass_leaves(size_t class_count) {
  return class_count > 2;
}

// A tree reads a row as an array of encode_float() codes. Each column has two elements, which
// differ only for a missing value: the first is then the highest code, and the second is 0. Element
// 0 is always 0. Returns the offset of the column's first element.
inline size_t get_feature_offset(size_t column) {
  return 2 * column + 2;
}

// Two words that mean one of three things.
//   a split                     the highest code that goes left, and the row offset that it tests
//   a leaf that is a number     a double
//   a leaf that lists classes   offset and count in ClassProportions; or its only class and 0
struct Payload {
  static Payload make_split(uint32_t last_left, size_t column, bool missing_left) {
    return {last_left, static_cast<uint32_t>(get_feature_offset(column) + (missing_left ? 1 : 0))};
  }
  [[nodiscard]] size_t column() const { return size_t{second} / 2 - 1; }

  uint32_t first = 0;
  uint32_t second = 0;
};

struct Node {
  // A leaf reads element 0, which exceeds no threshold, so a traversal step stays at the leaf.
  [[nodiscard]] uint32_t get_tested_offset() const {
    return payload.second & static_cast<uint32_t>((0 - uint64_t{left_offset}) >> 32);
  }

  uint32_t left_offset = 0;  // to the left child, which the right follows; 0 in a leaf
  Payload payload;
};

// The classes present in mixed leaves, and their proportions.
struct ClassProportions {
  std::vector<uint32_t> classes;
  std::vector<double> proportions;
};

struct Tree {
  // Throws if loaded state has an index or a leaf value that is out of range.
  void check(const sdk::Shape& shape) const;

  template <class Archive>
  void state(Archive& archive) {
    tree_building::WordView words(nodes);
    archive(words, class_proportions.classes, class_proportions.proportions);
  }

  std::vector<Node> nodes;  // children come after their parent
  ClassProportions class_proportions;
};

// Those of `cols` columns that some split tests, ascending.
std::vector<uint32_t> find_tested_columns(std::span<const Tree> trees, size_t cols);

}  // namespace foldwise::trees
