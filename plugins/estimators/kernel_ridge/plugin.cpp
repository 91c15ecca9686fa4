// Kernel ridge regression with a learned metric, as a plugin.
#include "kernel_ridge/model.hpp"

namespace foldwise::kernel_ridge {

constexpr const char* kSharedManifest = R"json({
  "ours": true,
  "params": {
    "alpha": {"type": "float", "range": "[0.0001, inf)", "choices": ["auto"], "default": "auto",
      "doc": "The ridge penalty. \"auto\" chooses it on the rows set aside."},
    "kernel": {"choices": ["laplacian", "matern"], "default": "matern",
      "search": ["laplacian", "matern"],
      "doc": "Of the Euclidean distance d: exp(-d), or the smoother (1 + d) exp(-d)."},
    "bandwidth": {"type": "float", "range": "[0.001, 1000]", "default": 1.0,
      "search": {"distribution": "loguniform", "low": 0.2, "high": 5},
      "doc": "The kernel's length, in root mean square distances between rows."},
    "metric_rounds": {"type": "int", "range": "[0, 100]", "default": 3,
      "doc": "How often the metric is learned anew from the fit's gradients. The round that does best on the rows set aside is kept."},
    "shrinkage": {"type": "float", "range": "[0, 1]", "default": 0.1,
      "search": {"distribution": "uniform", "low": 0, "high": 1},
      "doc": "Pulls the metric towards its diagonal. At 1, or past 256 columns, it only scales each column."},
    "patch_rows": {"type": "int", "range": "[32, 16384]", "default": 3072,
      "doc": "The most rows that are solved together. More are cut into overlapping patches of the space."},
    "validation_fraction": {"type": "float", "range": "(0, 0.5]", "default": 0.2,
      "doc": "The share of rows that choose the penalty and the round, and calibrate the probabilities. The final fit has them too."}}})json";

constexpr const char* kClassifierManifest = R"json({
  "name": "AdaptiveKernelClassifier", "kind": "classifier",
  "abilities": ["weights", "proba", "stores_rows"],
  "doc": "Kernel ridge regression on the class indicators, under a metric that it learns, with calibrated probabilities. Scale the features first."})json";

constexpr const char* kRegressorManifest = R"json({
  "name": "AdaptiveKernelRegressor", "kind": "regressor",
  "abilities": ["weights", "stores_rows"],
  "doc": "Kernel ridge regression under a metric that it learns. Scale the features first."})json";

struct Classifier : KernelRidgeModel {
  static constexpr std::array manifest{kSharedManifest, kClassifierManifest};
  using KernelRidgeModel::KernelRidgeModel;
};

struct Regressor : KernelRidgeModel {
  static constexpr std::array manifest{kSharedManifest, kRegressorManifest};
  using KernelRidgeModel::KernelRidgeModel;
};

}  // namespace foldwise::kernel_ridge

FOLDWISE_PLUGIN("kernel_ridge", FOLDWISE_VERSION, foldwise::kernel_ridge::Classifier,
                foldwise::kernel_ridge::Regressor)
