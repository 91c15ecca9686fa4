// Turns least-squares estimates of the class indicators into log-odds.
#pragma once

#include <array>
#include <span>

#include "kernel_ridge/kernel.hpp"

namespace foldwise::kernel_ridge {

// A class's logit is a mixture of its estimate, which suits classes that hardly overlap, and of
// the estimate's logarithm, which is right where the estimates are probabilities already.
struct Link {
  // By maximum likelihood, on rows that the estimates were not fitted to. `outputs` has a column
  // for each: an estimate per class, or only the second class's of two.
  static Link fit(const FloatMatrix& outputs, std::span<const size_t> labels,
                  std::span<const double> weights);

  void to_logits(const Eigen::VectorXf& outputs, std::span<double> logits) const;

  template <class Archive>
  void state(Archive& archive) {
    archive(linear, logarithmic);
  }

  double linear = 0.3;
  double logarithmic = 0.7;
};

}  // namespace foldwise::kernel_ridge
