// Subsamples the training rows for multi-fidelity strategies.
#pragma once

#include "engine/data/split/targets.hpp"

namespace foldwise {

// Returns ascending row indices: the latest rows if there are times, else random groups, else a
// stratified sample of rows. Every class is represented. For one seed, a smaller fraction gives a
// subset of a larger one.
Rows draw_subsample(const Targets& targets, double fraction, uint64_t seed);

}  // namespace foldwise
