// Naive Bayes for counts, such as a text's words.
#pragma once

#include "linalg/affine.hpp"

namespace foldwise::naive_bayes {

class Multinomial {
 public:
  static constexpr const char* manifest = R"json({
    "name": "MultinomialNB", "kind": "classifier",
    "doc": "Naive Bayes for counts or other non-negative features, such as a text's words.",
    "agreement": "exactly", "abilities": ["sparse", "weights", "proba"],
    "differences": ["With `alpha` 0, a feature that a class never had makes that class very unlikely rather than giving NaN."],
    "starts": [{"alpha": 0.1}],
    "params": {
      "alpha": {"type": ["float", "list"], "range": "[0, inf)",
        "items": {"type": "float", "range": "[0, inf)"}, "default": 1.0, "role": "readout",
        "search": {"distribution": "loguniform", "low": 0.001, "high": 10},
        "doc": "What is added to every count: one number, or one per feature."},
      "force_alpha": {"type": "bool", "default": true, "role": "readout",
        "doc": "If false, alpha is at least 1e-10."},
      "fit_prior": {"type": "bool", "default": true, "role": "readout",
        "doc": "Whether the priors are the classes' shares, rather than equal."},
      "class_prior": {"type": ["null", "list"], "items": {"type": "float", "range": "[0, inf)"},
        "default": null, "role": "readout", "doc": "A prior per class, in the labels' order."}}})json";

  struct Counts {
    Counts(const sdk::Dataset& train, const sdk::Context& context);

    std::vector<double> classes;
    std::vector<double> features;  // feature by feature, one sum per class
  };

  static Multinomial from_counts(sdk::Params params, const Counts& counts,
                                 const sdk::Context& context);
  void predict(const sdk::Matrix& x, const sdk::Predictions& out,
               const sdk::Context& context) const;

  template <class Archive>
  void state(Archive& archive) {
    archive(log_probabilities_);
  }
  void restore(const sdk::Shape& shape) const {
    log_probabilities_.check(shape.cols(), shape.class_count());
  }
  void attributes(const sdk::Attributes& out) const {
    log_probabilities_.list(out, "feature_log_prob", "class_log_prior");
  }

 private:
  linalg::Affine log_probabilities_;
};

}  // namespace foldwise::naive_bayes
