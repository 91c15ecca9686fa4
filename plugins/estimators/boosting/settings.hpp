// The boosting parameters, read once from a candidate.
#pragma once

#include <foldwise/sdk/data.hpp>
#include <vector>

namespace foldwise::boosting {

struct Settings {
  Settings(sdk::Params params, const sdk::Dataset& train);

  double learning_rate;
  size_t max_iter;
  size_t max_leaf_nodes;
  size_t max_depth;
  size_t min_samples_leaf;
  double l2_regularization;
  double max_features;
  double subsample;
  double colsample_bytree;
  double min_child_weight;
  double path_smooth;
  double cat_smooth;
  bool extra_trees;
  std::vector<int8_t> monotonic;  // by column; empty without constraints

  bool early_stopping;
  double validation_fraction;  // 0 stops on the training loss
  size_t n_iter_no_change;
  double tol;
  bool keep_best_iteration;
};

// Which columns the categorical_features parameter names.
std::vector<bool> find_categorical_columns(sdk::Value setting, const sdk::Matrix& x);

}  // namespace foldwise::boosting
