// The documents that describe a finished search. docs/results.md defines their fields.
#pragma once

#include "engine/finalization/search_result.hpp"
#include "engine/output/leaderboard.hpp"

namespace foldwise {

// The result document without its "trials".
Json make_result_head(const Search& search, const SearchResult& search_result,
                      const Leaderboard& leaderboard);

// The whole result.
std::string format_result(const Problem& problem, const Json& head, const Leaderboard& leaderboard);

// The user's spec with the best trial as its pipeline and nothing left to search.
Json make_best_spec(const Search& search, const SearchResult& search_result);

Json serialize_warnings(const std::vector<Warning>& warnings);

}  // namespace foldwise
