#include "kernel_ridge/metric.hpp"

#include <numeric>

namespace foldwise::kernel_ridge {
namespace {

constexpr size_t kSampleRows = 1280;
constexpr size_t kMaxScoredRows = 1000;
constexpr Index kMaxGradientRows = 640;
constexpr Index kMaxGradients = 4096;  // over all outputs
constexpr double kInitialAlpha = 0.064;
constexpr double kAlphaStep = 4;
constexpr double kMaxAlpha = 20;
// A smaller alpha is lost to single-precision rounding.
constexpr double kMinAlpha = 9e-4;

// One iteration of metric learning: a sample of training rows, then validation rows, under one
// metric.
class MetricIteration {
 public:
  // Scales the metric to the bandwidth.
  MetricIteration(const TrainingSet& all, std::span<const int32_t> rows, size_t train_count,
                  Metric& metric, const Settings& settings, const sdk::Context& context)
      : sample_{FloatMatrix(all.points.rows(), rows.size()),
                FloatMatrix(all.targets.rows(), rows.size())},
        train_rows_(train_count),
        kernel_type_(settings.kernel_type),
        context_(context) {
    std::iota(train_rows_.begin(), train_rows_.end(), 0);
    for (Index k = 0; k < std::ssize(rows); ++k) {
      sample_.points.col(k) = metric.apply(all.points.col(rows[k]));
      sample_.targets.col(k) = all.targets.col(rows[k]);
      sample_.weights.push_back(all.weights[rows[k]]);
    }
    const Eigen::VectorXf mean = sample_.points.rowwise().mean();
    const double squares = (sample_.points.colwise() - mean).squaredNorm();
    const double rms_distance = std::sqrt(2 * squares / static_cast<double>(rows.size()));
    const auto scale =
        static_cast<float>(rms_distance > 1e-12 ? 1 / (settings.bandwidth * rms_distance) : 1);
    sample_.points *= scale;
    for (float& element : metric.factor) element *= scale;
  }

  // Fits with this penalty, and keeps the fit if it scores better than those before.
  bool try_alpha(double alpha) {
    KernelExpansion fit =
        Ridge(sample_, train_rows_, kernel_type_, alpha, context_).solve(train_rows_.size());
    std::vector<float> scratch;
    Eigen::VectorXf outputs(sample_.targets.rows());
    double error = 0;
    for (Index k = std::ssize(train_rows_); k < sample_.points.cols(); ++k) {
      fit.evaluate(kernel_type_, sample_.points.col(k).data(), scratch, outputs);
      error += sample_.weights[k] * (outputs - sample_.targets.col(k)).squaredNorm();
    }
    if (alpha_ > 0 && !(error < error_)) return false;
    fit_ = std::move(fit);
    error_ = error;
    alpha_ = alpha;
    return true;
  }

  // Multiplies or divides alpha by kAlphaStep for as long as the validation error decreases.
  void choose_alpha() {
    const double start = alpha_;
    while (alpha_ * kAlphaStep < kMaxAlpha && try_alpha(alpha_ * kAlphaStep)) continue;
    if (alpha_ != start) return;
    while (alpha_ / kAlphaStep > kMinAlpha && try_alpha(alpha_ / kAlphaStep)) continue;
  }

  [[nodiscard]] double alpha() const { return alpha_; }
  [[nodiscard]] double error() const { return error_; }

  // The fit's gradients in the metric's coordinates, one in each column. A row's own kernel, which
  // has a cusp there, is left out.
  [[nodiscard]] FloatMatrix compute_gradients() const {
    const Index count = std::ssize(train_rows_);
    const Index outputs = sample_.targets.rows();
    const Index rows = std::min({count, kMaxGradientRows, 1 + kMaxGradients / outputs});
    FloatMatrix slopes(fit_.centres.padded_count(), rows);
    for (Index k = 0; k < rows; ++k) {
      fit_.centres.evaluate_kernel(kernel_type_ == KernelType::kLaplacian
                                       ? KernelType::kLaplacianGradient
                                       : KernelType::kMatern32Gradient,
                                   sample_.points.col(k).data(), slopes.col(k).data());
    }
    const auto coefficients = FloatMatrix::Map(fit_.coefficients.data(), count, outputs);
    FloatMatrix all(sample_.points.rows(), rows * outputs);
    context_.parallel_for(outputs, [&](size_t index) {
      context_.check_stop();
      const auto output = static_cast<Index>(index);
      const FloatMatrix weighted_slopes =
          coefficients.col(output).asDiagonal() * slopes.topRows(count);
      auto output_gradients = all.middleCols(output * rows, rows);
      output_gradients.noalias() = sample_.points.leftCols(count) * weighted_slopes;
      for (Index k = 0; k < rows; ++k)
        output_gradients.col(k) -= weighted_slopes.col(k).sum() * sample_.points.col(k);
    });
    context_.add_work(static_cast<double>(all.size() * count) / 20);
    return all;
  }

 private:
  TrainingSet sample_;
  std::vector<int32_t> train_rows_;
  KernelType kernel_type_;
  const sdk::Context& context_;
  KernelExpansion fit_;
  double alpha_ = 0;
  double error_ = 0;
};

// Replaces the metric by a factor of the gradients' outer product. False if the fit is flat.
bool update_metric(FloatMatrix gradients, double shrinkage, Metric& metric,
                   const sdk::Context& context) {
  const Index width = gradients.rows();
  const bool is_full_matrix = std::ssize(metric.factor) > width;
  if (is_full_matrix) {
    gradients = FloatMatrix::Map(metric.factor.data(), width, width).transpose() * gradients;
  } else {
    gradients.array().colwise() *= Eigen::ArrayXf::Map(metric.factor.data(), width);
  }
  const float largest = gradients.cwiseAbs().maxCoeff();
  if (!(largest > 1e-20F) || !gradients.allFinite()) return false;
  gradients /= largest;
  const Eigen::VectorXf diagonal = gradients.rowwise().squaredNorm().array() + 1e-12F;
  if (shrinkage == 1 || static_cast<size_t>(width) > Metric::kMaxFullMatrixColumns) {
    metric.factor.resize(width);
    for (Index j = 0; j < width; ++j) metric.factor[j] = std::sqrt(diagonal[j]);
    return true;
  }
  FloatMatrix outer = gradients * gradients.transpose();
  outer *= static_cast<float>(1 - std::max(shrinkage, 1e-4));
  outer.diagonal() = diagonal;
  if (!factor_in_place(outer, context)) return false;
  metric.factor.resize(width * width);
  FloatMatrix::Map(metric.factor.data(), width, width) =
      outer.triangularView<Eigen::Lower>().transpose();
  return true;
}

}  // namespace

Eigen::VectorXf Metric::apply(const Eigen::Ref<const Eigen::VectorXf>& point) const {
  const Index width = point.size();
  if (std::ssize(factor) > width) return FloatMatrix::Map(factor.data(), width, width) * point;
  return Eigen::VectorXf::Map(factor.data(), width).cwiseProduct(point);
}

LearnedMetric learn_metric(const TrainingSet& training_set, sdk::Split rows,
                           const Settings& settings, const sdk::Context& context) {
  const size_t train_count = std::min(rows.train.size(), kSampleRows);
  std::vector<int32_t> sample(train_count);
  sample.insert(sample.end(), rows.test.begin(),
                rows.test.begin() + std::min<Index>(std::ssize(rows.test), kMaxScoredRows));
  LearnedMetric current{{std::vector<float>(training_set.points.rows(), 1)},
                        settings.alpha > 0 ? settings.alpha : kInitialAlpha};
  LearnedMetric best;
  double min_error = 0;
  for (size_t round_index = 0;; ++round_index) {
    // Fresh rows each round keep the metric from overfitting one sample.
    for (size_t k = 0; k < train_count; ++k)
      sample[k] = rows.train[(round_index * train_count + k) % rows.train.size()];
    MetricIteration iteration(training_set, sample, train_count, current.metric, settings, context);
    iteration.try_alpha(current.alpha);
    if (settings.alpha == 0 && round_index < 2) iteration.choose_alpha();
    current.alpha = iteration.alpha();
    if (round_index == 0 || iteration.error() < min_error) {
      best = current;
      min_error = iteration.error();
    }
    if (round_index == settings.rounds ||
        !update_metric(iteration.compute_gradients(), settings.shrinkage, current.metric, context))
      return best;
  }
}

}  // namespace foldwise::kernel_ridge
