// Randomised subspace iteration (Halko, Martinsson and Tropp, 2011) on the Gram matrix.
#include "decomposition/subspace.hpp"

#include <foldwise/sdk/random.hpp>

namespace foldwise::decomposition {
namespace {

constexpr size_t kMaxIterations = 500;

// Stathopoulos and Wu's SVQB, which is all matrix products. A pass leaves an error of epsilon times
// the Gram matrix's condition number. Returns the smallest and largest eigenvalues of that matrix.
std::pair<double, double> orthonormalize_once(Dense& vectors, const sdk::Context& context) {
  const Dense gram = multiply_dense(view(vectors), view(vectors).transposed(), context, true);
  auto [values, transform] = Eigenpairs(gram, context).compute_leading(vectors.rows(), context);
  const double largest = values.front();
  if (largest == 0) return {0, 0};
  for (size_t k = 0; k < values.size(); ++k) {
    transform.row(k) /= std::sqrt(std::max(values[k], kEpsilon * largest));
  }
  vectors = multiply_dense(view(transform), view(vectors), context);
  return {values.back(), largest};
}

// Repeats until the condition number was at most `condition`.
Dense orthonormalize(Dense vectors, double condition, const sdk::Context& context) {
  for (int pass = 0; pass < 4; ++pass) {
    const auto [smallest, largest] = orthonormalize_once(vectors, context);
    if (smallest * condition >= largest) break;
  }
  return vectors;
}

// Runs up to `max_passes` passes in single precision, and returns how many it completed. It stops
// early if the eigenvalues are too far apart, too large or too small for single precision.
size_t iterate_in_single_precision(const Operand& operand, size_t max_passes, Dense& vectors,
                                   const sdk::Context& context) {
  const SinglePrecisionOperand float_operand(operand, context);
  for (size_t pass = 0; pass < max_passes; ++pass) {
    Dense images = float_operand.multiply_by_gram(vectors);
    if (!images.allFinite()) return pass;
    const auto [smallest, largest] = orthonormalize_once(images, context);
    if (smallest < 1e-40 || smallest * 1e12 < largest) return pass;
    vectors = std::move(images);
  }
  return max_passes;
}

// Oversampling widens the spectral gap that sets the rate of convergence.
size_t get_subspace_width(size_t count, const SolverOptions& solver_options) {
  return solver_options.method == SolverOptions::Method::kConverged
             ? 2 * count + 20
             : count + solver_options.oversamples;
}

// The number of passes that may use single precision. The last two use double precision, and reduce
// the others' rounding error.
size_t count_single_precision_passes(const Operand& operand, const SolverOptions& solver_options) {
  const bool is_worthwhile = solver_options.method == SolverOptions::Method::kApproximate &&
                             solver_options.iterations >= 4;
  return is_worthwhile && !operand.sparse() ? solver_options.iterations - 1 : 0;
}

// Whether the first `count` of `ritz` are eigenpairs, given their products with the Gram matrix.
bool has_converged(const Spectrum& ritz, const Dense& images, size_t count) {
  for (Eigen::Index i = 0; i < images.cols(); ++i) {
    for (size_t k = 0; k < count; ++k) {
      const double residual = images(k, i) - ritz.values[k] * ritz.vectors(k, i);
      if (std::abs(residual) > 1e-9 * ritz.values[k] + 1e-13 * ritz.values[0]) return false;
    }
  }
  return true;
}

}  // namespace

bool should_solve_exactly(const Operand& operand, size_t count,
                          const SolverOptions& solver_options) {
  const size_t width = get_subspace_width(count, solver_options);
  if (solver_options.method == SolverOptions::Method::kExact || width >= operand.size())
    return true;
  const auto size = static_cast<double>(operand.size());
  const double passes = solver_options.method == SolverOptions::Method::kConverged
                            ? 60
                            : solver_options.iterations + 1 -
                                  count_single_precision_passes(operand, solver_options) / 3.0;
  const double orthonormalization_cost = 2 * size * width * width / kDenseMultipliesPerNanosecond +
                                         4 * Eigenpairs::estimate_cost(width);
  // A small eigenproblem costs too little to trade its precision away.
  const double eigensolver_cost =
      size > 100 ? Eigenpairs::estimate_cost(size) + size * size * count / 4 : 0;
  return operand.estimate_gram_cost() + eigensolver_cost <=
         passes * (operand.estimate_pass_cost(width) + orthonormalization_cost);
}

Spectrum run_subspace_iteration(const Operand& operand, size_t count,
                                const SolverOptions& solver_options, const sdk::Context& context) {
  const size_t width = get_subspace_width(count, solver_options);
  sdk::Random random(context.seed());
  Dense images(width, operand.size());
  std::generate_n(images.data(), images.size(), [&] { return random.uniform() - 0.5; });
  const bool converges = solver_options.method == SolverOptions::Method::kConverged;
  const size_t last = converges ? kMaxIterations : std::max<size_t>(solver_options.iterations, 1);
  const size_t single_precision_passes = count_single_precision_passes(operand, solver_options);
  const size_t completed_passes =
      single_precision_passes > 0
          ? iterate_in_single_precision(operand, single_precision_passes, images, context)
          : 0;
  images = operand.multiply_by_gram(images);
  for (size_t iteration = completed_passes + 1;; ++iteration) {
    const bool runs_rayleigh_ritz = iteration == last || (converges && iteration % 5 == 0);
    const Dense basis = orthonormalize(std::move(images), runs_rayleigh_ritz ? 1e3 : 1e10, context);
    images = operand.multiply_by_gram(basis);
    if (!runs_rayleigh_ritz) continue;
    const Dense reduced = multiply_dense(view(images), view(basis).transposed(), context, true);
    Spectrum ritz = Eigenpairs(reduced, context).compute_leading(width, context);
    if (converges) images = multiply_dense(view(ritz.vectors), view(images), context);
    ritz.vectors = multiply_dense(view(ritz.vectors), view(basis), context);
    if (!converges || has_converged(ritz, images, count)) return ritz;
    if (iteration < last) continue;
    context.warn("not_converged", "the last components are approximate: their values nearly tie");
    return ritz;
  }
}

Dense compute_principal_axes(const Operand& operand, const Spectrum& spectrum, size_t count) {
  Dense axes = spectrum.vectors.topRows(count);
  if (operand.is_wide() && count > 0) axes = operand.multiply_by_operand(axes);
  std::vector<double> squares(count);
  std::vector<double> extremes(count);
  for (Eigen::Index j = 0; j < axes.cols(); ++j) {
    for (size_t k = 0; k < count; ++k) {
      squares[k] += axes(k, j) * axes(k, j);
      // The margin keeps rounding from choosing between entries of equal size.
      if (std::abs(axes(k, j)) > std::abs(extremes[k]) * (1 + 1e-12)) extremes[k] = axes(k, j);
    }
  }
  std::vector<double> factors(count);
  for (size_t k = 0; k < count; ++k) {
    // A wide input has no axis for an eigenvalue that is only rounding error.
    const bool exists = !operand.is_wide() || squares[k] > 16 * kEpsilon * squares[0];
    if (exists && squares[k] > 0)
      factors[k] = std::copysign(1 / std::sqrt(squares[k]), extremes[k]);
  }
  for (Eigen::Index j = 0; j < axes.cols(); ++j) {
    for (size_t k = 0; k < count; ++k) axes(k, j) *= factors[k];
  }
  return axes;
}

}  // namespace foldwise::decomposition
