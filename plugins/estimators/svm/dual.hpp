// The dual problem that two-class SVC and SVR share:
//
//   maximise  t.b - epsilon |b|_1 - b'Kb / 2   where  sum(b) = 0  and  C low <= b <= C high.
//
// For SVC the target t is +1 or -1, epsilon is zero, and so is one bound of each coefficient.
#pragma once

#include <vector>

#include "svm/smo.hpp"

namespace foldwise::svm {

struct SolverOptions {
  double c;
  double epsilon;
  double tolerance;
  size_t step_limit;
  bool warm_start;  // start from the last solution
};

struct SolverResult {
  bool converged = true;
  double work = 0;  // roughly nanoseconds, counted from sizes and steps alone
};

// Works in rounds. Each shrinks the problem to the free variables and the worst violators, improves
// those by SMO in single precision, and brings the whole gradient up to date in double precision.
// So rounding does not build up, and the kernel rows of a round are computed together, on all
// threads. If the free variables are very many, each round takes only a subset of them.
class DualSolver {
 public:
  struct Term {
    double target;
    double low;
    double high;
  };

  explicit DualSolver(std::vector<Term> terms);

  // Throws if the kernel overflows.
  SolverResult solve(const SolverOptions& options, KernelRows& rows, const sdk::Context& context);

  [[nodiscard]] size_t size() const { return terms_.size(); }
  [[nodiscard]] double coefficient(size_t k) const { return variables_[k].value; }
  [[nodiscard]] double bias() const { return bias_; }
  // The decision function at a variable's own row.
  [[nodiscard]] double get_training_decision(size_t k) const { return kernel_product_[k] + bias_; }

 private:
  struct SlopeSummary {
    double max_up_slope;    // maximum of up_slopes_
    double min_down_slope;  // minimum of down_slopes_
    size_t free_count;
  };

  // As Variable::is_free after update_slopes(), but with a first test that is nearly always false.
  [[nodiscard]] bool is_free(size_t k) const {
    return up_slopes_[k] == down_slopes_[k] && variables_[k].value != 0;
  }
  [[nodiscard]] double compute_warm_start_scale(const SolverOptions& options) const;
  void initialize_variables(const SolverOptions& options);
  SlopeSummary update_slopes(double epsilon);
  [[nodiscard]] std::vector<uint8_t> select_retained_variables(
      bool has_many_free, std::span<const CoefficientUpdate> last_updates) const;
  [[nodiscard]] std::vector<int32_t> choose_working_set(const SlopeSummary& summary,
                                                        std::span<const uint8_t> retained,
                                                        size_t entering_count) const;

  std::vector<Term> terms_;
  std::vector<Variable> variables_;
  kernels::Aligned<double> kernel_product_;  // Kb
  std::vector<double> up_slopes_;            // as in WorkingSet
  std::vector<double> down_slopes_;
  double c_ = 0;
  double bias_ = 0;
};

}  // namespace foldwise::svm
