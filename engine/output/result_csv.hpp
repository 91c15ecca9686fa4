// The CSV files that Foldwise writes.
#pragma once

#include "engine/output/result_json.hpp"
#include "engine/platform/file/file.hpp"

namespace foldwise {

// One row per listed trial, under the column names of scikit-learn's cv_results_.
std::string format_cv_results_csv(const Problem& problem, const Leaderboard& leaderboard);

// The final model's predictions for each fold's test rows, as far as `search_result` has them.
void write_out_of_fold_csv(const Search& search, const SearchResult& search_result,
                           const ByteSink& write);

}  // namespace foldwise
