// Ridge solutions by conjugate gradients, for designs too large to form X'X or X X'.
//
// The iterations end when the residual has shrunk by a fixed factor, so one column on a far larger
// scale than the rest would end them before the others are fitted. Every solve here guards against
// that.
#include <foldwise/sdk/quantile.hpp>

#include "linear/least_squares.hpp"

namespace foldwise::linear {
namespace {

// The factor by which columns' squares may stray from the typical ones without such harm.
constexpr double kMaxScaleRatio = 1e4;

double get_residual_tolerance(const StoppingCriteria& limits) {
  return std::max(0.1 * limits.tol, 1e-13);
}

// A mean of the squares that a few huge ones do not move.
double compute_winsorized_mean(const Eigen::Ref<const Vector>& squares) {
  std::vector<double> positive;
  std::ranges::copy_if(squares, std::back_inserter(positive),
                       [](double square) { return square > 0; });
  if (positive.empty()) return 1;
  const double cap = kMaxScaleRatio * sdk::quantile(positive, 0.5);
  double sum = 0;
  for (const double square : positive) sum += std::min(square, cap);
  return sum / static_cast<double>(positive.size());
}

}  // namespace

LeastSquares::Scales LeastSquares::compute_scales(double alpha, const sdk::Context& context) const {
  Vector squares = design_.compute_gram_diagonals(rows_.a, context).array() + alpha;
  const Index sparse = design_.cols() - design_.dense_cols();
  const double typical =
      compute_winsorized_mean(squares.tail(sparse > 0 ? sparse : squares.size() - 1));
  squares[0] = typical;
  return {std::move(squares), typical};
}

Dense LeastSquares::multiply_by_gram(const Dense& coef, const sdk::Context& context) const {
  return -sweep_residuals(coef, 0, false, context).product;
}

Solution LeastSquares::make_solution(std::span<const IterativeSolution> by_target) const {
  Dense coef(design_.cols(), std::ssize(by_target));
  for (Index k = 0; k < coef.cols(); ++k) coef.col(k) = by_target[k].x;
  return make_solution(std::move(coef),
                       std::ranges::all_of(by_target, &IterativeSolution::converged));
}

Solution LeastSquares::solve_iteratively(double alpha, const StoppingCriteria& limits,
                                         const sdk::Context& context) const {
  const auto [squares, typical] = compute_scales(alpha, context);
  Dense scale = Dense::Ones(design_.cols(), 1);
  double tolerance = get_residual_tolerance(limits);
  if (alpha > 0) {
    // Sparse text features converge faster unscaled, so only outliers among them are scaled.
    for (Index j = 1; j < scale.size(); ++j) {
      const double slack = j < design_.dense_cols() ? 1 : kMaxScaleRatio;
      scale(j) = std::clamp(squares[j], typical / slack, typical * slack) / squares[j];
    }
  } else {
    // Scaling would change which solution has the least norm, so the residual must shrink further.
    tolerance = std::max(
        tolerance * std::sqrt(std::min(kMaxScaleRatio * typical / squares.maxCoeff(), 1.0)), 1e-15);
  }
  std::vector<IterativeSolution> by_target(targets_.cols());
  context.parallel_for(by_target.size(), [&](size_t k) {
    by_target[k] = solve_conjugate_gradient(
        [&](const Dense& v) -> Dense { return alpha * v + multiply_by_gram(v, context); },
        [&](const Dense& r) -> Dense { return scale.cwiseProduct(r); },
        moments_.col(static_cast<Index>(k)), tolerance, limits.max_iter);
  });
  return make_solution(by_target);
}

size_t LeastSquares::get_max_group_size(size_t coefficients) {
  constexpr size_t kMaxElements = size_t{1} << 23;
  return std::clamp<size_t>(kMaxElements / coefficients, 1, 16);
}

size_t LeastSquares::choose_group_size(double min_alpha, const sdk::Context& context) const {
  if (products_.size() > 0 || min_alpha == 0) return 1;
  const auto [squares, typical] = compute_scales(min_alpha, context);
  const bool is_well_scaled = squares.maxCoeff() <= kMaxScaleRatio * typical &&
                              squares.minCoeff() >= typical / kMaxScaleRatio &&
                              squares.head(design_.dense_cols()).minCoeff() >= typical / 10;
  return is_well_scaled ? get_max_group_size(moments_.size()) : 1;
}

void LeastSquares::solve_ridge_group(
    std::span<const double> alphas, const StoppingCriteria& limits,
    const std::function<void(size_t, const Solution&)>& on_solution,
    const sdk::Context& context) const {
  std::vector<ShiftedSystems> systems;
  systems.reserve(targets_.cols());
  for (Index k = 0; k < targets_.cols(); ++k)
    systems.emplace_back(moments_.col(k), alphas, get_residual_tolerance(limits));
  const Operator product = [&](const Dense& v) { return multiply_by_gram(v, context); };
  std::vector<IterativeSolution> by_target(systems.size());
  for (size_t s = 0; s < alphas.size(); ++s) {
    context.parallel_for(systems.size(), [&](size_t k) {
      by_target[k] = systems[k].solve(s, product, limits.max_iter);
    });
    on_solution(s, make_solution(by_target));
  }
}

}  // namespace foldwise::linear
