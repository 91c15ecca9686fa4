// The L-BFGS approximation of the inverse Hessian (Nocedal and Wright, algorithm 7.4).
#pragma once

#include <cstddef>
#include <vector>

namespace foldwise::optimization {

// The pair (s, y) from one step of a minimisation. `Vector` is an Eigen vector.
template <class Vector>
struct CorrectionPair {
  Vector step;
  Vector gradient_delta;              // change in the gradient over the step
  typename Vector::Scalar curvature;  // step . gradient_delta, which must be positive
};

// Multiplies `direction` by the approximate inverse Hessian, using the two-loop recursion.
// `corrections` is not empty and is ordered from oldest to newest.
template <class CorrectionPairs, class Vector>
Vector apply_inverse_hessian(const CorrectionPairs& corrections, Vector direction) {
  std::vector<typename Vector::Scalar> alphas(corrections.size());
  for (size_t i = corrections.size(); i-- > 0;) {
    alphas[i] = corrections[i].step.dot(direction) / corrections[i].curvature;
    direction -= alphas[i] * corrections[i].gradient_delta;
  }
  direction *= corrections.back().curvature /
               corrections.back().gradient_delta.dot(corrections.back().gradient_delta);
  for (size_t i = 0; i < corrections.size(); ++i) {
    const auto alpha_minus_beta =
        alphas[i] - corrections[i].gradient_delta.dot(direction) / corrections[i].curvature;
    direction += alpha_minus_beta * corrections[i].step;
  }
  return direction;
}

}  // namespace foldwise::optimization
