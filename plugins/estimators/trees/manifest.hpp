// The manifests of the trees and forests, in fragments that each estimator combines.
#pragma once

namespace foldwise::trees {

inline constexpr const char* kTreeManifest = R"json({
  "agreement": "in distribution",
  "differences": [
    "Splits are exact, so a tree without sampling matches scikit-learn's until two columns tie, which both settle by a random draw.",
    "Values that differ as 32-bit floats can be split, however close; scikit-learn needs a gap of 1e-7.",
    "Sparse input may have missing cells."
  ],
  "params": {
    "max_depth": {"type": ["int", "null"], "range": "[1, inf)", "default": null, "role": "prefix",
      "search": [3, 5, 8, 12, 20, null], "doc": "The most splits between the root and a leaf."},
    "min_samples_split": {"type": ["int", "float"], "range": "(0, 1]", "int_range": "[2, inf)",
      "default": 2, "role": "prefix", "doc": "The number or share of rows that a node needs to be split."},
    "min_samples_leaf": {"type": ["int", "float"], "range": "(0, 1)", "int_range": "[1, inf)",
      "default": 1, "search": [1, 2, 5, 10, 25], "doc": "The least number or share of rows in a leaf."},
    "min_weight_fraction_leaf": {"type": "float", "range": "[0, 0.5]", "default": 0.0,
      "doc": "The least share of the total weight in a leaf."},
    "max_features": {"type": ["int", "float", "null"], "choices": ["sqrt", "log2"],
      "range": "(0, 1]", "int_range": "[1, inf)", "default": null,
      "doc": "The number or share of columns that each split chooses from."},
    "max_leaf_nodes": {"type": ["int", "null"], "range": "[2, inf)", "default": null,
      "doc": "The most leaves. If set, the split that gains most is made first."},
    "min_impurity_decrease": {"type": "float", "range": "[0, inf)", "default": 0.0,
      "role": "prefix", "doc": "The least weighted fall in impurity that a split must bring."},
    "ccp_alpha": {"type": "float", "range": "[0, inf)", "default": 0.0, "role": "readout",
      "doc": "The price of a leaf in cost-complexity pruning."},
    "monotonic_cst": {"type": ["null", "list"], "default": null, "implemented": false,
      "doc": "Monotonic constraints, which the boosting estimators have."},
    "random_state": {"type": ["null", "int"], "range": "[0, inf)", "default": null,
      "doc": "Seeds the draws of rows, columns and thresholds."}}})json";

inline constexpr const char* kClassifierManifest = R"json({
  "kind": "classifier", "abilities": ["sparse", "missing", "weights", "proba"],
  "params": {"criterion": {"choices": ["gini", "entropy", "log_loss"], "default": "gini",
    "doc": "The impurity that splits reduce."}}})json";

inline constexpr const char* kRegressorManifest = R"json({
  "kind": "regressor", "abilities": ["sparse", "missing", "weights"],
  "params": {"criterion": {"choices": ["squared_error", "friedman_mse", "absolute_error", "poisson"],
    "default": "squared_error",
    "doc": "The impurity that splits reduce. \"friedman_mse\" means \"squared_error\"."}}})json";

inline constexpr const char* kSingleTreeManifest = R"json({
  "doc": "A decision tree. One fit serves every max_depth, min_samples_split and ccp_alpha.",
  "params": {"splitter": {"choices": ["best", "random"], "default": "best", "role": "prepare",
    "doc": "Whether a split tries every threshold of a column, or one at random."}},
  "starts": [{"max_depth": 5, "min_samples_leaf": 5}]})json";

inline constexpr const char* kForestManifest = R"json({"params": {
  "n_estimators": {"type": "int", "range": "[1, 1000000]", "default": 100, "role": "prefix",
    "doc": "The number of trees."},
  "max_samples": {"type": ["int", "float", "null"], "range": "(0, inf)", "int_range": "[1, inf)",
    "default": null, "doc": "The size of a bootstrap sample: a number, or a share of the total weight."},
  "oob_score": {"type": "bool", "default": false, "role": "inert",
    "doc": "Has no effect: scores come from the folds."},
  "n_jobs": {"type": ["int", "null"], "default": null, "role": "inert", "doc": "Has no effect."},
  "verbose": {"type": ["int", "bool"], "default": 0, "role": "inert", "doc": "Has no effect."},
  "warm_start": {"type": "bool", "default": false, "role": "inert",
    "doc": "Has no effect: one fit already serves every n_estimators."}}})json";

inline constexpr const char* kForestClassifierManifest = R"json({"params": {
  "max_features": {"default": "sqrt", "search": ["sqrt", 0.25, 0.5, 0.8]},
  "class_weight": {"type": ["null", "object"], "choices": ["balanced", "balanced_subsample"],
    "default": null, "items": {"type": "float", "range": "[0, inf)"},
    "doc": "A weight per label, or weights inverse to the class frequencies in all rows (\"balanced\") or in each tree's sample (\"balanced_subsample\")."}},
  "starts": [{"max_features": 0.5, "min_samples_leaf": 2}]})json";

inline constexpr const char* kForestRegressorManifest = R"json({"params": {
  "max_features": {"default": 1.0, "search": [0.2, 0.35, 0.5, 0.75, 1.0]}},
  "starts": [{"max_features": 0.5, "min_samples_leaf": 2}]})json";

inline constexpr const char* kRandomForestManifest = R"json({
  "doc": "The mean of trees grown on bootstrap samples. One fit serves every n_estimators, max_depth and min_samples_split.",
  "params": {"bootstrap": {"type": "bool", "default": true,
    "doc": "Whether each tree gets its own sample of the rows, drawn by weight."}}})json";

inline constexpr const char* kExtraTreesManifest = R"json({
  "doc": "The mean of trees that split at random thresholds. One fit serves every n_estimators, max_depth and min_samples_split.",
  "params": {"bootstrap": {"type": "bool", "default": false,
    "doc": "Whether each tree gets its own sample of the rows, drawn by weight."}}})json";

}  // namespace foldwise::trees
