// Split criteria: scores the binary partitions of one node's rows.
#pragma once

#include <memory>
#include <span>

#include "trees/rank_encoded_matrix.hpp"
#include "trees/settings.hpp"
#include "trees/tree.hpp"

namespace foldwise::trees {

// Scores are not negative, and compare within one node only.
inline constexpr double kNoScore = -1;

struct PrefixSplit {
  double score = kNoScore;
  size_t prefix_length = 0;
};

// The minimum row count and weight of each child of a split.
struct ChildMinimums {
  size_t rows;
  double weight;
};

// An entry's index refers to the `rows` last passed to load_node(). A split is specified by the
// entries of either one of its sides.
class Criterion {
 public:
  virtual ~Criterion() = default;

  // `weights` is indexed by row, and is positive for `rows`.
  virtual void load_node(std::span<const uint32_t> rows, const double* weights,
                         ChildMinimums minimums) = 0;
  // What the node predicts as a leaf.
  virtual Payload make_leaf(ClassProportions& class_proportions) const = 0;
  virtual double compute_score(std::span<const Entry> side) = 0;
  // The best side made of `base` and a prefix of `ordered` that ends where the code changes, if it
  // scores above `score_to_beat`.
  virtual PrefixSplit find_best_prefix(std::span<const Entry> base, std::span<const Entry> ordered,
                                       bool longest_wins_ties, double score_to_beat) = 0;
  // Converts a score to the decrease in impurity times weight.
  [[nodiscard]] virtual double compute_decrease(double score) const = 0;
};

std::unique_ptr<Criterion> make_criterion(Impurity impurity, const sdk::Dataset& train);

}  // namespace foldwise::trees
