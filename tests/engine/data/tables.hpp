// Reads small tables and puts what they hold in forms that are easy to compare.
#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <string>
#include <vector>

#include "engine/data/csv/csv.hpp"

namespace foldwise::test {

using Strings = std::vector<std::string>;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::IsNan;

inline std::unique_ptr<Table> csv(std::string_view text, const CsvOptions& options = {}) {
  return parse_csv(text, "t.csv", options);
}

inline Column read_one(const Table& table, const ColumnRequest& request = {}) {
  return table.read({&request, 1})[0];
}

// Each row's level, or "-" where it is missing.
inline Strings row_levels(const Column& column) {
  Strings levels;
  for (const double value : column.values) {
    levels.push_back(std::isnan(value) ? "-" : column.levels.at(static_cast<size_t>(value)));
  }
  return levels;
}

inline Strings names_of(const Table& table) {
  return {table.names().begin(), table.names().end()};
}

// Every column with its inferred kind, as in "x number: 1 2; y category: a b; ".
inline std::string contents(const Table& table) {
  std::string text;
  for (size_t i = 0; i < table.names().size(); ++i) {
    const Column column = read_one(table, {i});
    text += fmt::format("{} {}:", table.names()[i], get_kind_name(column.kind));
    if (column.levels.empty()) {
      for (const double value : column.values) text += fmt::format(" {}", value);
    } else {
      for (const std::string& level : row_levels(column)) text += " " + level;
    }
    text += "; ";
  }
  return text;
}

// The message of the failure that `action` must throw.
template <class Action>
std::string refusal_of(const Action& action) {
  try {
    action();
  } catch (const Failure& failure) {
    return failure.what();
  }
  return "nothing was refused";
}

inline std::string refusal(std::string_view text, const CsvOptions& options = {}) {
  return refusal_of([&] { contents(*csv(text, options)); });
}

inline std::string repeated(std::string_view text, size_t times) {
  std::string result;
  while (times-- > 0) result += text;
  return result;
}

}  // namespace foldwise::test
