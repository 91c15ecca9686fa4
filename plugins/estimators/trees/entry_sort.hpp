// Sorts entries by code.
#pragma once

#include <span>
#include <vector>

#include "trees/rank_encoded_matrix.hpp"

namespace foldwise::trees {

// Sorts stably by code, all of which lie from `low` to `high`. The result is in `entries` or in
// `scratch`, which must be as large.
std::span<Entry> sort_entries_in_range(std::span<Entry> entries, uint32_t low, uint32_t high,
                                       Entry* scratch);

// Sorts stably by code, for any codes including kMissingCode. The vectors must have equal sizes,
// and may be swapped.
void sort_entries(std::vector<Entry>& entries, std::vector<Entry>& scratch);

}  // namespace foldwise::trees
