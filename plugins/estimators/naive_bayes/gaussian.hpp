// Naive Bayes with a normal distribution for each feature and class.
#pragma once

#include <foldwise/sdk/plugin.hpp>

namespace foldwise::naive_bayes {

class Gaussian {
 public:
  static constexpr const char* manifest = R"json({
    "name": "GaussianNB", "kind": "classifier",
    "doc": "Naive Bayes with a normal distribution for each feature and class.",
    "agreement": "exactly", "abilities": ["weights", "proba"],
    "differences": ["A variance of zero counts as a very small one rather than giving NaN."],
    "starts": [{"var_smoothing": 1e-9}],
    "params": {
      "var_smoothing": {"type": "float", "range": "[0, inf)", "default": 1e-9, "role": "readout",
        "search": {"distribution": "loguniform", "low": 1e-12, "high": 1},
        "doc": "The share of the largest feature variance that is added to every variance."},
      "priors": {"type": ["null", "list"], "items": {"type": "float", "range": "[0, 1]"},
        "default": null, "role": "readout",
        "doc": "A prior per class, in the labels' order, summing to 1."}}})json";

  struct Counts {
    Counts(const sdk::Dataset& train, const sdk::Context& context);

    std::vector<double> classes;
    std::vector<double> means;  // class by class, as are the variances
    std::vector<double> variances;
    double largest_variance = 0;  // over all classes, unweighted
  };

  static Gaussian from_counts(sdk::Params params, const Counts& counts,
                              const sdk::Context& context);
  void predict(const sdk::Matrix& x, const sdk::Predictions& out,
               const sdk::Context& context) const;

  template <class Archive>
  void state(Archive& archive) {
    archive(priors_, means_, variances_);
  }
  void restore(const sdk::Shape& shape);
  void attributes(const sdk::Attributes& out) const;

 private:
  void precompute_likelihood_terms();

  std::vector<double> priors_;
  std::vector<double> means_;
  std::vector<double> variances_;

  // A class's log-likelihood is its offset less the sum of precision * (x - mean)^2.
  std::vector<double> offsets_;
  std::vector<double> precisions_;
};

}  // namespace foldwise::naive_bayes
