// The priors on the hyperparameters, and the marginal likelihood with its gradient.
#include "bayes/gp/likelihood.hpp"

#include <Eigen/Cholesky>
#include <array>

#include "bayes/gp/projected_bfgs.hpp"
#include "bayes/gp/warp.hpp"

namespace foldwise::bayes::gp {
namespace {

// A normal prior on a logarithm, cut off at two bounds.
struct Prior {
  double mean;
  double deviation;
  double low;
  double high;
};

// In the order of Hyperparameter. Targets have unit variance.
constexpr std::array<Prior, kFirstLengthScale> kPriors{{
    {0, 1, -9, 5},
    {-2, 3, -12, 6},
    {-1, 3, -12, 6},
    {-9, 3, -18, 0},
    {0.5, 1, -4, 7},
}};
// The variances of the two parts of a log length scale: its own, and that common to all.
constexpr double kPerDimensionVariance = 0.4;
constexpr double kCommonVariance = 0.3;
constexpr double kMinLogLength = -4.5;
constexpr double kMaxLogLength = 4.5;

// Distances grow with the root of the number of dimensions, and so must length scales.
double get_default_log_length(const sdk::Space& space, size_t dimension) {
  if (space[dimension].ordered == 0) return std::log(1.5);
  return std::log(0.22 * std::sqrt(static_cast<double>(space.size())));
}

// The common part is integrated out. It makes length scales move together while trials are few.
double add_log_prior(const sdk::Space& space, const VectorXd& hyperparameters, VectorXd& gradient) {
  const VectorXd offsets = hyperparameters - get_default_hyperparameters(space);
  const auto count = static_cast<Index>(space.size());
  const double common = offsets.tail(count).sum() /
                        (static_cast<double>(count) + kPerDimensionVariance / kCommonVariance);
  double log_prior = 0;
  for (Index i = 0; i < offsets.size(); ++i) {
    const double scaled_offset = i < kFirstLengthScale
                                     ? offsets[i] / (kPriors[i].deviation * kPriors[i].deviation)
                                     : (offsets[i] - common) / kPerDimensionVariance;
    gradient[i] -= scaled_offset;
    log_prior -= scaled_offset * offsets[i] / 2;
  }
  return log_prior;
}

}  // namespace

VectorXd get_default_hyperparameters(const sdk::Space& space) {
  VectorXd defaults(kFirstLengthScale + space.size());
  for (Index i = 0; i < defaults.size(); ++i) {
    defaults[i] = i < kFirstLengthScale ? kPriors[i].mean
                                        : get_default_log_length(space, i - kFirstLengthScale);
  }
  return defaults;
}

// With covariance K and weights a = inv(K) targets, the derivative with respect to any parameter of
// K is half the sum of (a a' - inv(K)) times that of K. Only lower triangles are formed.
double compute_log_posterior(const sdk::Space& space, const Rows& rows, const ArrayXd& gaps,
                             const VectorXd& hyperparameters, VectorXd& gradient) {
  const Index count = rows.rows();
  const Kernel kernel(space, hyperparameters);
  const Warp warp(gaps, hyperparameters[kWarpOffset]);

  std::vector<Matern> terms;
  terms.reserve(count);
  MatrixXd trends(count, kernel.trend(rows.row(0)).size());
  MatrixXd covariance = MatrixXd::Zero(count, count);
  for (Index j = 0; j < count; ++j) {
    const VectorXd x = rows.row(j);
    terms.push_back(kernel.matern(rows.bottomRows(count - j), x));
    trends.row(j) = kernel.trend(x);
    covariance.col(j).tail(count - j) = terms[j].value;
    covariance(j, j) += kernel.noise();
  }
  covariance.selfadjointView<Eigen::Lower>().rankUpdate(trends);
  const Eigen::LLT<Eigen::Ref<MatrixXd>> factor(covariance);
  if (factor.info() != Eigen::Success) return kFailed;

  // inv(L) is triangular too, so each panel of it takes only the corner of L below it, and adds to
  // only a corner of inv(K).
  constexpr Index kPanel = 24;
  MatrixXd inverse_factor = MatrixXd::Identity(count, count);
  MatrixXd inverse = MatrixXd::Zero(count, count);
  for (Index first = 0; first < count; first += kPanel) {
    const Index remaining = count - first;
    const Index width = std::min(kPanel, remaining);
    covariance.block(first, first, remaining, remaining)
        .triangularView<Eigen::Lower>()
        .solveInPlace(inverse_factor.block(first, first, remaining, width));
    const MatrixXd panel = inverse_factor.block(first, 0, width, first + width).transpose();
    inverse.block(0, 0, first + width, first + width)
        .selfadjointView<Eigen::Lower>()
        .rankUpdate(panel);
  }
  const VectorXd whitened = inverse_factor * warp.targets;
  const VectorXd weights = inverse_factor.transpose() * whitened;

  gradient.setZero(hyperparameters.size());
  VectorXd lengths = VectorXd::Zero(rows.cols());
  double log_determinant = 0;
  for (Index j = 0; j < count; ++j) {
    ArrayXd covariance_gradient =
        weights[j] * weights.tail(count - j) - inverse.col(j).tail(count - j);
    covariance_gradient[0] /= 2;
    gradient[kNoise] += covariance_gradient[0] * kernel.noise();
    gradient[kAmplitude] += (covariance_gradient * terms[j].value).sum();
    covariance_gradient *= terms[j].slope;
    kernel.accumulate_distance_terms(rows.bottomRows(count - j), rows.row(j), covariance_gradient,
                                     lengths);
    log_determinant += 2 * std::log(covariance(j, j));
  }
  gradient.tail(rows.cols()) = lengths;
  const VectorXd coefficients = trends.transpose() * weights;
  covariance.block(0, 0, count, count)
      .triangularView<Eigen::Lower>()
      .solveInPlace(trends.block(0, 0, count, trends.cols()));
  for (Index column = Kernel::kSharedCurvatureColumn; column < trends.cols(); ++column) {
    gradient[column == Kernel::kSharedCurvatureColumn ? kSharedCurvature : kTrendVariance] +=
        (coefficients[column] * coefficients[column] - trends.col(column).squaredNorm()) / 2;
  }
  gradient[kWarpOffset] = warp.log_jacobian_derivative - weights.dot(warp.targets_derivative);

  return warp.log_jacobian - (whitened.dot(whitened) + log_determinant) / 2 +
         add_log_prior(space, hyperparameters, gradient);
}

VectorXd fit_hyperparameters(const sdk::Space& space, const Rows& rows, const ArrayXd& gaps,
                             const VectorXd& start) {
  VectorXd low = VectorXd::Constant(start.size(), kMinLogLength);
  VectorXd high = VectorXd::Constant(start.size(), kMaxLogLength);
  for (Index i = 0; i < kFirstLengthScale; ++i) {
    low[i] = kPriors[i].low;
    high[i] = kPriors[i].high;
  }
  const Objective log_posterior = [&](const VectorXd& hyperparameters, VectorXd& gradient) {
    return compute_log_posterior(space, rows, gaps, hyperparameters, gradient);
  };
  // `start` was fitted to earlier trials, and may be poor or singular for these.
  VectorXd unused;
  const VectorXd defaults = get_default_hyperparameters(space);
  const bool use_warm_start = log_posterior(start, unused) > log_posterior(defaults, unused);
  return maximise_in_box(log_posterior, use_warm_start ? start : defaults, low, high,
                         {.evaluations = 15, .first_step = 0.3, .min_improvement = 0.01});
}

}  // namespace foldwise::bayes::gp
