// Type inference: converts a text column of any table to numbers, dates, categories or free text.
#pragma once

#include <cmath>
#include <limits>
#include <optional>
#include <string>

#include "engine/data/matrix/float_range.hpp"
#include "engine/data/table/numbers.hpp"
#include "engine/data/table/string_dictionary.hpp"
#include "engine/data/table/table.hpp"

namespace foldwise {

constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

// The format of a table's values. Unset options are inferred for each column.
struct ParseOptions {
  // The decimal mark to try first, or zero.
  [[nodiscard]] char get_decimal_mark(const ColumnRequest& request) const {
    return decimal.value_or(request.expected.decimal != 0 ? request.expected.decimal
                                                          : default_decimal);
  }
  // Zero if the column's two-digit years must decide.
  [[nodiscard]] int get_century_start(const ColumnRequest& request) const {
    return century_start.value_or(request.expected.century_start);
  }
  [[nodiscard]] const NaValues& get_na_values(const ColumnRequest& request) const {
    return request.missing != nullptr ? *request.missing : missing;
  }

  std::optional<char> decimal;
  std::optional<bool> day_first;
  std::optional<int> century_start;
  std::optional<bool> merge_label_case;  // whether "Yes" and "yes" are one class
  NaValues missing;
  // The decimal mark inferred from the entire table, or zero. It resolves "1.234" and "1,234".
  char default_decimal = '.';
  bool from_file = false;  // so messages may name the options for reading files
  bool verbatim = false;   // each non-empty string is a level, without normalization
};

// `table` is used only for the locations in messages.
Column infer_typed_column(StringDictionary dictionary, const ColumnRequest& request,
                          const ParseOptions& parse_options, const Table& table);

}  // namespace foldwise
