// Picks the trials that the Gaussian process models once there are too many for it.
#pragma once

#include "bayes/gp/kernel.hpp"

namespace foldwise::bayes::gp {

// At most `count` rows, starting with `best`. They are, in rotation, the nearest to the best, for
// detail where it matters; the farthest from all taken so far, so that no region looks unexplored;
// and the latest, so that a mistake is not repeated. Every prefix is therefore such a subset too.
std::vector<size_t> select_representative_rows(const Kernel& kernel, const Rows& rows, size_t best,
                                               size_t count);

}  // namespace foldwise::bayes::gp
