// The manifests of SVC and SVR.
#pragma once

namespace foldwise::svm {

inline constexpr const char* kMachineManifest = R"json({
  "agreement": "at convergence",
  "params": {
    "C": {"type": "float", "range": "(0, inf]", "default": 1.0, "role": "path",
      "search": {"distribution": "loguniform", "low": 0.01, "high": 1000},
      "doc": "The price of an error; lower values give a smoother model."},
    "kernel": {"choices": ["rbf", "linear", "poly", "sigmoid"], "default": "rbf", "role": "prepare",
      "doc": "The measure of similarity between two rows."},
    "degree": {"type": "int", "range": "[0, 1000000]", "default": 3, "when": {"kernel": ["poly"]},
      "doc": "The degree of the polynomial kernel."},
    "gamma": {"type": "float", "range": "[0, inf)", "choices": ["scale", "auto"],
      "default": "scale", "when": {"kernel": ["rbf", "poly", "sigmoid"]},
      "search": {"distribution": "loguniform", "low": 0.0001, "high": 10},
      "doc": "The kernel's scale: \"auto\" is 1 / columns, and \"scale\" also divides by the variance of the cells."},
    "coef0": {"type": "float", "default": 0.0, "when": {"kernel": ["poly", "sigmoid"]},
      "doc": "The constant inside the polynomial and sigmoid kernels."},
    "tol": {"type": "float", "range": "(0, inf)", "default": 0.001,
      "doc": "The largest violation of the optimality conditions that ends a fit."},
    "max_iter": {"type": ["null", "int"], "range": "[-1, inf)", "default": null,
      "doc": "The most solver steps: -1 is no limit, and null is ten million or 100 per row, whichever is more."},
    "shrinking": {"type": "bool", "default": true, "role": "inert",
      "doc": "Has no effect: the solver always shrinks."},
    "cache_size": {"type": "float", "range": "(0, inf)", "default": 200, "role": "inert",
      "doc": "Has no effect: the memory budget bounds the kernel cache."},
    "verbose": {"type": ["bool", "int"], "default": false, "role": "inert", "doc": "Has no effect."}
  },
  "differences": [
    "By default a fit has a limit on its steps, and warns if it reaches it; max_iter=-1 lifts the limit.",
    "The solver takes other steps than LIBSVM, so a fit that max_iter cuts short ends elsewhere.",
    "The sigmoid kernel, and the polynomial one with a negative coef0, can have several local optima, and the solver may reach another.",
    "Kernel values keep their precision under a tiny gamma and far from the origin, where scikit-learn's round off.",
    "RBF distances are summed in single precision about the middle of each column, unless gamma is large enough to magnify that rounding.",
    "There are no precomputed or callable kernels."
  ]})json";

inline constexpr const char* kSvcManifest = R"json({
  "name": "SVC", "kind": "classifier",
  "doc": "A support vector classifier, one against one for more than two classes. For probabilities, wrap it in CalibratedClassifierCV.",
  "abilities": ["sparse", "weights", "decision", "stores_rows"],
  "starts": [{"C": 1.0}, {"C": 10.0}],
  "params": {
    "probability": {"type": "bool", "default": false,
      "implemented": false, "doc": "For probabilities, wrap the SVC in CalibratedClassifierCV."},
    "decision_function_shape": {"choices": ["ovr", "ovo"], "default": "ovr", "implemented": false,
      "doc": "Decision values come one per class."},
    "break_ties": {"type": "bool", "default": false, "role": "readout",
      "doc": "Whether classes with equal votes are told apart by their margins, not by their order."},
    "random_state": {"type": ["null", "int"], "default": null, "role": "inert",
      "doc": "Has no effect: the fit draws no random numbers."}
  }})json";

inline constexpr const char* kSvrManifest = R"json({
  "name": "SVR", "kind": "regressor",
  "doc": "Support vector regression, which ignores errors up to epsilon.",
  "abilities": ["sparse", "weights", "stores_rows"],
  "starts": [{"C": 1.0}, {"C": 10.0}],
  "params": {
    "epsilon": {"type": "float", "range": "[0, inf)", "default": 0.1, "role": "path",
      "search": {"distribution": "loguniform", "low": 0.01, "high": 1},
      "doc": "The largest error that costs nothing, in the target's units."}
  }})json";

}  // namespace foldwise::svm
