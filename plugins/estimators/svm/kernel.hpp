// The four kernels, each computed from squared Euclidean distances.
//
// The solver never sees K(x, y), only the separation
//
//   S(x, y) = (K(x, x) + K(y, y)) / 2 - K(x, y),
//
// half the squared distance in feature space. The dual coefficients sum to zero, so putting -S for
// K changes the decision function by a constant, which the bias absorbs. S has no large common
// part, so it survives rounding to float where K does not: under a tiny gamma, or far from the
// origin.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace foldwise::svm {

enum class KernelKind : uint8_t { kRbf, kLinear, kPoly, kSigmoid };

struct Kernel {
  // Whether the dual is convex, so that where the solver starts does not decide where it ends.
  [[nodiscard]] bool is_convex() const {
    return kind != KernelKind::kSigmoid && (kind != KernelKind::kPoly || coef0 >= 0);
  }
  // Estimated nanoseconds that one separation takes.
  [[nodiscard]] double cost() const;

  template <class Archive>
  void state(Archive& archive) {
    archive(kind, degree, gamma, coef0, is_narrow);
  }

  KernelKind kind = KernelKind::kRbf;
  uint32_t degree = 3;
  double gamma = 1;
  double coef0 = 0;
  // An RBF kernel that is near zero for most pairs. Predictions then use S - 1, which is -K,
  // because only K's small values rank the rows that are far from every support vector.
  bool is_narrow = false;
};

enum class Purpose : uint8_t { kSolving, kPredicting };

// The squared norms of one point and of the padded panels of points that it is compared with.
struct Norms {
  double query_norm;
  std::span<const double> target_norms;
};

// Turns squared distances into separations. `out` may be `squared`.
void compute_separations(const Kernel& kernel, Purpose purpose, Norms norms, const float* squared,
                         float* out);

}  // namespace foldwise::svm
