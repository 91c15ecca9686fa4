// The manifests of the boosting estimators.
#pragma once

namespace foldwise::boosting {

inline constexpr const char* kBoostingManifest = R"json({
  "agreement": "at convergence",
  "differences": [
    "Gradients are rounded to 20 bits or more, so predictions agree to about five digits until a tie or near tie between two splits falls the other way. With sampling or a validation split they agree in distribution.",
    "Bins come from all of a fold's training rows, including those set aside for early stopping, and do not depend on class_weight.",
    "A categorical column may have more than max_bins categories: the rarest share a bin, with those first met at prediction.",
    "String columns count as categorical under \"from_dtype\", and sparse input is accepted.",
    "max_features is a share of the columns that have at least min_samples_leaf rows outside their fullest bin."
  ],
  "params": {
    "learning_rate": {"type": "float", "range": "(0, inf)", "default": 0.1,
      "search": {"distribution": "loguniform", "low": 0.02, "high": 0.3},
      "doc": "The factor that shrinks each tree's values."},
    "max_iter": {"type": "int", "range": "[1, 1000000]", "default": 100, "role": "prefix",
      "search": {"distribution": "int", "low": 30, "high": 600, "log": true},
      "doc": "The most iterations. Each adds a tree, or one per class if there are more than two."},
    "max_leaf_nodes": {"type": ["int", "null"], "range": "[2, inf)", "default": 31,
      "search": {"distribution": "int", "low": 4, "high": 128, "log": true},
      "doc": "The most leaves in a tree."},
    "max_depth": {"type": ["int", "null"], "range": "[1, inf)", "default": null,
      "doc": "The most splits between the root and a leaf."},
    "min_samples_leaf": {"type": "int", "range": "[1, inf)", "default": 20,
      "search": {"distribution": "int", "low": 2, "high": 100, "log": true},
      "doc": "The fewest rows in a leaf."},
    "l2_regularization": {"type": "float", "range": "[0, inf)", "default": 0.0,
      "search": [0.0, 0.1, 1.0, 10.0], "doc": "The penalty on the square of a leaf's value."},
    "max_features": {"type": "float", "range": "(0, 1]", "default": 1.0,
      "search": {"distribution": "uniform", "low": 0.2, "high": 1.0},
      "doc": "The share of the columns that each split chooses from."},
    "max_bins": {"type": "int", "range": "[2, 255]", "default": 255, "role": "prepare",
      "doc": "The most bins for a column, not counting the one for missing cells."},
    "categorical_features": {"type": ["null", "list"], "choices": ["from_dtype"],
      "items": {"type": ["bool", "int", "string"], "range": "[0, inf)"},
      "default": "from_dtype", "role": "prepare",
      "doc": "The categorical columns: names, positions or one flag each. \"from_dtype\" takes those that hold strings."},
    "monotonic_cst": {"type": ["null", "list", "object"],
      "items": {"type": "int", "range": "[-1, 1]"}, "default": null,
      "doc": "For each column, or by name: 1 if predictions may only rise with it, -1 if they may only fall, else 0."},
    "interaction_cst": {"type": ["null", "list"], "choices": ["pairwise", "no_interactions"],
      "default": null, "implemented": false, "doc": "The sets of columns that may meet in a branch."},
    "early_stopping": {"type": "bool", "choices": ["auto"], "default": "auto",
      "doc": "Whether to stop when the validation loss stalls. \"auto\" does above 10,000 rows."},
    "scoring": {"type": ["null", "string"], "default": "loss", "implemented": false,
      "doc": "What early stopping watches."},
    "validation_fraction": {"type": ["float", "int", "null"], "range": "(0, 1)",
      "int_range": "[1, inf)", "default": 0.1, "when": {"early_stopping": [true, "auto"]},
      "doc": "The share or number of rows set aside for early stopping. With null it watches the training loss."},
    "n_iter_no_change": {"type": "int", "range": "[1, inf)", "default": 10,
      "when": {"early_stopping": [true, "auto"]},
      "doc": "The iterations without improvement that stop the fit."},
    "tol": {"type": "float", "range": "[0, inf)", "default": 1e-7,
      "when": {"early_stopping": [true, "auto"]},
      "doc": "The least fall in the loss that counts as an improvement."},
    "keep_best_iteration": {"type": "bool", "default": false, "ours": true,
      "when": {"early_stopping": [true, "auto"]},
      "doc": "Whether early stopping drops the trees that came after the lowest loss."},
    "subsample": {"type": "float", "range": "(0, 1]", "default": 1.0, "ours": true,
      "doc": "The chance that a row takes part in a tree."},
    "colsample_bytree": {"type": "float", "range": "(0, 1]", "default": 1.0, "ours": true,
      "doc": "The share of the columns that each tree may use. max_features samples from these."},
    "extra_trees": {"type": "bool", "default": false, "ours": true,
      "doc": "Whether a split tries one random threshold for each column instead of all."},
    "min_child_weight": {"type": "float", "range": "[0, inf)", "default": 0.001, "ours": true,
      "doc": "The least sum of hessians in a leaf."},
    "path_smooth": {"type": "float", "range": "[0, inf)", "default": 0.0, "ours": true,
      "doc": "Pulls each node's value towards its parent's, with the weight of this many rows."},
    "cat_smooth": {"type": "float", "range": "[0, inf)", "default": 10.0, "ours": true,
      "doc": "The rows that a category needs to be split off, and the smoothing of the order of categories."},
    "random_state": {"type": ["null", "int"], "range": "[0, inf)", "default": null,
      "doc": "Seeds the sampling and the validation split."},
    "warm_start": {"type": "bool", "default": false, "role": "inert",
      "doc": "Has no effect: one fit already serves every max_iter."},
    "verbose": {"type": ["int", "bool"], "default": 0, "role": "inert", "doc": "Has no effect."}
  },
  "starts": [
    {"learning_rate": 0.05, "max_iter": 300, "max_leaf_nodes": 16, "max_features": 0.5},
    {"learning_rate": 0.04, "max_iter": 400, "max_leaf_nodes": 64, "min_samples_leaf": 5,
     "l2_regularization": 1.0, "max_features": 0.4}
  ]})json";

inline constexpr const char* kBoostingClassifierManifest = R"json({
  "name": "HistGradientBoostingClassifier", "kind": "classifier",
  "doc": "Gradient-boosted trees on binned columns. It takes missing cells and categories as they are.",
  "abilities": ["sparse", "missing", "strings", "weights", "proba", "decision", "stores_levels"],
  "params": {"loss": {"choices": ["log_loss"], "default": "log_loss", "doc": "The loss to minimise."}}
  })json";

inline constexpr const char* kBoostingRegressorManifest = R"json({
  "name": "HistGradientBoostingRegressor", "kind": "regressor",
  "doc": "Gradient-boosted trees on binned columns. It takes missing cells and categories as they are.",
  "abilities": ["sparse", "missing", "strings", "weights", "stores_levels"],
  "params": {
    "loss": {"choices": ["squared_error", "absolute_error", "quantile", "poisson", "gamma"],
      "default": "squared_error", "doc": "The loss to minimise."},
    "quantile": {"type": ["null", "float"], "range": "(0, 1)", "default": null,
      "when": {"loss": ["quantile"]}, "doc": "The quantile to predict."}}})json";

}  // namespace foldwise::boosting
