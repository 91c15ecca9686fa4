// The boosting loop.
#pragma once

#include "boosting/binned_matrix.hpp"
#include "boosting/ensemble.hpp"

namespace foldwise::boosting {

struct BoostingResult {
  // The number of iterations that a fit with this `max_iter` retains.
  [[nodiscard]] size_t get_retained_iterations(size_t max_iter) const {
    return retained_iterations[std::min(max_iter, retained_iterations.size() - 1)];
  }

  Ensemble ensemble;
  std::vector<size_t> retained_iterations;  // indexed by the number of iterations run
};

// An iteration depends on neither max_iter nor the iterations after it.
BoostingResult fit_boosting(sdk::Params params, const sdk::Dataset& train, const BinnedMatrix& data,
                            const sdk::Context& context);

}  // namespace foldwise::boosting
