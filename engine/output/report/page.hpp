// report.html: one file that holds a search's results, and the scripts that draw them.
#pragma once

#include "engine/output/result_json.hpp"

namespace foldwise {

std::string render_report(const Search& search, const SearchResult& search_result, const Json& head,
                          const Leaderboard& leaderboard);

}  // namespace foldwise
