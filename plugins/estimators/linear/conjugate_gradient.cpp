// The method of conjugate gradients.
#include "linear/conjugate_gradient.hpp"

#include <utility>

namespace foldwise::linear {

IterativeSolution solve_conjugate_gradient(const Operator& product, const Operator& precondition,
                                           Dense rhs, double tolerance, size_t max_iterations) {
  IterativeSolution result{Dense::Zero(rhs.rows(), rhs.cols())};
  Dense direction = precondition(rhs);
  double residual = inner_product(rhs, direction);
  const double threshold = tolerance * tolerance * residual;
  while (residual > threshold && result.iterations < max_iterations) {
    const Dense operator_product = product(direction);
    const double curvature = inner_product(direction, operator_product);
    if (!(curvature > 0)) {
      if (result.iterations == 0) result.x = direction;
      break;
    }
    ++result.iterations;
    result.x += (residual / curvature) * direction;
    rhs -= (residual / curvature) * operator_product;
    const Dense preconditioned = precondition(rhs);
    const double next = inner_product(rhs, preconditioned);
    direction = preconditioned + (next / residual) * direction;
    residual = next;
  }
  result.converged = residual <= threshold;
  return result;
}

ShiftedSystems::ShiftedSystems(Dense rhs, std::span<const double> shifts, double tolerance)
    : shifts_(shifts),
      residual_(std::move(rhs)),
      squared_residual_(inner_product(residual_, residual_)),
      threshold_(tolerance * tolerance * squared_residual_),
      systems_(shifts.size()) {
  for (auto& system : systems_) {
    system.solution.x = Dense::Zero(residual_.rows(), residual_.cols());
    system.solution.converged = squared_residual_ <= threshold_;
    system.direction = residual_;
  }
}

IterativeSolution ShiftedSystems::solve(size_t shift, const Operator& product,
                                        size_t max_iterations) {
  IterativeSolution& solution = systems_[shift].solution;
  while (!solution.converged && solution.iterations < max_iterations && step(shift, product))
    continue;
  return std::move(solution);
}

bool ShiftedSystems::step(size_t first, const Operator& product) {
  const Dense& seed_direction = systems_.back().direction;
  const Dense operator_product = product(seed_direction) + shifts_.back() * seed_direction;
  const double curvature = inner_product(seed_direction, operator_product);
  if (!(curvature > 0)) return false;
  const double alpha = squared_residual_ / curvature;
  residual_ -= alpha * operator_product;
  const double next = inner_product(residual_, residual_);
  const double beta = next / squared_residual_;
  for (size_t s = first; s < systems_.size(); ++s) {
    auto& [solution, direction, residual_ratio, previous_residual_ratio] = systems_[s];
    if (solution.converged) continue;
    const double ratio = 1 / (1 + alpha * (shifts_[s] - shifts_.back()) +
                              alpha * previous_beta_ / previous_alpha_ *
                                  (1 - residual_ratio / previous_residual_ratio));
    previous_residual_ratio = std::exchange(residual_ratio, ratio * residual_ratio);
    solution.x += (ratio * alpha) * direction;
    direction = residual_ratio * residual_ + (ratio * ratio * beta) * direction;
    ++solution.iterations;
    solution.converged = residual_ratio * residual_ratio * next <= threshold_;
  }
  squared_residual_ = next;
  previous_alpha_ = alpha;
  previous_beta_ = beta;
  return true;
}

}  // namespace foldwise::linear
