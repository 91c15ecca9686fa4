// The points tried before a surrogate model can be fitted (the initial design): a scrambled Sobol
// sequence.
#pragma once

#include <foldwise/sdk/search.hpp>

namespace foldwise::bayes {

// Point `index` of the Sobol sequence under Owen's scrambling. In each dimension, the first 2^k
// points fall one into each of 2^k equal intervals.
sdk::Point generate_sobol_point(size_t dimensions, uint64_t index, uint64_t seed);

}  // namespace foldwise::bayes
