// Fits and scores one unit's members on their prepared fold.
#pragma once

#include "engine/execution/prepared.hpp"

namespace foldwise {

// A single member whose model is needed is fitted directly, since a chain returns only predictions.
inline bool is_chained(const Problem& problem, const Unit& unit) {
  return unit.members.size() > 1 || !problem.keeps_models();
}

// The bytes that the unit needs, regardless of its allowance.
size_t estimate_footprint(const Unit& unit, const PreparedFold& prepared);

// A member's failure is part of the result. Throws FW_CANCELLED if `execution` is interrupted.
UnitResult run_chain(const Problem& problem, const Unit& unit, const PreparedFold& prepared,
                     ExecutionContext& execution);

}  // namespace foldwise
