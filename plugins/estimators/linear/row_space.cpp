// Factors the kernel matrix X X', and maps coefficients back.
#include "linear/row_space.hpp"

namespace foldwise::linear {

bool RowSpace::is_worthwhile(const Design& design, Index outputs) {
  constexpr Index kMaxRows = 2048;
  constexpr double kTypicalFitProducts = 70;  // in units of product_cost()
  return design.rows() <= kMaxRows && design.dense_cols() > 3 * design.rows() &&
         design.kernel_cost() < kTypicalFitProducts * design.product_cost(outputs);
}

RowSpace::RowSpace(const Design& design, Index outputs, const sdk::Context& context)
    : design_(design), reduced_(build_reduced_design(context)) {
  reduced_.pack_single_precision(outputs > 1, context);
}

// X X' includes the constant column. With an unpenalised intercept, the coefficient of that
// penalised duplicate is zero at the optimum.
Design RowSpace::build_reduced_design(const sdk::Context& context) {
  const Dense kernel = design_.compute_kernel(context);
  const double max_diagonal = kernel.diagonal().maxCoeff();
  // Adding the same jitter to every pivot also covers rows of zeros.
  factor_ = Cholesky(kernel, Vector::Constant(kernel.rows(), 1e-14 * max_diagonal), 0, context);
  const Dense lower = factor_.lower();
  const auto side = static_cast<size_t>(lower.rows());
  const fw_matrix matrix{sizeof(fw_matrix), side, side, nullptr, lower.data()};
  return {sdk::Matrix(matrix),
          {design_.constant().is_unpenalized() ? 1.0 : 0.0, false},
          {},
          Passes::kMany,
          context};
}

// L z is X w for w = X' L'^-1 z.
Dense RowSpace::expand_coefficients(const Dense& coef, const sdk::Context& context) const {
  const linalg::Affine model = reduced_.make_model(coef);
  Dense z = Eigen::Map<const Dense>(model.coef.data(), coef.cols(), design_.rows()).transpose();
  for (Index k = 0; k < z.cols(); ++k) factor_.back_substitute(z.col(k));
  Dense wide = design_.multiply_transposed(z, context);
  for (Index k = 0; k < z.cols() && design_.constant().is_unpenalized(); ++k) {
    wide(0, k) += model.intercept[k] / design_.constant().value;
  }
  return wide;
}

}  // namespace foldwise::linear
