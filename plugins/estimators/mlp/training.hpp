// The solvers. Each advances an iteration at a time, so one run serves every max_iter.
#pragma once

#include <memory>
#include <numeric>

#include "mlp/objective.hpp"

namespace foldwise::mlp {

class Solver {
 public:
  virtual ~Solver() = default;

  // Runs one epoch or iteration. Returns false once the stopping rule is met.
  virtual bool run_iteration() = 0;
  // The parameters to use if training ends now.
  [[nodiscard]] virtual const Floats& result() const = 0;
};

// The arguments must outlive the solver.
std::unique_ptr<Solver> make_stochastic_solver(sdk::Params params, const Network& network,
                                               const TrainingSet& training_set, Floats start,
                                               const sdk::Context& context);
std::unique_ptr<Solver> make_lbfgs_solver(sdk::Params params, const Network& network,
                                          const TrainingSet& training_set, Floats start,
                                          const sdk::Context& context);

inline void require_finite(double loss) {
  if (!std::isfinite(loss)) {
    throw sdk::Failure(
        "the network's loss overflowed; set standardize, scale the data or lower "
        "learning_rate_init");
  }
}

inline std::vector<int32_t> make_row_indices(size_t count) {
  std::vector<int32_t> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

}  // namespace foldwise::mlp
