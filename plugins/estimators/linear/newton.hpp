// Newton's method for a penalised loss, with warm starts from one penalty to the next.
#pragma once

#include "linear/conjugate_gradient.hpp"
#include "linear/coordinate_descent.hpp"

namespace foldwise::linear {

struct StoppingCriteria {
  double tol = 0;
  size_t max_iter = 0;
};

// With an l1 penalty each step minimises the quadratic model by coordinate descent. Otherwise it
// comes from conjugate gradients, preconditioned by the Hessian's diagonal or by a Cholesky factor
// of each output's block. The factors are refreshed once the iterations since the last refresh have
// cost as much as a refresh: plain Newton for few columns, Newton-CG for many, and a blend in
// between. The Hessian's products are in single precision; the gradient, and so the optimum, is in
// double.
class Newton {
 public:
  Newton(const Design& design, const Loss& loss, const sdk::Context& context);

  void start_from(Dense coef);
  // True if the last step's predicted decrease is a small enough fraction of the objective. That
  // test does not depend on the scale of the columns.
  bool minimise(const Penalty& penalty, const StoppingCriteria& limits);
  [[nodiscard]] const Dense& coef() const { return coef_; }

 private:
  IterativeSolution compute_smooth_step(const Penalty& penalty);
  IterativeSolution compute_proximal_step(const Penalty& penalty, double goal);
  [[nodiscard]] SweepResult evaluate(const Dense& coef);
  // The cost of the next refresh of the factors, in CG iterations; infinite if they would not fit
  // in memory.
  [[nodiscard]] double get_refresh_cost() const {
    return blocks_.empty() ? first_refresh_cost_ : refresh_cost_;
  }
  [[nodiscard]] bool always_refreshes() const { return loss_.outputs == 1 && refresh_cost_ < 2.5; }
  void refresh_blocks();
  void factor_blocks(const Vector& ridge);
  void precondition(Dense& residual) const;
  [[nodiscard]] bool is_full_hessian_cheaper() const;
  [[nodiscard]] Dense compute_hessian() const;

  const Design& design_;
  const Loss& loss_;
  const sdk::Context& context_;
  Dense coef_;
  Curvature curvature_;
  SweepResult evaluation_;  // the loss's gradient and value, and its Hessian if that comes cheaply

  std::vector<Dense> blocks_;   // of the loss's Hessian, at an earlier point
  Dense pooled_;                // the sum of the first blocks, per unit of weight
  double sample_fraction_ = 1;  // maximum row fraction used for later blocks
  std::vector<Cholesky> factors_;
  Dense scale_;           // the inverse of the Hessian's diagonal, while there are no factors
  double scale_age_ = 0;  // in iterations
  double first_refresh_cost_;
  double refresh_cost_;
  double iterations_since_refresh_ = 0;
};

}  // namespace foldwise::linear
