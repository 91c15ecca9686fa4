// An iterative solver for symmetric positive semi-definite systems.
#pragma once

#include "linear/dense.hpp"

namespace foldwise::linear {

using Operator = std::function<Dense(const Dense&)>;

struct IterativeSolution {
  Dense x;
  size_t iterations = 0;
  bool converged = false;
};

// Preconditioned conjugate gradients from zero, until the residual has shrunk by `tolerance`.
// Every iterate lowers the quadratic, so one that is cut short is still a descent direction.
IterativeSolution solve_conjugate_gradient(const Operator& product, const Operator& precondition,
                                           Dense rhs, double tolerance, size_t max_iterations);

// Solves (A + shift I) x = rhs for several shifts, with the products that the smallest shift alone
// needs (Frommer and Maass, 1999): every shift's residual is a multiple of that one's. It allows no
// preconditioner.
class ShiftedSystems {
 public:
  // `shifts` must be in descending order, and must outlive this object.
  ShiftedSystems(Dense rhs, std::span<const double> shifts, double tolerance);

  // Iterates until this shift's residual has shrunk by the tolerance. Calls must be in order of
  // `shift`.
  IterativeSolution solve(size_t shift, const Operator& product, size_t max_iterations);

 private:
  struct System {
    IterativeSolution solution;
    Dense direction;
    double residual_ratio = 1;  // its residual divided by the smallest shift's
    double previous_residual_ratio = 1;
  };

  // Advances the systems from `first` on. False if no step can be taken.
  bool step(size_t first, const Operator& product);

  std::span<const double> shifts_;
  Dense residual_;           // of the smallest shift
  double squared_residual_;  // squared norm of residual_
  double threshold_;
  double previous_alpha_ = 1;
  double previous_beta_ = 0;
  std::vector<System> systems_;
};

}  // namespace foldwise::linear
