// The warnings of a finished search, in plain words, each only when it applies.
#pragma once

#include "engine/finalization/search_result.hpp"

namespace foldwise {

// `refit_warnings` are the components' own warnings during the refit.
std::vector<Warning> collect_search_warnings(const Search& search,
                                             const SearchResult& search_result,
                                             const std::vector<Warning>& refit_warnings);

// The most frequent failure messages with their counts, one per line.
std::string format_failure_causes(const std::deque<Trial>& trials);

}  // namespace foldwise
