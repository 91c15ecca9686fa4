// Ridge, ordinary and elastic net solutions from the prepared Gram or kernel matrix.
#include "linear/least_squares.hpp"

namespace foldwise::linear {
namespace {

constexpr Index kMaxProductSize = 4096;
// Eigenvalues of a Gram matrix below this fraction of the largest are rounding error.
constexpr double kEigenvalueNoise = 1e-14;
// With none below this fraction, the normal equations alone give about eleven digits.
constexpr double kWellConditioned = 1e-5;

}  // namespace

LeastSquares::LeastSquares(const sdk::Matrix& x, Dense targets, std::span<const double> weights,
                           bool intercept, SolverKind solver_kind, const sdk::Context& context)
    : design_(x, {intercept ? 1.0 : 0.0, false}, weights, Passes::kFew, context),
      rows_{make_weight_vector<Dense>(weights, x.rows()), {}},
      total_weight_(sdk::total_weight(weights, x.rows())),
      means_(Vector::Zero(design_.cols())),
      target_means_(Vector::Zero(targets.cols())),
      targets_(std::move(targets)),
      target_sums_of_squares_(Vector::Zero(targets_.cols())),
      wide_(design_.cols() > design_.rows()) {
  const Index side = std::min(design_.rows(), design_.cols());
  const double cost = Cholesky::estimate_factor_cost(side) + (wide_ ? 0 : design_.gram_cost());
  const double passes = solver_kind == SolverKind::kRidge         ? 1000
                        : solver_kind == SolverKind::kDescentPath ? 200
                                                                  : 30;
  const bool forms_products = side <= kMaxProductSize &&
                              (solver_kind == SolverKind::kRidge || !wide_) &&
                              cost < 1e7 + passes * design_.product_cost();
  const bool forms_gram = forms_products && !wide_;
  if (!forms_gram) design_.copy_dense_block(context);

  if (intercept) {
    if (design_.cols() > design_.dense_cols())
      means_ = design_.multiply_transposed(rows_.a, context) / total_weight_;
    means_.head(design_.dense_cols()).setZero();
    means_[0] = 1;
  }
  for_each_item(context, targets_.cols(), static_cast<double>(targets_.size()), [&](Index k) {
    if (intercept) target_means_[k] = rows_.a.col(0).dot(targets_.col(k)) / total_weight_;
    targets_.col(k).array() -= target_means_[k];
    if (solver_kind != SolverKind::kRidge)
      target_sums_of_squares_[k] = rows_.a.col(0).dot(targets_.col(k).cwiseAbs2());
  });
  SweepResult first =
      sweep_residuals(Dense::Zero(design_.cols(), targets_.cols()), 1, forms_gram, context);
  moments_ = std::move(first.product);
  if (!forms_products) return;
  if (wide_) {
    // (X - 1 m')(X - 1 m')', from X X' and X m.
    const Vector mean_products =
        design_.multiply(means_, context).array() - means_.squaredNorm() / 2;
    sqrt_weights_ = rows_.a.cwiseSqrt();
    products_ = design_.compute_kernel(context);
    for (Index i = 0; i < side; ++i) {
      products_.col(i) = sqrt_weights_[i] * sqrt_weights_.array() *
                         (products_.col(i).array() - mean_products.array() - mean_products[i]);
    }
  } else {
    products_ = std::move(first.gram);
    for (Index j = 0; j < side; ++j) products_.col(j) -= (total_weight_ * means_[j]) * means_;
    products_.col(0).setZero();
    products_.row(0).setZero();
  }
}

size_t LeastSquares::bytes() const {
  return design_.bytes() +
         8 * (2 * design_.rows() + targets_.size() + 2 * moments_.size() + products_.size());
}

Dense LeastSquares::multiply_scaled(const Dense& coef, const sdk::Context& context) const {
  Dense elements = design_.multiply(coef, context);
  for (Index k = 0; k < elements.cols(); ++k) {
    elements.col(k) = (elements.col(k).array() - means_.dot(coef.col(k))) * sqrt_weights_.array();
  }
  return elements;
}

// The constant column's row holds each column's total.
void LeastSquares::centre_moments(Dense& moments) const {
  for (Index k = 0; k < moments.cols(); ++k) {
    const double total = moments(0, k);
    moments.col(k) -= total * means_;
  }
}

Dense LeastSquares::multiply_scaled_transposed(const Dense& elements,
                                               const sdk::Context& context) const {
  Dense out = design_.multiply_transposed(sqrt_weights_.asDiagonal() * elements, context);
  centre_moments(out);
  return out;
}

SweepResult LeastSquares::sweep_residuals(const Dense& coef, double fraction, bool with_gram,
                                          const sdk::Context& context) const {
  const Vector offsets = coef.transpose() * means_;
  const auto weight_residuals = [&](Index begin, Eigen::Ref<Dense> elements) {
    const auto get_segment = [&](const Dense& matrix, Index k) {
      return matrix.col(k).segment(begin, elements.rows()).array();
    };
    for (Index k = 0; k < elements.cols(); ++k) {
      elements.col(k) = get_segment(rows_.a, 0) * (fraction * get_segment(targets_, k) -
                                                   (elements.col(k).array() - offsets[k]));
    }
    return 0.0;
  };
  SweepResult result = design_.sweep(coef, Precision::kDouble, weight_residuals, context,
                                     with_gram ? &rows_.a : nullptr);
  centre_moments(result.product);
  return result;
}

bool LeastSquares::has_negligible_column(double cutoff, const sdk::Context& context) const {
  const bool has_gram = products_.size() > 0 && !wide_ && design_.cols() == design_.dense_cols();
  const Dense squares =
      (has_gram ? Dense(products_.diagonal()) : design_.compute_gram_diagonals(rows_.a, context))
          .bottomRows(design_.cols() - 1);
  if (squares.size() == 0) return false;
  const double floor = cutoff * cutoff * squares.maxCoeff();
  return (squares.array() > 0 && squares.array() < floor).any();
}

Solution LeastSquares::make_solution(Dense coef, bool converged) const {
  coef.row(0).setZero();
  for (Index k = 0; k < coef.cols(); ++k) coef(0, k) = target_means_[k] - means_.dot(coef.col(k));
  return {design_.make_model(coef), converged};
}

LeastSquares::Inverse LeastSquares::make_inverse(double alpha, double cutoff,
                                                 const sdk::Context& context) const {
  const Index side = products_.rows();
  context.add_work(Cholesky::estimate_factor_cost(side));
  // The longest column is a close lower bound on the largest eigenvalue.
  double max_column_norm = 0;
  for (Index j = 0; j < side && alpha == 0; ++j)
    max_column_norm = std::max(max_column_norm, products_.col(j).norm());
  const double floor = max_column_norm * std::max(cutoff * cutoff, kEigenvalueNoise);
  const auto all_exceed = [&](double threshold) {
    return !wide_ &&
           eigenvalues_exceed(products_.bottomRightCorner(side - 1, side - 1), threshold, context);
  };
  const bool accurate = alpha > 0 ? alpha >= 1e-8 * products_.trace()
                                  : all_exceed(std::max(floor, kWellConditioned * max_column_norm));
  if (alpha > 0 || accurate || all_exceed(floor)) {
    return {[factor = Cholesky(products_, Vector::Constant(side, alpha), 0, context),
             &context](const Dense& rhs) { return factor.solve(rhs, context); },
            accurate};
  }
  // The pseudo-inverse of F F' is F (F'F)^-2 F'.
  context.add_work(10 * Cholesky::estimate_factor_cost(side));
  Dense range = factor_with_pivoting(products_, floor, context);
  Dense square = Dense::Zero(range.cols(), range.cols());
  linalg::multiply(linalg::view(range).transposed(), linalg::view(range),
                   {square.data(), static_cast<size_t>(square.rows())}, context, {.lower = true});
  Cholesky factor(square, Vector::Zero(range.cols()), 0, context);
  return {[range = std::move(range), factor = std::move(factor)](Dense rhs) {
            for (Index k = 0; k < rhs.cols(); ++k) {
              Vector reduced = range.transpose() * rhs.col(k);
              factor.solve_in_place(reduced);
              factor.solve_in_place(reduced);
              rhs.col(k).noalias() = range * reduced;
            }
            return rhs;
          },
          false};
}

// Forming X'X or X X' squares the condition number. One correction from the true residuals wins
// most of that accuracy back, and is needed only where the condition is poor.
Dense LeastSquares::solve_directly(const Inverse& inverse, double alpha,
                                   const sdk::Context& context) const {
  const Dense rhs = wide_ ? Dense(sqrt_weights_.asDiagonal() * targets_) : moments_;
  Dense unknowns = inverse.apply(rhs);
  if (!inverse.accurate) {
    const Dense residual =
        wide_ ? Dense(rhs - multiply_scaled(multiply_scaled_transposed(unknowns, context), context))
              : sweep_residuals(unknowns, 1, false, context).product;
    unknowns += inverse.apply(residual - alpha * unknowns);
  }
  return wide_ ? multiply_scaled_transposed(unknowns, context) : unknowns;
}

Solution LeastSquares::solve_ridge(double alpha, double cutoff, const StoppingCriteria& limits,
                                   const sdk::Context& context) const {
  if (products_.size() == 0) return solve_iteratively(alpha, limits, context);
  return make_solution(solve_directly(make_inverse(alpha, cutoff, context), alpha, context), true);
}

ElasticPath::ElasticPath(const LeastSquares& problem, const sdk::Context& context)
    : problem_(problem),
      context_(context),
      coef_(Dense::Zero(problem.design_.cols(), problem.targets_.cols())),
      l1_(problem.moments_.cwiseAbs().maxCoeff()) {
  // In a RowQuadratic, the intercept is one more coordinate; the centred Gram matrix has no use for
  // it.
  for (Index k = 0; k < coef_.cols(); ++k) {
    Dense slopes = -problem.moments_.col(k);
    if (problem.products_.size() > 0) {
      quadratics_.push_back(
          std::make_unique<GramQuadratic>(problem.products_, std::move(slopes), context));
    } else {
      quadratics_.push_back(std::make_unique<RowQuadratic>(problem.design_, problem.rows_,
                                                           std::move(slopes), context));
    }
  }
}

bool ElasticPath::descend_all_targets(const Penalty& penalty, double fraction, double relative,
                                      size_t rounds) {
  bool converged = true;
  for (Index k = 0; k < coef_.cols(); ++k) {
    const DescentTolerance goal{fraction * problem_.target_sums_of_squares_[k], relative, rounds};
    Dense coef = coef_.col(k);
    converged &= run_coordinate_descent(*quadratics_[k], penalty, goal, coef, context_);
    coef_.col(k) = coef;
  }
  return converged;
}

// After a large decrease in l1, far more columns would enter than the rows can determine, and they
// leave only one by one. Approximate solutions at intermediate penalties keep the support near its
// final size.
Solution ElasticPath::solve(const Penalty& penalty, const StoppingCriteria& limits) {
  constexpr double kPenaltyDecay = 0.4;
  constexpr int kMaxStages = 16;
  const double fraction = std::clamp(0.01 * limits.tol * limits.tol, 1e-24, 1e-7);
  if (penalty.l1 > 0 && 2 * problem_.design_.cols() > problem_.design_.rows()) {
    Penalty stage = penalty;
    stage.l1 = l1_;
    for (int stage_count = 0;
         stage_count < kMaxStages && kPenaltyDecay * stage.l1 > 1.5 * penalty.l1; ++stage_count) {
      stage.l1 *= kPenaltyDecay;
      descend_all_targets(stage, fraction, 1e-4, std::min<size_t>(limits.max_iter, 10));
    }
  }
  l1_ = std::min(l1_, penalty.l1);
  const bool converged = descend_all_targets(penalty, fraction, 0, limits.max_iter);
  return problem_.make_solution(coef_, converged);
}

}  // namespace foldwise::linear
