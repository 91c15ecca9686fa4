// Newton steps, their preconditioner and the line search.
#include "linear/newton.hpp"

#include <limits>

namespace foldwise::linear {
namespace {

constexpr Index kMaxFactorElements = Index{1} << 23;
constexpr double kMaxIterations = 500;
constexpr Index kMaxHessianSize = 2048;
constexpr double kPassesPerDescent = 100;  // usual maximum for a RowQuadratic step
constexpr double kFactorDamping = 1e-11;
constexpr double kSampledRowsPerColumn = 20;
constexpr double kScaleLifetime = 12;  // in iterations

// Adding one vector to every class's coefficients changes no probability, so steps leave it out.
void centre_classes(Dense& coef) {
  if (coef.cols() == 1) return;
  Vector mean = Vector::Zero(coef.rows());
  for (Index k = 0; k < coef.cols(); ++k) mean += coef.col(k) / static_cast<double>(coef.cols());
  for (Index k = 0; k < coef.cols(); ++k) coef.col(k) -= mean;
}

// Systematic sampling in proportion to weight: heavy rows are retained, and the weights of light
// rows are merged into a few of them, so that at most about `fraction` of the rows have nonzero
// weight.
Vector subsample_weights(Vector weights, double fraction) {
  const double unit = weights.mean() / fraction;
  double accumulated = unit / 2;
  for (double& weight : weights) {
    if (weight >= unit) continue;
    accumulated += weight;
    weight = accumulated >= unit ? unit : 0;
    accumulated -= weight;
  }
  return weights;
}

}  // namespace

Newton::Newton(const Design& design, const Loss& loss, const sdk::Context& context)
    : design_(design), loss_(loss), context_(context), curvature_(loss.allocate_curvature()) {
  const auto outputs = static_cast<double>(loss.outputs);
  const double factoring = outputs * Cholesky::estimate_factor_cost(design.cols());
  const double iteration = design.sweep_cost(loss.outputs);
  // Applying factors must not cost much more than the product that they save.
  const Index elements = design.cols() * design.cols() * loss.outputs;
  const bool fits =
      elements <= kMaxFactorElements && 0.25 * static_cast<double>(elements) < 4 * iteration + 1e4;
  const double unit = fits ? 1 / iteration : std::numeric_limits<double>::infinity();
  first_refresh_cost_ = unit * (design.gram_cost() + factoring);
  const double rows_needed = kSampledRowsPerColumn * static_cast<double>(design.cols());
  const double fraction = std::max(1 / outputs, rows_needed / static_cast<double>(design.rows()));
  if (fraction < 0.5 && loss.outputs > 1) sample_fraction_ = fraction;
  refresh_cost_ = unit * (outputs * design.gram_cost(sample_fraction_) + factoring);
  if (first_refresh_cost_ < 20 || first_refresh_cost_ * iteration < 1e6)
    iterations_since_refresh_ = first_refresh_cost_;
  Dense coef = Dense::Zero(design.cols(), loss.outputs);
  if (design.constant().is_unpenalized())
    coef.row(0) = loss.compute_prior_scores() / design.constant().value;
  start_from(std::move(coef));
}

void Newton::start_from(Dense coef) {
  coef_ = std::move(coef);
  evaluation_ = evaluate(coef_);
}

// Also sets the curvature to that at `coef`.
SweepResult Newton::evaluate(const Dense& coef) {
  context_.add_work(4.0 * static_cast<double>(curvature_.a.size()));
  return design_.sweep(
      coef, Precision::kDouble,
      [&](Index begin, const Eigen::Ref<Dense>& elements) {
        return loss_.evaluate(begin, elements, curvature_);
      },
      context_, always_refreshes() && design_.is_narrow() ? &curvature_.a : nullptr);
}

// The first blocks are multiples of one matrix, which is exact while only the intercepts are set.
// Later ones may come from samples, with a little of that matrix for the rows that they miss.
void Newton::refresh_blocks() {
  iterations_since_refresh_ = 0;
  if (loss_.outputs == 1) {
    blocks_ = {compute_hessian()};
    return;
  }
  const Dense weights = curvature_.compute_diagonals();
  if (blocks_.empty()) {
    Vector pooled = Vector::Zero(weights.rows());
    for (Index k = 0; k < loss_.outputs; ++k) pooled += weights.col(k);
    pooled_ = design_.compute_gram(pooled, context_) /
              std::max(pooled.sum(), std::numeric_limits<double>::min());
    for (Index k = 0; k < loss_.outputs; ++k) blocks_.emplace_back(weights.col(k).sum() * pooled_);
    return;
  }
  for_each_item(
      context_, loss_.outputs, design_.gram_cost() * static_cast<double>(loss_.outputs),
      [&](Index k) {
        const bool samples = sample_fraction_ < 1;
        blocks_[k] = design_.compute_gram(
            samples ? subsample_weights(weights.col(k), sample_fraction_) : weights.col(k),
            context_);
        if (samples) blocks_[k] += 0.05 * weights.col(k).sum() * pooled_;
      });
}

void Newton::factor_blocks(const Vector& ridge) {
  const double cost =
      Cholesky::estimate_factor_cost(design_.cols()) * static_cast<double>(blocks_.size());
  context_.add_work(cost);
  factors_.resize(blocks_.size());
  for_each_item(context_, std::ssize(blocks_), cost, [&](Index k) {
    factors_[k] = Cholesky(blocks_[k], ridge, kFactorDamping, context_);
  });
}

void Newton::precondition(Dense& residual) const {
  if (factors_.empty()) {
    residual.array() *= scale_.array();
  } else {
    for_each_item(
        context_, loss_.outputs,
        Cholesky::estimate_solve_cost(design_.cols()) * static_cast<double>(loss_.outputs),
        [&](Index k) { factors_[k].solve_in_place(residual.col(k)); });
  }
  centre_classes(residual);
}

IterativeSolution Newton::compute_smooth_step(const Penalty& penalty) {
  const Vector ridge = penalty.make_ridge_diagonal(design_.cols());
  const bool should_refresh = iterations_since_refresh_ >= get_refresh_cost() || always_refreshes();
  if (should_refresh) refresh_blocks();
  if (should_refresh || factors_.size() != blocks_.size()) factor_blocks(ridge);
  if (factors_.empty() && (scale_.size() == 0 || scale_age_ >= kScaleLifetime)) {
    scale_ = design_.compute_gram_diagonals(curvature_.compute_diagonals(), context_);
    for (Index k = 0; k < scale_.cols(); ++k) {
      for (Index j = 0; j < scale_.rows(); ++j) {
        const double diagonal = scale_(j, k) + ridge[j];
        scale_(j, k) = diagonal > 0 ? 1 / diagonal : 1.0;
      }
    }
    scale_age_ = 0;
  }

  const auto preconditioned = [&](Dense residual) {
    precondition(residual);
    return residual;
  };
  const auto add_ridge = [&](const Dense& coef, Dense& sum) {
    for (Index k = 0; k < sum.cols(); ++k) sum.col(k) += ridge.cwiseProduct(coef.col(k));
  };
  const auto product = [&](const Dense& direction) {
    const auto apply_curvature = [&](Index begin, const Eigen::Ref<Dense>& shifts) {
      curvature_.apply(begin, shifts);
      return 0.0;
    };
    Dense out = design_.sweep(direction, Precision::kSingle, apply_curvature, context_).product;
    add_ridge(direction, out);
    centre_classes(out);
    return out;
  };

  Dense negative_gradient = evaluation_.product;
  add_ridge(coef_, negative_gradient);
  negative_gradient *= -1;
  centre_classes(negative_gradient);
  if (should_refresh && loss_.outputs == 1) return {preconditioned(negative_gradient), 0, true};
  const double allowed =
      should_refresh ? kMaxIterations : std::clamp(get_refresh_cost(), 4.0, kMaxIterations);
  IterativeSolution step = solve_conjugate_gradient(
      product, preconditioned, std::move(negative_gradient), 0.1, static_cast<size_t>(allowed));
  iterations_since_refresh_ += static_cast<double>(step.iterations);
  scale_age_ += static_cast<double>(step.iterations);
  return step;
}

Dense Newton::compute_hessian() const {
  const Index side = design_.cols();
  if (evaluation_.gram.size() > 0) return evaluation_.gram;
  if (loss_.outputs == 1) return design_.compute_gram(curvature_.a.col(0), context_);
  const Dense diagonals = curvature_.compute_diagonals();
  Dense full_hessian = allocate_matrix(coef_.size(), coef_.size());
  const Index pairs = loss_.outputs * loss_.outputs;
  for_each_item(context_, pairs, design_.gram_cost() * static_cast<double>(pairs) / 2,
                [&](Index pair) {
                  const Index k = pair / loss_.outputs;
                  const Index l = pair % loss_.outputs;
                  if (l > k) return;
                  Vector weights = diagonals.col(k);
                  if (l < k) weights = curvature_.a.col(k).cwiseProduct(curvature_.p.col(l));
                  const Dense block = (l < k ? -1 : 1) * design_.compute_gram(weights, context_);
                  full_hessian.block(k * side, l * side, side, side) = block;
                  full_hessian.block(l * side, k * side, side, side) = block;
                });
  return full_hessian;
}

// A RowQuadratic step touches only the support: it sweeps it, and may form the Hessian within it,
// which for several outputs is far slower than forming the full Hessian.
bool Newton::is_full_hessian_cheaper() const {
  const auto outputs = static_cast<double>(loss_.outputs);
  const double full_cost = design_.gram_cost() * outputs * (outputs + 1) / 2;
  const double pass = 2 * outputs * design_.product_cost();
  const double fraction =
      static_cast<double>((coef_.array() != 0).count()) / static_cast<double>(coef_.size());
  const double by_rows =
      pass * (8 + 30 * fraction) + (loss_.outputs == 1 ? 2 : 16) * fraction * fraction * full_cost;
  return coef_.size() <= kMaxHessianSize && full_cost < std::min(by_rows, kPassesPerDescent * pass);
}

IterativeSolution Newton::compute_proximal_step(const Penalty& penalty, double goal) {
  const DescentTolerance inner_goal{1e-3 * goal, 1e-2, 30};
  IterativeSolution step{coef_};
  if (is_full_hessian_cheaper()) {
    const Dense gram = compute_hessian();
    GramQuadratic model(gram, evaluation_.product, context_);
    step.converged = run_coordinate_descent(model, penalty, inner_goal, step.x, context_);
  } else {
    RowQuadratic model(design_, curvature_, evaluation_.product, context_);
    step.converged = run_coordinate_descent(model, penalty, inner_goal, step.x, context_);
  }
  step.x -= coef_;
  return step;
}

bool Newton::minimise(const Penalty& penalty, const StoppingCriteria& limits) {
  factors_.clear();
  scale_.resize(0, 0);
  const double fraction = std::max(std::min(1000 * limits.tol, 0.1) * limits.tol, 1e-18);
  // Separable classes drive the objective to zero, where no fraction of it would ever be reached.
  const double objective_offset = 1e-3 * loss_.weights.sum();
  const Penalty l1_penalty{penalty.l1, 0, false, penalty.excludes_intercept};
  for (size_t iteration = 0; iteration < limits.max_iter; ++iteration) {
    const double objective = evaluation_.total + penalty.value(coef_);
    const double goal = fraction * (objective + objective_offset);
    const double rounding = 1e-13 * (objective + objective_offset);
    const IterativeSolution step =
        penalty.l1 > 0 ? compute_proximal_step(penalty, goal) : compute_smooth_step(penalty);

    double predicted_decrease = -inner_product(evaluation_.product, step.x);
    const Vector ridge = penalty.make_ridge_diagonal(design_.cols());
    for (Index k = 0; k < coef_.cols(); ++k)
      predicted_decrease -= ridge.cwiseProduct(coef_.col(k)).dot(step.x.col(k));
    if (penalty.l1 > 0)
      predicted_decrease += l1_penalty.value(coef_) - l1_penalty.value(coef_ + step.x);

    // Armijo's backtracking, which lets through changes too small for the objective to show.
    double length = 1;
    for (;; length /= 2) {
      if (length < 1e-18) {
        evaluation_ = evaluate(coef_);
        return predicted_decrease <= goal;
      }
      Dense coef = coef_ + length * step.x;
      evaluation_ = evaluate(coef);
      if (evaluation_.total + penalty.value(coef) <=
          objective - 0.01 * length * predicted_decrease + rounding) {
        coef_ = std::move(coef);
        break;
      }
    }
    if (predicted_decrease <= (step.converged ? goal : 0.01 * goal)) return true;
    if (!step.converged)
      iterations_since_refresh_ =
          std::max(iterations_since_refresh_, std::min(get_refresh_cost(), kMaxIterations));
  }
  return false;
}

}  // namespace foldwise::linear
