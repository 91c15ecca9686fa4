// The leading singular vectors of an operand, found exactly or by subspace iteration.
#pragma once

#include "decomposition/eigenpairs.hpp"
#include "decomposition/operand.hpp"

namespace foldwise::decomposition {

struct SolverOptions {
  enum class Method : uint8_t { kExact, kConverged, kApproximate };

  Method method = Method::kExact;
  size_t oversamples = 10;
  size_t iterations = 5;  // for kApproximate
};

// Whether to eigendecompose the Gram matrix directly: either `solver_options` requires it, or it is
// the cheaper way to `count` eigenpairs.
bool should_solve_exactly(const Operand& operand, size_t count,
                          const SolverOptions& solver_options);

// At least `count` leading eigenpairs of the Gram matrix, without forming it.
Spectrum run_subspace_iteration(const Operand& operand, size_t count,
                                const SolverOptions& solver_options, const sdk::Context& context);

// The first `count` right singular vectors of the input, each with its largest entry positive.
Dense compute_principal_axes(const Operand& operand, const Spectrum& spectrum, size_t count);

}  // namespace foldwise::decomposition
