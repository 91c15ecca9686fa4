// Fits a projection, and applies it to dense or sparse rows.
#include "decomposition/projection.hpp"

#include <numeric>

#include "columns/statistics.hpp"

namespace foldwise::decomposition {
namespace {

size_t count_axes_for_variance(std::span<const double> values, double fraction) {
  const double target_variance = fraction * std::accumulate(values.begin(), values.end(), 0.0);
  size_t count = 1;
  for (double sum = values[0]; count < values.size() && sum <= target_variance;)
    sum += values[count++];
  return count;
}

}  // namespace

PreparedInput::PreparedInput(const sdk::Matrix& x, bool centers,
                             const SolverOptions& solver_options, const sdk::Context& context)
    : centered(centers),
      bessel_correction(centers && x.rows() > 1 ? x.rows() / (x.rows() - 1.0) : 1) {
  if (x.cols() == 0) return;
  for (const columns::Moments& column : columns::column_moments(x, context)) {
    mean.push_back(centers ? column.mean : 0);
    total_variance += column.variance * bessel_correction;
  }
  const Operand operand(x, mean, centers, context);
  if (should_solve_exactly(operand, 1, solver_options)) exact.emplace(operand.gram(), context);
}

void Projection::learn(const sdk::Matrix& x, const PreparedInput& prepared, const Request& request,
                       const sdk::Output& out, const sdk::Context& context) {
  // An input with no columns, as from an empty vocabulary, is not an error.
  if (x.cols() == 0) return transform(x, out, context);
  if (request.count > std::min(x.rows(), x.cols())) {
    throw sdk::Failure("n_components is " + std::to_string(request.count) +
                       ", but the training data has only " +
                       (x.rows() < x.cols() ? std::to_string(x.rows()) + " rows"
                                            : std::to_string(x.cols()) + " columns"));
  }
  mean_ = prepared.mean;
  total_variance_ = prepared.total_variance;
  const Operand operand(x, mean_, prepared.centered, context);
  const auto extract_leading = [&](const Eigenpairs& pairs) {
    const double fraction = request.variance_fraction;
    return pairs.compute_leading(
        fraction > 0 ? count_axes_for_variance(pairs.values(), fraction) : request.count, context);
  };
  const Spectrum spectrum =
      prepared.exact ? extract_leading(*prepared.exact)
      : should_solve_exactly(operand, request.count, request.solver_options)
          ? extract_leading(Eigenpairs(operand.gram(), context))
          : run_subspace_iteration(operand, request.count, request.solver_options, context);
  whitening_scales_.assign(request.variance_fraction > 0 ? spectrum.vectors.rows() : request.count,
                           1.0);
  const Dense axes = compute_principal_axes(operand, spectrum, count());
  axes_.assign(axes.data(), axes.data() + axes.size());
  compute_origin();

  // The coordinates give a small variance more precisely than its eigenvalue does.
  const sdk::DenseOutput dense = out.dense(count());
  project(x, dense, context);
  variances_.resize(count());
  runtime::parallel_for_each(context, count(), dense.values.size(), [&](size_t k) {
    variances_[k] = columns::compute_moments(dense.column(k)).variance * prepared.bessel_correction;
    if (!request.whitens) return;
    whitening_scales_[k] =
        variances_[k] > 1e-26 * total_variance_ ? 1 / std::sqrt(variances_[k]) : 0;
  });
  apply_whitening(dense, context);
}

void Projection::transform(const sdk::Matrix& x, const sdk::Output& out,
                           const sdk::Context& context) const {
  const sdk::DenseOutput dense = out.dense(count());
  project(x, dense, context);
  apply_whitening(dense, context);
}

void Projection::project(const sdk::Matrix& x, const sdk::DenseOutput& out,
                         const sdk::Context& context) const {
  if (count() == 0) return;
  const Eigen::Map<const Dense> axes(axes_.data(), count(), x.cols());
  if (!x.sparse()) {
    context.add_work(static_cast<double>(x.values().size() * (count() + 12)) /
                     kDenseMultipliesPerNanosecond);
    return linalg::multiply(centered_view(x, mean_), view(axes).transposed(),
                            {out.values.data(), x.rows()}, context);
  }
  constexpr size_t kBlockRows = 128;
  const size_t work = x.values().size() * (count() + 8) / 8 + out.values.size();
  runtime::parallel_for_each(context, (x.rows() + kBlockRows - 1) / kBlockRows, work,
                             [&](size_t block) {
                               const size_t first = block * kBlockRows;
                               const size_t rows = std::min(kBlockRows, x.rows() - first);
                               Dense coordinates(count(), rows);
                               for (size_t i = 0; i < rows; ++i) {
                                 std::ranges::copy(origin_, &coordinates(0, i));
                                 const auto [cols, values] = x.row(first + i);
                                 for (size_t k = 0; k < values.size(); ++k)
                                   coordinates.col(i) += axes.col(cols[k]) * values[k];
                               }
                               for (size_t k = 0; k < count(); ++k) {
                                 for (size_t i = 0; i < rows; ++i)
                                   out.column(k)[first + i] = coordinates(k, i);
                               }
                             });
}

void Projection::apply_whitening(const sdk::DenseOutput& out, const sdk::Context& context) const {
  if (std::ranges::all_of(whitening_scales_,
                          [](double whitening_scale) { return whitening_scale == 1; }))
    return;
  runtime::parallel_for_elements(
      context, out.rows, count(), 1, [&](size_t k, size_t begin, size_t end) {
        const double whitening_scale = whitening_scales_[k];
        for (double& coordinate : out.column(k).subspan(begin, end - begin))
          coordinate *= whitening_scale;
      });
}

void Projection::compute_origin() {
  origin_.assign(count(), 0.0);
  for (size_t j = 0; j < mean_.size(); ++j) {
    for (size_t k = 0; k < count(); ++k) origin_[k] -= mean_[j] * axes_[j * count() + k];
  }
}

void Projection::add_column_names(const std::string& prefix, const sdk::Columns& out) const {
  for (size_t k = 0; k < count(); ++k) out.add(prefix + std::to_string(k));
}

void Projection::attributes(const sdk::Attributes& out) const {
  std::vector<double> components;
  std::vector<double> variance_ratios;
  for (size_t k = 0; k < count(); ++k) {
    for (size_t j = 0; j < mean_.size(); ++j) components.push_back(axes_[j * count() + k]);
    variance_ratios.push_back(total_variance_ > 0 ? variances_[k] / total_variance_ : 0);
  }
  out.add("components", components, count());
  out.add("explained_variance", variances_);
  out.add("explained_variance_ratio", variance_ratios);
}

void Projection::restore(const sdk::Shape& input) {
  sdk::require_state(mean_.size() == input.cols() && count() <= input.cols() &&
                     axes_.size() == count() * input.cols() && variances_.size() == count());
  compute_origin();
}

}  // namespace foldwise::decomposition
