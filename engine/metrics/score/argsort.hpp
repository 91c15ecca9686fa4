// Sorts scores, which is most of the work of ranking them.
#pragma once

#include "engine/data/split/targets.hpp"

namespace foldwise {

// Stable argsort in ascending order. `values` must not contain NaN. If `tied` is not null, it
// receives for each sorted position whether the value equals the previous one.
Rows argsort_values(std::span<const double> values, std::vector<uint8_t>* tied = nullptr);

}  // namespace foldwise
