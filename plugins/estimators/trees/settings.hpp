// The parameters of trees and forests, read once from a candidate.
#pragma once

#include <foldwise/sdk/data.hpp>
#include <vector>

namespace foldwise::trees {

enum class Family : uint8_t { kSingleTree, kRandomForest, kExtraTrees };
enum class Impurity : uint8_t { kGini, kEntropy, kSquared, kPoisson, kAbsolute };

// Stopping and pruning limits. None of them changes which split a node gets, so a tree grown under
// loose limits contains the tree for any tighter ones.
struct Limits {
  static Limits read(sdk::Params params, size_t rows);
  // Loosens these limits so that their tree contains the tree for `other`.
  void widen_to_include(const Limits& other);
  bool operator==(const Limits&) const = default;

  [[nodiscard]] bool may_split(size_t depth, size_t rows) const {
    return depth < max_depth && rows >= min_samples_split;
  }
  [[nodiscard]] bool accepts_decrease(double decrease) const {
    return decrease + 0x1p-52 >= min_impurity_decrease;
  }

  size_t max_depth;
  size_t min_samples_split;
  double min_impurity_decrease;
  double ccp_alpha;
};

bool uses_random_thresholds(Family family, sdk::Params params);
size_t get_tree_count(Family family, sdk::Params params);

struct Settings {
  Settings(Family family, sdk::Params params, const sdk::Dataset& train);

  Impurity impurity;
  bool random_thresholds;
  size_t max_features;
  bool benefits_from_presort;  // a node sorts a large fraction of the columns
  size_t min_samples_leaf;
  double min_weight_fraction_leaf;
  size_t max_leaf_nodes;  // 0 for no limit

  std::vector<double> weights;             // of rows and classes together; empty when all are 1
  size_t bootstrap_size = 0;               // the size of a bootstrap sample; 0 takes each row once
  std::vector<double> cumulative_weights;  // of the weights, when samples are drawn by weight
  bool balance_each_sample = false;
};

}  // namespace foldwise::trees
