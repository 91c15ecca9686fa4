// Fits all the machines of one model, for one C after another.
#pragma once

#include <optional>

#include "svm/decision.hpp"
#include "svm/dual.hpp"

namespace foldwise::svm {

// The training rows in the form that every kernel and C can use.
struct TrainingSet {
  TrainingSet(const sdk::Dataset& train, const sdk::Context& context);

  // All the points, centered on `centres` and rounded to float if there are any.
  [[nodiscard]] KernelColumns make_columns(std::span<const double> centres) const;

  OneVsOne one_vs_one;
  kernels::Layout layout;
  Points points;
  std::vector<int32_t> labels;  // empty for regression
  FloatRounding rounding;
  double element_variance = 0;       // of all elements together, which gamma="scale" divides by
  double mean_squared_distance = 0;  // the mean squared distance between two points
};

class Trainer {
 public:
  // `matrix` has the set's points as both rows and columns. `weights` scale C row by row, or are
  // empty. Kernel rows are cached in at most `bytes`.
  Trainer(const TrainingSet& set, const KernelMatrix& matrix, std::span<const double> targets,
          std::span<const double> weights, size_t bytes);

  // Solves every machine. `last` says that no other call follows.
  SolverResult solve(const SolverOptions& options, bool last, const sdk::Context& context);

  // The coefficients are indexed by the set's points.
  [[nodiscard]] Solution solution() const;
  // With a single machine: predicts the training rows from the gradient, without the kernel.
  void write_training_predictions(const sdk::Predictions& out) const;

 private:
  struct Machine {
    // The maximum memory of its row cache and its working set together.
    [[nodiscard]] size_t max_bytes() const { return 2 * dual.size() * dual.size() * sizeof(float); }

    size_t first;
    size_t second;
    std::vector<Block> blocks;
    DualSolver dual;
    std::optional<KernelRows> rows;
  };

  // Calls visit(variable, point, label) for each of the machine's variables that is not padding.
  template <class Visit>
  void for_each_variable(std::span<const Block> blocks, const Visit& visit) const;

  const TrainingSet& set_;
  KernelMatrix matrix_;
  size_t bytes_;
  std::vector<Machine> machines_;
};

}  // namespace foldwise::svm
