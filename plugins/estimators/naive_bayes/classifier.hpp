// What the naive Bayes classifiers share: one pass of sufficient statistics serves every candidate.
#pragma once

#include <cmath>
#include <foldwise/sdk/plugin.hpp>
#include <foldwise/sdk/weights.hpp>
#include <limits>
#include <numeric>

namespace foldwise::naive_bayes {

// The logarithm, finite even at zero, so that impossible events give no NaN.
inline double compute_finite_log(double value) {
  return std::log(std::max(value, std::numeric_limits<double>::min()));
}

// Returns the total weight of each class. Throws if all are zero.
inline std::vector<double> compute_checked_class_totals(const sdk::Dataset& train) {
  std::vector<double> totals = sdk::class_totals(train);
  sdk::require_weight(std::ranges::max(totals));
  return totals;
}

// The priors that the parameter `name` lists, or else each class's fraction of `totals`.
inline std::vector<double> resolve_priors(sdk::Params params, const char* name,
                                          std::vector<double> totals) {
  const sdk::Value specified = params[name];
  if (!specified.is_null() && specified.size() != totals.size()) {
    throw sdk::Failure(std::string(name) + " has " + std::to_string(specified.size()) +
                       " items, but the training rows have " + std::to_string(totals.size()) +
                       " classes");
  }
  const double sum = std::accumulate(totals.begin(), totals.end(), 0.0);
  for (size_t k = 0; k < totals.size(); ++k) {
    totals[k] = specified.is_null() ? totals[k] / sum : specified.item(k).number();
  }
  return totals;
}

// Adds fitting to a `Model`, which has Counts(Dataset, Context) and from_counts(Params, Counts,
// Context).
template <class Model>
struct Classifier : Model {
  static Classifier fit(sdk::Params params, const sdk::Dataset& train,
                        const sdk::Context& context) {
    return {Model::from_counts(params, typename Model::Counts(train, context), context)};
  }

  static void fit_chain(const sdk::Members& members, const sdk::Fold& fold,
                        const sdk::Context& context) {
    const typename Model::Counts counts(fold.train, context);
    context.parallel_for(members.size(), [&](size_t member) {
      context.check_stop();
      members.isolate(member, [&] {
        const Model model = Model::from_counts(members.params(member), counts, context);
        members.deliver(member, fold, [&](const sdk::Matrix& x, const sdk::Predictions& out) {
          model.predict(x, out, context);
        });
      });
    });
  }
};

}  // namespace foldwise::naive_bayes
