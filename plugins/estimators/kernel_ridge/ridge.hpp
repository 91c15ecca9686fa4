// Exact kernel ridge regression on a few thousand rows, by Cholesky's method.
#pragma once

#include <foldwise/sdk/context.hpp>

#include "kernel_ridge/kernel.hpp"

namespace foldwise::kernel_ridge {

// The training rows, one in each column.
struct TrainingSet {
  FloatMatrix points;
  FloatMatrix targets;
  std::vector<float> weights;  // with a mean of 1
};

// A weighted sum of kernels, for each output.
struct KernelExpansion {
  // `scratch` is resized as needed.
  void evaluate(KernelType kernel_type, const float* point, std::vector<float>& scratch,
                Eigen::Ref<Eigen::VectorXf> out) const;

  template <class Archive>
  void state(Archive& archive) {
    archive(centres, offsets, coefficients);
  }

  Centres centres;
  std::vector<float> offsets;
  std::vector<float> coefficients;  // by output, then by centre
};

// The Cholesky factor of K + alpha / weights on `rows`. Its leading block is the factor for a
// prefix of `rows`.
class Ridge {
 public:
  // Raises alpha if rounding leaves the matrix indefinite. The arguments must outlive it.
  Ridge(const TrainingSet& training_set, std::span<const int32_t> rows, KernelType kernel_type,
        double alpha, const sdk::Context& context);

  // The fit to the first `count` of the rows; the others' coefficients are 0.
  [[nodiscard]] KernelExpansion solve(size_t count) const;

 private:
  const TrainingSet& training_set_;
  std::span<const int32_t> rows_;
  Centres centres_;
  FloatMatrix cholesky_factor_;
};

// Replaces the lower triangle by its Cholesky factor. False if it is not positive definite.
bool factor_in_place(const Eigen::Ref<FloatMatrix>& matrix, const sdk::Context& context);

}  // namespace foldwise::kernel_ridge
