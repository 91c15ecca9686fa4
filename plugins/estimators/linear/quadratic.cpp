// The two ways to hold a quadratic: by its Gram matrix, or by its rows.
#include "linear/quadratic.hpp"

#include "linear/conjugate_gradient.hpp"

namespace foldwise::linear {
namespace {

// A support may hold dependent columns. Damping turns their flat direction into a long step, which
// ends where a coefficient reaches zero.
constexpr double kSupportDamping = 1e-12;
constexpr Index kMaxFactoredSupport = 2048;  // maximum support that RowQuadratic factors

}  // namespace

Quadratic::Quadratic(Dense diagonal, const sdk::Context& context)
    : context_(&context), diagonal_(std::move(diagonal)), factor_indices_(diagonal_.size(), -1) {}

Quadratic::Update Quadratic::plan_update(const Coordinates& support, const Vector& ridge) const {
  const Index size = std::ssize(support);
  Index retained_count = 0;
  bool same_ridge = true;
  for (Index s = 0; s < size; ++s) {
    const int32_t index = factor_indices_[support[s]];
    if (index < 0) continue;
    ++retained_count;
    same_ridge &= ridges_[index] == ridge[s];
  }
  const double entry = entry_cost(support);
  const auto estimate_build_cost = [&](Index side) {
    return Cholesky::estimate_factor_cost(side) + entry * static_cast<double>(side * side) / 2;
  };
  const auto removed_count = static_cast<double>(std::ssize(factored_) - retained_count);
  const double update_cost = estimate_build_cost(size) - estimate_build_cost(retained_count) +
                             removed_count / 2 * Cholesky::estimate_solve_cost(retained_count);
  const bool refactorize =
      !same_ridge || retained_count == 0 || update_cost > estimate_build_cost(size);
  return {refactorize, (refactorize ? estimate_build_cost(size) : update_cost) +
                           Cholesky::estimate_solve_cost(size)};
}

void Quadratic::update_factor(const Coordinates& support, const Vector& ridge) {
  const Update update = plan_update(support, ridge);
  context_->add_work(update.cost);
  std::vector<char> is_retained(factored_.size());
  Coordinates entering;
  std::vector<double> added;
  for (size_t s = 0; s < support.size(); ++s) {
    if (const int32_t index = factor_indices_[support[s]]; index >= 0 && !update.refactorize) {
      is_retained[index] = 1;
    } else {
      entering.push_back(support[s]);
      added.push_back(ridge[static_cast<Index>(s)]);
    }
  }
  for (Index index = std::ssize(is_retained) - 1; index >= 0; --index) {
    if (is_retained[index] != 0) continue;
    if (!update.refactorize) factor_.remove(index);
    factor_indices_[factored_[index]] = -1;
    factored_.erase(factored_.begin() + index);
    ridges_.erase(ridges_.begin() + index);
  }
  factored_.insert(factored_.end(), entering.begin(), entering.end());
  ridges_.insert(ridges_.end(), added.begin(), added.end());
  const Index size = std::ssize(factored_);
  for (Index index = 0; index < size; ++index)
    factor_indices_[factored_[index]] = static_cast<int32_t>(index);
  if (entering.empty()) return;

  const Index count = std::ssize(entering);
  const Eigen::Map<const Vector> ridges(ridges_.data(), size);
  if (update.refactorize ||
      !factor_.extend(compute_hessian_rows(factored_, count), ridges.tail(count), *context_)) {
    factor_ = Cholesky(compute_hessian_rows(factored_, size), ridges, kSupportDamping, *context_);
  }
}

Vector Quadratic::to_factor_order(const Coordinates& support, const Vector& v) const {
  Vector permuted(v.size());
  for (Index s = 0; s < v.size(); ++s) permuted[factor_indices_[support[s]]] = v[s];
  return permuted;
}

Vector Quadratic::from_factor_order(const Coordinates& support, const Vector& v) const {
  Vector ordered(v.size());
  for (Index s = 0; s < v.size(); ++s) ordered[s] = v[factor_indices_[support[s]]];
  return ordered;
}

Vector Quadratic::solve(const Coordinates& support, const Vector& ridge, const Vector& v) {
  update_factor(support, ridge);
  Vector permuted = to_factor_order(support, v);
  factor_.solve_in_place(permuted);
  return from_factor_order(support, permuted);
}

Vector Quadratic::multiply_hessian(const Coordinates& support, const Vector& /*ridge*/,
                                   const Vector& v) const {
  return from_factor_order(support, factor_.multiply(to_factor_order(support, v)));
}

double Quadratic::solve_cost(const Coordinates& support, const Vector& ridge) const {
  return plan_update(support, ridge).cost;
}

GramQuadratic::GramQuadratic(const Dense& gram, Dense slopes, const sdk::Context& context)
    : Quadratic(gram.diagonal(), context), gram_(&gram), slopes_(std::move(slopes)) {}

void GramQuadratic::move_coordinate(Index coordinate, double step) {
  Eigen::Map<Vector>(slopes_.data(), slopes_.size()) += step * gram_->col(coordinate);
}

Dense GramQuadratic::compute_hessian_rows(const Coordinates& coordinates, Index count) const {
  const Index old = std::ssize(coordinates) - count;
  Dense rows(count, old + count);
  for (Index t = 0; t < rows.cols(); ++t) {
    const double* column = gram_->col(coordinates[t]).data();
    for (Index s = std::max(t, old); s < rows.cols(); ++s)
      rows(s - old, t) = column[coordinates[s]];
  }
  return rows;
}

double GramQuadratic::move_cost() const {
  return 10 + 0.2 * static_cast<double>(gram_->rows());
}

RowQuadratic::RowQuadratic(const Design& design, const Curvature& curvature, Dense slopes,
                           const sdk::Context& context)
    : Quadratic(design.compute_gram_diagonals(curvature.compute_diagonals(), context), context),
      design_(&design),
      rows_(&curvature),
      initial_slopes_(std::move(slopes)),
      score_change_(make_zero_shift()) {}

RowQuadratic::ScoreChange RowQuadratic::make_zero_shift() const {
  return {Dense::Zero(rows_->a.rows(), rows_->a.cols()), Vector::Zero(rows_->p.rows())};
}

void RowQuadratic::add_coordinate_step(ScoreChange& shift, Index coordinate, double step) const {
  const Index k = coordinate / design_->cols();
  const Index col = coordinate % design_->cols();
  design_->add_to(col, step, rows_->a.col(k).data(), shift.weighted.col(k).data());
  if (shift.mean.size() > 0) design_->add_to(col, step, rows_->p.col(k).data(), shift.mean.data());
}

double RowQuadratic::compute_slope_change(const ScoreChange& shift, Index coordinate) const {
  const Index k = coordinate / design_->cols();
  const Index col = coordinate % design_->cols();
  const auto weighted = shift.weighted.col(k).array();
  if (shift.mean.size() == 0) return design_->dot(col, weighted);
  return design_->dot(col, weighted - rows_->a.col(k).array() * shift.mean.array());
}

double RowQuadratic::slope(Index coordinate) const {
  return initial_slopes_(coordinate) + compute_slope_change(score_change_, coordinate);
}

Dense RowQuadratic::compute_slopes() const {
  Dense elements = score_change_.weighted;
  for (Index k = 0; k < rows_->p.cols(); ++k)
    elements.col(k) -= rows_->a.col(k).cwiseProduct(score_change_.mean);
  return initial_slopes_ + design_->multiply_transposed(elements, *context_);
}

Vector RowQuadratic::multiply_hessian(const Coordinates& support, const Vector& ridge,
                                      const Vector& v) const {
  if (solves_directly(v.size())) return Quadratic::multiply_hessian(support, ridge, v);
  context_->add_work(move_cost() * static_cast<double>(v.size()));
  context_->check_stop();
  ScoreChange shift = make_zero_shift();
  for (Index s = 0; s < v.size(); ++s) add_coordinate_step(shift, support[s], v[s]);
  Vector out(v.size());
  for (Index s = 0; s < v.size(); ++s)
    out[s] = compute_slope_change(shift, support[s]) + ridge[s] * v[s];
  return out;
}

bool RowQuadratic::are_all_dense(const Coordinates& coordinates) const {
  return rows_->a.cols() == 1 && !coordinates.empty() &&
         std::ranges::max(coordinates) < design_->dense_cols();
}

double RowQuadratic::entry_cost(const Coordinates& coordinates) const {
  return are_all_dense(coordinates) ? 0.05 * static_cast<double>(design_->rows()) : move_cost() / 2;
}

Dense RowQuadratic::compute_hessian_rows(const Coordinates& coordinates, Index count) const {
  if (are_all_dense(coordinates))
    return design_->compute_gram_rows(coordinates, count, rows_->a.col(0), *context_);
  const Index old = std::ssize(coordinates) - count;
  Dense rows(count, old + count);
  const double cost = entry_cost(coordinates) * static_cast<double>(rows.size()) / 2;
  for_each_item(*context_, count, cost, [&](Index s) {
    context_->check_stop();
    ScoreChange unit = make_zero_shift();
    add_coordinate_step(unit, coordinates[old + s], 1);
    for (Index t = 0; t <= old + s; ++t) rows(s, t) = compute_slope_change(unit, coordinates[t]);
  });
  return rows;
}

Vector RowQuadratic::solve(const Coordinates& support, const Vector& ridge, const Vector& v) {
  if (solves_directly(v.size())) return Quadratic::solve(support, ridge, v);
  Vector damped(v.size());
  Dense scale(v.size(), 1);
  for (Index s = 0; s < v.size(); ++s) {
    damped[s] = ridge[s] + kSupportDamping * curvature(support[s]);
    scale(s) = 1 / (curvature(support[s]) + ridge[s]);
  }
  return solve_conjugate_gradient(
             [&](const Dense& d) -> Dense { return multiply_hessian(support, damped, d); },
             [&](const Dense& r) -> Dense { return scale.cwiseProduct(r); }, v, 0.03, 60)
      .x;
}

double RowQuadratic::move_cost() const {
  return 20 + 2 * design_->product_cost() / static_cast<double>(design_->cols());
}

double RowQuadratic::iterative_cost(Index support) const {
  return 20 * static_cast<double>(support) * move_cost();
}

// An exact solve is worth a few approximate ones, and makes the next ones cheap.
bool RowQuadratic::solves_directly(Index support) const {
  return support <= kMaxFactoredSupport &&
         Cholesky::estimate_factor_cost(support) < 10 * iterative_cost(support);
}

double RowQuadratic::solve_cost(const Coordinates& support, const Vector& ridge) const {
  return solves_directly(ridge.size()) ? Quadratic::solve_cost(support, ridge)
                                       : iterative_cost(ridge.size());
}

}  // namespace foldwise::linear
