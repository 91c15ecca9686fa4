#include "kernel_ridge/ridge.hpp"

#include "linalg/cholesky.hpp"

namespace foldwise::kernel_ridge {
namespace {

constexpr size_t kBlockRows = 576;
constexpr double kMultiplicationsPerNanosecond = 32;

}  // namespace

void KernelExpansion::evaluate(KernelType kernel_type, const float* point,
                               std::vector<float>& scratch, Eigen::Ref<Eigen::VectorXf> out) const {
  scratch.resize(std::max(scratch.size(), centres.padded_count()));
  centres.evaluate_kernel(kernel_type, point, scratch.data());
  out = Eigen::VectorXf::Map(offsets.data(), out.size());
  out.noalias() += FloatMatrix::Map(coefficients.data(), centres.count, out.size()).transpose() *
                   Eigen::VectorXf::Map(scratch.data(), centres.count);
}

bool factor_in_place(const Eigen::Ref<FloatMatrix>& matrix, const sdk::Context& context) {
  context.add_work(std::pow(matrix.rows(), 3) / 6 / kMultiplicationsPerNanosecond);
  const auto subtract = [](auto to, auto a, auto b) { to.noalias() -= a * b.transpose(); };
  return linalg::factor_rows<FloatMatrix>(matrix, 0, subtract, context);
}

Ridge::Ridge(const TrainingSet& training_set, std::span<const int32_t> rows, KernelType kernel_type,
             double alpha, const sdk::Context& context)
    : training_set_(training_set),
      rows_(rows),
      centres_(training_set.points, rows),
      // The 16 padding rows keep columns from mapping to the same cache sets.
      cholesky_factor_(centres_.padded_count() + 16, rows.size()) {
  for (;; alpha *= 8) {
    context.parallel_blocks(rows.size(), kBlockRows, [&](size_t begin, size_t end) {
      for (auto k = static_cast<Index>(begin); k < static_cast<Index>(end); ++k) {
        context.check_stop();
        const Index above = k % linalg::kPanelCols;
        cholesky_factor_.col(k).segment(k - above, above).setZero();
        centres_.evaluate_kernel(kernel_type, training_set.points.col(rows[k]).data(),
                                 cholesky_factor_.col(k).data(), k);
        cholesky_factor_(k, k) +=
            static_cast<float>(std::min(alpha / training_set.weights[rows[k]], 1e12));
      }
    });
    context.add_work(std::pow(rows.size(), 2) * (0.4 + centres_.width / 50.0));
    if (factor_in_place(cholesky_factor_.topRows(cholesky_factor_.cols()), context)) return;
    if (alpha > 1e12) throw sdk::Failure("the kernel matrix cannot be factored");
  }
}

KernelExpansion Ridge::solve(size_t count) const {
  const Index outputs = training_set_.targets.rows();
  const auto size = static_cast<Index>(count);
  Eigen::VectorXd sum = Eigen::VectorXd::Zero(outputs);
  double total = 1e-300;
  for (const int32_t row : rows_.first(count)) {
    sum += (training_set_.weights[row] * training_set_.targets.col(row)).cast<double>();
    total += training_set_.weights[row];
  }
  const Eigen::VectorXf mean = (sum / total).cast<float>();
  KernelExpansion fit{
      centres_, {mean.begin(), mean.end()}, std::vector<float>(rows_.size() * outputs)};
  auto solution =
      FloatMatrix::Map(fit.coefficients.data(), cholesky_factor_.cols(), outputs).topRows(size);
  for (Index k = 0; k < size; ++k) solution.row(k) = training_set_.targets.col(rows_[k]) - mean;
  const auto factor = cholesky_factor_.topLeftCorner(size, size).triangularView<Eigen::Lower>();
  factor.solveInPlace(solution);
  factor.transpose().solveInPlace(solution);
  return fit;
}

}  // namespace foldwise::kernel_ridge
