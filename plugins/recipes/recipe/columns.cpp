#include "recipe/columns.hpp"

#include <algorithm>
#include <cctype>
#include <foldwise/sdk/ascii.hpp>
#include <foldwise/sdk/predictions.hpp>

namespace foldwise::recipe {
namespace {

constexpr size_t kMaxOneHotLevels = 48;
// With fewer rows, all values can be distinct by chance.
constexpr double kMinRowsForIdentifier = 30;
constexpr size_t kMaxListedNames = 6;
constexpr size_t kMaxRecurringEncodedColumns = 32;
constexpr double kRowsPerRecurringValue = 20;

bool has_identifier_name(std::string name) {
  const bool has_camel_case_suffix = name.size() > 2 &&
                                     (name.ends_with("Id") || name.ends_with("ID")) &&
                                     name[name.size() - 3] >= 'a' && name[name.size() - 3] <= 'z';
  for (char& c : name) c = sdk::ascii_lower(c);
  const std::string last = name.substr(name.find_last_of(" _-.") + 1);
  return has_camel_case_suffix || last == "id" || last == "uuid" || last == "key";
}

// The counts of non-missing and of distinct values: in the full column if the profile has counted
// them there, else in its sample.
std::pair<double, double> get_value_counts(const Json& column, double rows) {
  if (!column.contains("cardinality")) return {column["sampled"], column["distinct"]};
  return {rows - column["missing"].get<double>(), column["cardinality"]};
}

// Whether a numeric column is a key with many recurring values, such as a customer's number.
bool is_recurring_key(const Json& column, double rows) {
  const auto [present, distinct] = get_value_counts(column, rows);
  return column.contains("cardinality") && has_identifier_name(column["name"]) &&
         distinct > kMaxOneHotLevels && 2 * distinct <= present;
}

// Returns why the column cannot predict new rows, or null if it is usable.
const char* find_exclusion_reason(const Json& column, double rows) {
  if (column["constant"]) return "it is constant";
  const double sampled = column["sampled"];
  const auto [present, distinct] = get_value_counts(column, rows);
  if (column["stated"] || present < kMinRowsForIdentifier || distinct < 0.95 * present)
    return nullptr;
  if (column.contains("words")) return column["words"] < 1.5 ? "it is an identifier" : nullptr;
  if (column["type"] != "number" || !column["whole"]) return nullptr;
  // Integers in so narrow a range would repeat unless they were assigned one per row.
  const double span = column["high"].get<double>() - column["low"].get<double>();
  if (distinct == present && span < std::min(20.0, 1 + sampled / 30) * rows)
    return "it is a row number";
  return has_identifier_name(column["name"]) ? "it is an identifier" : nullptr;
}

std::string format_name_list(const Names& names) {
  std::string text;
  for (size_t i = 0; i < std::min(names.size(), kMaxListedNames); ++i)
    text += (i > 0 ? ", " : "") + names[i];
  if (names.size() > kMaxListedNames)
    text += " and " + std::to_string(names.size() - kMaxListedNames) + " more";
  return text;
}

}  // namespace

ColumnRoles::ColumnRoles(const Json& request, DecisionLog& decision_log)
    : sparse_column_count(request["sparse_columns"]),
      rows(request["rows"]),
      classes(request["class_sizes"].size()) {
  has_non_negative_target = classes == 0 && request["target_low"] >= 0;
  Names constant_columns;
  for (const Json& column : request["columns"]) {
    const std::string name = column["name"];
    named_columns.push_back(name);
    if (const char* reason = find_exclusion_reason(column, static_cast<double>(rows))) {
      if (column["constant"]) {
        constant_columns.push_back(name);
        continue;
      }
      decision_log.warnings.push_back(
          {{"code", "column_left_out"},
           {"message", "The column \"" + name + "\" is left out because " + reason +
                           ". To use it, give its type in \"column_types\"."}});
      has_excluded_columns = true;
      decision_log.add_decision("left out", name + ": " + reason);
    } else if (column["type"] == "number") {
      numeric_columns.push_back(name);
      has_missing_numbers |= column["missing"] > 0;
      const double distinct = column["distinct"];
      non_binary_count += distinct > 2 ? 1 : 0;
      if (distinct > 4 && kRowsPerRecurringValue * distinct < column["sampled"]) {
        recurring_columns.push_back(name);
      } else if (is_recurring_key(column, static_cast<double>(rows))) {
        high_cardinality_columns.push_back(name);
      }
    } else if (column["type"] == "date") {
      date_columns.push_back(name);
    } else if (column["type"] == "text") {
      text_columns.push_back(name);
    } else if (column["levels"] > kMaxOneHotLevels) {
      high_cardinality_columns.push_back(name);
    } else {
      categorical_columns.push_back(name);
      level_count += column["levels"].get<size_t>();
      has_rare_levels |= column["single_row_levels"] > 0 || request["spec"].contains("holdout");
    }
  }
  // Target encoding adds one column per class for each of these.
  if (recurring_columns.size() * sdk::output_count(classes) > kMaxRecurringEncodedColumns)
    recurring_columns.clear();
  const auto log_columns = [&](const char* subject, const Names& names, const std::string& suffix) {
    if (!names.empty()) decision_log.add_decision(subject, format_name_list(names) + suffix);
  };
  log_columns("left out", constant_columns, ": constant");
  if (numeric_columns.size() > 200 && 2 * numeric_columns.size() > rows)
    selected_count = std::clamp<size_t>(rows / 3, 20, 200);
  log_columns("numbers", numeric_columns,
              selected_count == 0 ? ""
                                  : ": all for a linear model, and each fold's best " +
                                        std::to_string(selected_count) + " for the others");
  log_columns("numbers", recurring_columns,
              ": also by target statistics for some learners, since their values recur");
  log_columns("categories", categorical_columns, "");
  log_columns("categories", high_cardinality_columns,
              ": by target statistics, since they have many values");
  log_columns("text", text_columns, ": by words and pairs of words");
  log_columns("dates", date_columns, ": by their parts");
}

}  // namespace foldwise::recipe
