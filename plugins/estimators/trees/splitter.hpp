// Finds a node's best split, and partitions its rows by it.
#pragma once

#include <foldwise/sdk/random.hpp>
#include <span>
#include <vector>

#include "trees/criteria.hpp"
#include "trees/row_partition.hpp"

namespace foldwise::trees {

enum class MissingDirection : uint8_t { kLargerChild, kLeft, kRight };

struct Split {
  double score = kNoScore;
  uint32_t column = 0;
  uint32_t last_left = 0;  // the highest code that goes left
  // The lowest code that goes right, in which case the threshold is midway between the two values;
  // or last_left, in which case the threshold is that value; or kMissingCode, when only missing
  // values go right.
  uint32_t first_right = 0;
  MissingDirection missing = MissingDirection::kLargerChild;
};

// One thread's workspace, which grows to fit the nodes that it processes.
class Splitter {
 public:
  Splitter(const RankEncodedMatrix& data, RowPartition& partition, const Settings& settings,
           const sdk::Context& context);

  // Resets the per-tree state.
  void start_tree();
  // `criterion` has loaded the node. The result depends on its rows and `seed` alone.
  Split find_best_split(RowRange node, Criterion& criterion, uint64_t seed);
  // Moves the rows that go left to the front. Returns the split's payload and the position of the
  // first right row. `may_split_children` is false if neither side will be split.
  std::pair<Payload, uint32_t> split_node(RowRange node, const Split& split,
                                          bool may_split_children);
  // The elements read since the tree began, counting every column drawn as read in full.
  [[nodiscard]] size_t work() const { return work_; }

 private:
  // One column within a node, excluding the rows with zero_code.
  struct NodeColumn {
    std::span<Entry> present;
    std::span<Entry> missing;
    bool has_zeros;
    uint32_t low;  // code range of `present`
    uint32_t high;
    bool sorted;
  };

  void ensure_capacity(RowRange node);
  std::span<Entry> collect_entries(const RankEncodedColumn& column, RowRange node);
  NodeColumn gather_column(size_t index, RowRange node);
  // The result's score is `score_to_beat` if no threshold does better.
  Split find_best_threshold(const RankEncodedColumn& column, const NodeColumn& node_column,
                            Criterion& criterion, double score_to_beat);
  Split draw_random_threshold(const RankEncodedColumn& column, const NodeColumn& node_column,
                              Criterion& criterion, sdk::Random& random);

  const RankEncodedMatrix* data_;
  RowPartition* partition_;
  const Settings* settings_;
  const sdk::Context* context_;
  std::vector<Entry> entries_;
  std::vector<Entry> scratch_;
  std::vector<uint8_t> goes_right_;
  std::vector<uint32_t> indices_;
  std::vector<uint32_t> feature_order_;    // column indices; sorted between calls
  std::vector<uint32_t> swap_indices_;     // the swaps to undo
  std::vector<RowRange> constant_ranges_;  // for each column, a node in which it was found constant
  size_t work_ = 0;
  size_t next_stop_check_ = 0;
};

}  // namespace foldwise::trees
