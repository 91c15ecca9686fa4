// Weighted least squares on one set of rows, prepared once for any number of penalties.
#pragma once

#include <memory>

#include "linear/newton.hpp"

namespace foldwise::linear {

struct Solution {
  linalg::Affine model;
  bool converged = true;
};

// What the problem is prepared for: solve_ridge(), or ElasticPath for one penalty or for many.
enum class SolverKind { kRidge, kSingleDescent, kDescentPath };

// Holds the Gram matrix if the data is tall, the rows' kernel matrix if it is wide, and neither if
// that would cost more than iterating over the rows.
class LeastSquares {
 public:
  // `x` must outlive it. `weights` are empty if all are 1.
  LeastSquares(const sdk::Matrix& x, Dense targets, std::span<const double> weights, bool intercept,
               SolverKind solver_kind, const sdk::Context& context);

  // Minimises the weighted squares plus alpha |w|^2. With alpha 0 it gives the solution of least
  // norm, taking singular values up to `cutoff` times the largest as zero.
  [[nodiscard]] Solution solve_ridge(double alpha, double cutoff, const StoppingCriteria& limits,
                                     const sdk::Context& context) const;

  // How many penalties, from `min_alpha` up, solve_ridge_group() should take at once; 1 if it is
  // not applicable or would gain nothing. At most get_max_group_size() of the coefficient count.
  [[nodiscard]] size_t choose_group_size(double min_alpha, const sdk::Context& context) const;
  static size_t get_max_group_size(size_t coefficients);
  // Calls on_solution(index, solution) with the solve_ridge() result for each of the descending
  // `alphas`, as soon as it is known. The whole group takes about the time of the last alone.
  void solve_ridge_group(std::span<const double> alphas, const StoppingCriteria& limits,
                         const std::function<void(size_t, const Solution&)>& on_solution,
                         const sdk::Context& context) const;

  // True if some column varies, but by less than `cutoff` times what another does.
  [[nodiscard]] bool has_negligible_column(double cutoff, const sdk::Context& context) const;
  [[nodiscard]] double total_weight() const { return total_weight_; }
  [[nodiscard]] size_t bytes() const;
  // Estimated memory, in addition to bytes(), of solving for `penalties` penalties at once.
  [[nodiscard]] size_t estimate_solve_bytes(size_t penalties) const {
    return 24 * (products_.size() + penalties * moments_.size() + targets_.size());
  }

 private:
  friend class ElasticPath;

  struct Scales {
    Vector squares;  // of each column, with the penalty
    double typical;
  };
  struct Inverse {
    Operator apply;
    bool accurate;  // enough to need no correction
  };

  // X' W (fraction * targets - X coef), for the centred design X; and perhaps the design's Gram
  // matrix.
  [[nodiscard]] SweepResult sweep_residuals(const Dense& coef, double fraction, bool with_gram,
                                            const sdk::Context& context) const;
  // For wide data: products with the design, centred and with each row scaled by sqrt_weights_.
  [[nodiscard]] Dense multiply_scaled(const Dense& coef, const sdk::Context& context) const;
  [[nodiscard]] Dense multiply_scaled_transposed(const Dense& elements,
                                                 const sdk::Context& context) const;
  void centre_moments(Dense& moments) const;
  [[nodiscard]] Inverse make_inverse(double alpha, double cutoff,
                                     const sdk::Context& context) const;
  [[nodiscard]] Dense solve_directly(const Inverse& inverse, double alpha,
                                     const sdk::Context& context) const;
  [[nodiscard]] Solution make_solution(Dense coef, bool converged) const;
  [[nodiscard]] Solution make_solution(std::span<const IterativeSolution> by_target) const;
  [[nodiscard]] Scales compute_scales(double alpha, const sdk::Context& context) const;
  [[nodiscard]] Dense multiply_by_gram(const Dense& coef, const sdk::Context& context) const;
  [[nodiscard]] Solution solve_iteratively(double alpha, const StoppingCriteria& limits,
                                           const sdk::Context& context) const;

  Design design_;
  Curvature rows_;       // the weights
  Vector sqrt_weights_;  // of the weights, if the data is wide
  double total_weight_;
  Vector means_;  // of the design's columns; zero without an intercept
  Vector target_means_;
  Dense targets_;                  // centred
  Vector target_sums_of_squares_;  // each target's weighted squares, for descents
  Dense moments_;                  // X' W targets_
  Dense products_;
  bool wide_;
};

// Solves for one elastic net penalty after another, each from the last solution.
class ElasticPath {
 public:
  ElasticPath(const LeastSquares& problem, const sdk::Context& context);

  // Minimises half the weighted squares plus the penalty.
  Solution solve(const Penalty& penalty, const StoppingCriteria& limits);

 private:
  bool descend_all_targets(const Penalty& penalty, double fraction, double relative, size_t rounds);

  const LeastSquares& problem_;
  const sdk::Context& context_;
  std::vector<std::unique_ptr<Quadratic>> quadratics_;  // one per target
  Dense coef_;
  double l1_;  // at which coef_ is the solution
};

}  // namespace foldwise::linear
