// One tree's rows, grouped by node. Threads may work on different nodes at once.
#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "trees/rank_encoded_matrix.hpp"

namespace foldwise::trees {

// A node's rows, as a range of the tree's.
struct RowRange {
  [[nodiscard]] size_t size() const { return end - begin; }

  uint32_t begin = 0;
  uint32_t end = 0;
};

class RowPartition {
 public:
  // With `presort`, columns that store their zeros are sorted once and stay sorted through every
  // split. That gives the same order as sorting in each node, and is faster if most columns are
  // evaluated.
  RowPartition(const RankEncodedMatrix& data, bool presort, const sdk::Context& context);
  static size_t estimate_presorted_bytes(const RankEncodedMatrix& data);

  // Starts a tree on the rows with positive weight, and returns the root's range.
  RowRange start_tree(std::span<const double> weights);
  // The node's row indices, in ascending order.
  [[nodiscard]] std::span<const uint32_t> rows(RowRange node) const {
    return {rows_.data() + node.begin, node.size()};
  }
  // Each row's position in the partition. Maintained only if some column has sparse_entries.
  [[nodiscard]] const std::atomic<uint32_t>* positions() const { return positions_.data(); }
  // A column's entries in a node, sorted by code and then index; empty unless it is presorted.
  [[nodiscard]] std::span<Entry> get_sorted_entries(size_t column, RowRange node);

  // Moves the rows whose flag is 1 behind those whose flag is 0, and returns where they begin.
  // `scratch` and `indices` must have capacity for the node's rows.
  uint32_t split_node(RowRange node, const uint8_t* flags, bool may_split_children, Entry* scratch,
                      uint32_t* indices);

 private:
  const RankEncodedMatrix* data_;
  const sdk::Context* context_;
  std::vector<uint32_t> rows_;
  std::vector<std::atomic<uint32_t>> positions_;
  std::vector<uint32_t> presorted_;         // indices of the presorted columns
  std::vector<std::vector<Entry>> sorted_;  // by column
};

}  // namespace foldwise::trees
