// Counts features by class and smooths the counts into log-probabilities.
#include "naive_bayes/multinomial.hpp"

#include "columns/statistics.hpp"
#include "naive_bayes/classifier.hpp"

namespace foldwise::naive_bayes {

Multinomial::Counts::Counts(const sdk::Dataset& train, const sdk::Context& context)
    : classes(compute_checked_class_totals(train)),
      features(columns::compute_class_feature_counts(train, "MultinomialNB", context)) {}

Multinomial Multinomial::from_counts(sdk::Params params, const Counts& counts,
                                     const sdk::Context& context) {
  const size_t classes = counts.classes.size();
  const size_t cols = counts.features.size() / classes;
  const sdk::Value alpha = params["alpha"];
  if (alpha.is_list() && alpha.size() != cols) {
    throw sdk::Failure("alpha has " + std::to_string(alpha.size()) + " items, but there are " +
                       std::to_string(cols) + " features");
  }
  const double min_alpha = params["force_alpha"].flag() ? 0 : 1e-10;

  Multinomial model;
  auto& [coef, intercept] = model.log_probabilities_;
  const auto get_alpha = [&](size_t j) {
    return std::max((alpha.is_list() ? alpha.item(j) : alpha).number(), min_alpha);
  };
  std::vector<double> log_sums(classes);
  for (size_t j = 0; j < cols; ++j) {
    const double smoothing = get_alpha(j);
    for (size_t k = 0; k < classes; ++k)
      log_sums[k] += counts.features[j * classes + k] + smoothing;
  }
  for (double& sum : log_sums) sum = sum > 0 ? std::log(sum) : 0;
  coef.resize(counts.features.size());
  runtime::parallel_for_each(context, cols, 4 * coef.size(), [&, logs = coef.data()](size_t j) {
    // Most words are in few classes.
    const double smoothing = get_alpha(j);
    const double log_zero_count = compute_finite_log(smoothing);
    for (size_t k = 0; k < classes; ++k) {
      const double count = counts.features[j * classes + k];
      logs[j * classes + k] =
          (count == 0 ? log_zero_count : compute_finite_log(count + smoothing)) - log_sums[k];
    }
  });
  intercept =
      resolve_priors(params, "class_prior",
                     params["fit_prior"].flag() ? counts.classes : std::vector(classes, 1.0));
  for (double& prior : intercept) prior = compute_finite_log(prior);
  return model;
}

void Multinomial::predict(const sdk::Matrix& x, const sdk::Predictions& out,
                          const sdk::Context& context) const {
  log_probabilities_.for_each_row(
      x, context, [&](size_t row, std::span<double> logits) { out.set_logits(row, logits); });
}

}  // namespace foldwise::naive_bayes
