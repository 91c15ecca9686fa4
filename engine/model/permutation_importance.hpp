// Finds the columns that a model relies on, by shuffling them.
#pragma once

#include "engine/model/evaluate.hpp"

namespace foldwise {

// The score decrease when each input column is shuffled (Breiman, 2001), on at most 10,000 rows:
// {"scoring", "score", "rows", "importances": [{"column", "mean", "std"}]}, greatest first.
Json permutation_importance(const Model& model, LabeledData rows, const ScorerPtr& scorer,
                            size_t repeats, uint64_t seed);

}  // namespace foldwise
