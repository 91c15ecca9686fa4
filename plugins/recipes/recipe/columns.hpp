// Decides, from each column's profile, how it is to be used.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace foldwise::recipe {

using Json = nlohmann::ordered_json;
using Names = std::vector<std::string>;

// The decisions and warnings that are reported to the user.
struct DecisionLog {
  void add_decision(const std::string& subject, const std::string& decision) {
    decisions.push_back({{"about", subject}, {"decision", decision}});
  }

  Json decisions = Json::array();
  Json warnings = Json::array();
};

struct ColumnRoles {
  ColumnRoles(const Json& request, DecisionLog& decision_log);

  Names named_columns;  // every column outside the sparse block
  Names numeric_columns;
  // Numeric columns whose values repeat often enough to be target-encoded as well.
  Names recurring_columns;
  Names date_columns;
  Names categorical_columns;
  Names high_cardinality_columns;  // too many levels for one-hot encoding
  Names text_columns;
  // A level in `categorical_columns` may occur in a single training row.
  bool has_rare_levels = false;
  bool has_missing_numbers = false;
  bool has_excluded_columns = false;  // some column varies, yet is not used
  // If there are too many numeric columns for the row count, the k of SelectKBest for most
  // estimators; otherwise 0.
  size_t selected_count = 0;
  size_t non_binary_count = 0;           // numeric columns with over two values
  bool has_non_negative_target = false;  // regression only
  size_t level_count = 0;                // total over `categorical_columns`
  size_t sparse_column_count = 0;
  size_t rows = 0;
  size_t classes = 0;
};

}  // namespace foldwise::recipe
