// Grows one tree on a sample of the rows.
#pragma once

#include <memory>
#include <vector>

#include "trees/splitter.hpp"
#include "trees/unpruned_tree.hpp"

namespace foldwise::trees {

// A workspace, reused from tree to tree.
class Grower {
 public:
  Grower(const sdk::Dataset& train, const RankEncodedMatrix& data, const Settings& settings,
         bool presort, const sdk::Context& context);

  // A node's random draws follow from `seed` and its path from the root, whatever the limits. With
  // more `threads` than one, subtrees grow in parallel, and only the order of the nodes differs.
  void grow(const Limits& limits, uint64_t seed, size_t threads, UnprunedTree& out);

 private:
  // A node whose split is known but not yet made.
  struct PendingSplit {
    uint32_t tree_node;
    RowRange rows;
    uint64_t seed;
    Split split;
  };

  // Per-thread state.
  struct Workspace {
    std::unique_ptr<Criterion> criterion;
    Splitter splitter;
  };

  // Part of a tree, and the nodes of it that have yet to be split.
  struct Subtree {
    UnprunedTree unpruned_tree;
    std::vector<PendingSplit> pending;
  };

  Workspace& get_workspace(size_t workspace_index);
  void draw_bootstrap_sample(uint64_t seed);
  void add_node(RowRange rows, uint32_t depth, uint64_t seed, Workspace& workspace,
                Subtree& subtree) const;
  void grow_subtree(size_t max_splits, Workspace& workspace, Subtree& subtree) const;
  void grow_in_parallel_rounds(size_t max_serial_rows, Subtree& tree);

  const sdk::Dataset* train_;
  const RankEncodedMatrix* data_;
  const Settings* settings_;
  const sdk::Context* context_;
  RowPartition partition_;
  std::vector<std::unique_ptr<Workspace>> workspaces_;
  std::vector<double> weights_;
  double total_weight_ = 0;
  Limits limits_{};
};

}  // namespace foldwise::trees
