// From dual coefficients to predictions.
#pragma once

#include <foldwise/sdk/context.hpp>
#include <foldwise/sdk/predictions.hpp>

#include "svm/kernel_matrix.hpp"

namespace foldwise::svm {

// One machine (a binary SVM) for each pair of classes, in the order (0, 1), (0, 2), ... (1, 2),
// ..., and positive for the pair's first class. Regression has one machine, and all its points have
// label 0.
struct OneVsOne {
  [[nodiscard]] size_t opponent_count() const { return classes == 0 ? 1 : classes - 1; }
  [[nodiscard]] size_t machine_count() const {
    return classes == 0 ? 1 : classes * (classes - 1) / 2;
  }
  // A class's opponents are the other classes, in order.
  [[nodiscard]] size_t get_machine_index(size_t label, size_t opponent) const {
    const size_t first = std::min(label, opponent);
    const size_t second = opponent < label ? label : opponent + 1;
    return first * classes - first * (first + 1) / 2 + second - first - 1;
  }

  size_t classes = 0;
};

struct Solution {
  // Returns the solution with the coefficient of points[k] at index k. Repeated points, which are
  // padding, get zeros.
  [[nodiscard]] Solution reindex(std::span<const int32_t> points, OneVsOne one_vs_one) const;

  template <class Archive>
  void state(Archive& archive) {
    archive(coefficients, biases, break_ties);
  }

  kernels::Aligned<double> coefficients;  // per opponent, then per point
  std::vector<double> biases;             // one for each machine
  bool break_ties = false;
};

// The points that have a coefficient in any of the solutions.
std::vector<int32_t> find_support_vectors(std::span<const Solution> solutions, OneVsOne one_vs_one);

struct Hyperplanes {
  std::vector<double> slopes;  // machine by machine, one for each column
  std::vector<double> intercepts;
};

// The machines of a linear kernel, signed as scikit-learn's coef_ and intercept_ are.
Hyperplanes compute_hyperplanes(const kernels::Layout& layout, const Points& points,
                                std::span<const int32_t> labels, const Solution& solution,
                                OneVsOne one_vs_one);

// Writes a row's prediction from its machines' values. `scores` is scratch, two for each class.
void write_prediction(std::span<const double> values, OneVsOne one_vs_one, bool break_ties,
                      size_t row, const sdk::Predictions& out, std::span<double> scores);

// Predicts the matrix's rows under each solution over its columns. Computes each entry once.
void predict_rows(const KernelMatrix& matrix, OneVsOne one_vs_one,
                  std::span<const Solution> solutions, std::span<const sdk::Predictions> outputs,
                  const sdk::Context& context);

}  // namespace foldwise::svm
