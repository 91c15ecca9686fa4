// Each class's means and variances, and the likelihoods that they give.
#include "naive_bayes/gaussian.hpp"

#include "columns/statistics.hpp"
#include "naive_bayes/classifier.hpp"

namespace foldwise::naive_bayes {
namespace {

// Any squared feature value divided by this is still finite.
constexpr double kMinVariance = 1e-200;

}  // namespace

Gaussian::Counts::Counts(const sdk::Dataset& train, const sdk::Context& context)
    : classes(compute_checked_class_totals(train)),
      means(train.x.cols() * classes.size()),
      variances(means.size()) {
  const size_t cols = train.x.cols();
  const size_t count = classes.size();
  const auto class_means = [&](std::vector<double>& by_class, const auto& term) {
    std::vector<double> sums = columns::sum_by_class(train, context, term);
    for (size_t j = 0; j < cols; ++j) {
      for (size_t k = 0; k < count; ++k) {
        by_class[k * cols + j] = classes[k] > 0 ? sums[j * count + k] / classes[k] : 0;
      }
    }
  };
  class_means(means, [&](size_t i, size_t, double value) { return train.weight(i) * value; });
  class_means(variances, [&](size_t i, size_t j, double value) {
    const double deviation = value - means[static_cast<int32_t>(train.y[i]) * cols + j];
    return train.weight(i) * deviation * deviation;
  });
  // Without weights, the classes' moments pool into the column's.
  std::vector<columns::Moments> columns(cols);
  if (!train.weights.empty()) columns = columns::column_moments(train.x, context);
  for (size_t k = 0; k < count && train.weights.empty(); ++k) {
    for (size_t j = 0; j < cols; ++j)
      columns[j] += {classes[k], means[k * cols + j], variances[k * cols + j]};
  }
  for (const auto& column : columns) {
    if (!column.constant()) largest_variance = std::max(largest_variance, column.variance);
  }
}

Gaussian Gaussian::from_counts(sdk::Params params, const Counts& counts,
                               const sdk::Context& /*context*/) {
  Gaussian model;
  model.priors_ = resolve_priors(params, "priors", counts.classes);
  if (std::abs(std::reduce(model.priors_.begin(), model.priors_.end()) - 1) > 1e-5) {
    throw sdk::Failure("priors must sum to 1");
  }
  model.means_ = counts.means;
  model.variances_ = counts.variances;
  // If no column varies, any variance reproduces the priors; with a tiny one they would be lost to
  // rounding.
  const double epsilon =
      counts.largest_variance > 0 ? params["var_smoothing"].number() * counts.largest_variance : 1;
  for (double& variance : model.variances_) variance += epsilon;
  model.precompute_likelihood_terms();
  return model;
}

void Gaussian::precompute_likelihood_terms() {
  precisions_.reserve(variances_.size());
  const size_t cols = means_.size() / priors_.size();
  for (size_t k = 0; k < priors_.size(); ++k) {
    double offset = priors_[k] > 0 ? std::log(priors_[k]) : std::numeric_limits<double>::lowest();
    for (const double stored : std::span(variances_).subspan(k * cols, cols)) {
      const double variance = std::max(stored, kMinVariance);
      offset -= 0.5 * std::log(variance);
      precisions_.push_back(0.5 / variance);
    }
    offsets_.push_back(offset);
  }
}

void Gaussian::restore(const sdk::Shape& shape) {
  sdk::require_state(!priors_.empty() && priors_.size() == shape.class_count() &&
                     means_.size() == shape.cols() * priors_.size() &&
                     variances_.size() == means_.size());
  for (const auto* values : {&priors_, &means_, &variances_}) sdk::require_finite_state(*values);
  precompute_likelihood_terms();
}

void Gaussian::predict(const sdk::Matrix& x, const sdk::Predictions& out,
                       const sdk::Context& context) const {
  const size_t classes = priors_.size();
  // A block's sums for all classes stay in the cache.
  context.parallel_blocks(x.rows(), std::clamp<size_t>(4096 / classes, 128, 1024),
                          [&](size_t begin, size_t end) {
                            context.check_stop();
                            const size_t rows = end - begin;
                            std::vector<double> distances(classes * rows);
                            for (size_t j = 0; j < x.cols(); ++j) {
                              const double* values = x.column(j).data() + begin;
                              for (size_t k = 0; k < classes; ++k) {
                                const double mean = means_[k * x.cols() + j];
                                const double precision = precisions_[k * x.cols() + j];
                                double* sums = &distances[k * rows];
                                for (size_t i = 0; i < rows; ++i)
                                  sums[i] += precision * (values[i] - mean) * (values[i] - mean);
                              }
                            }
                            std::vector<double> logits(classes);
                            for (size_t i = 0; i < rows; ++i) {
                              for (size_t k = 0; k < classes; ++k)
                                logits[k] = offsets_[k] - distances[k * rows + i];
                              out.set_logits(begin + i, logits);
                            }
                          });
}

void Gaussian::attributes(const sdk::Attributes& out) const {
  out.add("class_prior", priors_);
  out.add("theta", means_, priors_.size());
  out.add("var", variances_, priors_.size());
}

}  // namespace foldwise::naive_bayes
