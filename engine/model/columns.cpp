#include "engine/model/columns.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "engine/platform/message/suggest.hpp"
#include "engine/platform/parallel/huge_pages.hpp"

namespace foldwise {

SchemaPtr Inputs::schema() const {
  if (sparse_cols > kMaxSparseColumns) {
    fail(FW_BAD_DATA, "the sparse matrix has {} columns, past the limit of {}", sparse_cols,
         kMaxSparseColumns);
  }
  Schema::Builder builder;
  for (const Named& column : named) builder.add(column.name, column.kind);
  std::array<char, 24> name{'x'};
  for (size_t col = 0; col < sparse_cols; ++col) {
    builder.add({name.data(), std::to_chars(&name[1], &name.back(), col).ptr}, FW_KIND_NUMBER);
  }
  return builder.build();
}

Features Inputs::read(const Table& table, const ParsingDefaults& parsing_defaults,
                      SchemaPtr input_schema, FormatHistory* history) const {
  const size_t table_sparse_cols = table.sparse() != nullptr ? table.sparse()->cols : 0;
  if (table_sparse_cols != sparse_cols) {
    fail(FW_BAD_DATA, "the model was fitted on {} sparse columns, but the table has {}",
         sparse_cols, table_sparse_cols);
  }
  const std::span<const std::string> table_names = table.names();
  std::unordered_map<std::string_view, size_t> index_by_name;
  // Columns usually keep their order, so a short scan avoids building a hash index for a wide
  // table.
  const auto find = [&](const std::string& name, size_t expected_index) {
    for (size_t col = expected_index; col < std::min(table_names.size(), expected_index + 4);
         ++col) {
      if (table_names[col] == name) return col;
    }
    while (index_by_name.size() < table_names.size())
      index_by_name.emplace(table_names[index_by_name.size()], index_by_name.size());
    const auto match = index_by_name.find(name);
    return match != index_by_name.end()
               ? match->second
               : require_column(table, name, "the model's input", FW_BAD_DATA);
  };
  std::vector<ColumnRequest> requests(named.size());
  std::vector<std::string_view> names(named.size());
  for (size_t i = 0; i < named.size(); ++i) {
    names[i] = named[i].name;
    requests[i] = {.index = find(named[i].name, i == 0 ? 0 : requests[i - 1].index + 1),
                   .kind = named[i].kind,
                   .known_levels = named[i].levels,
                   .allow_deferred = true};
  }
  return {table, parsing_defaults.read(table, std::move(requests), names, history),
          std::move(input_schema)};
}

size_t require_column(const Table& table, std::string_view name, std::string_view required_by,
                      fw_status status) {
  const std::optional<size_t> col = table.find(name);
  if (!col) {
    fail(status, "{}: the table has no column \"{}\"{}", required_by, name,
         suggest_name(name, table.names()));
  }
  return *col;
}

std::vector<double> read_required_values(const Table& table, size_t col, const Column& column,
                                         const Rows& rows, std::string_view role) {
  for (const int32_t row : rows) {
    if (std::isnan(column.values[row])) {
      fail(FW_BAD_DATA, "{}, column \"{}\": the {} is missing; fill it in or remove the row",
           table.describe_row(row), table.names()[col], role);
    }
  }
  return gather(column.values, rows);
}

std::vector<double> read_weights(const Table& table, size_t col, const Column& column,
                                 const Rows& rows) {
  std::vector<double> weights = read_required_values(table, col, column, rows, "weight");
  for (size_t i = 0; i < rows.size(); ++i) {
    if (weights[i] < 0) {
      fail(FW_BAD_DATA, "{}, column \"{}\": the weight {} is negative", table.describe_row(rows[i]),
           table.names()[col], weights[i]);
    }
  }
  if (std::all_of(weights.begin(), weights.end(), [](double weight) { return weight == 0; })) {
    fail(FW_BAD_DATA, "column \"{}\": every weight is 0", table.names()[col]);
  }
  return weights;
}

Rows find_present_rows(const Column& column) {
  Rows rows = make_large_vector<int32_t>(column.values.size());
  std::iota(rows.begin(), rows.end(), 0);
  if (are_in_float_range(column.values)) return rows;
  std::erase_if(rows, [&](int32_t row) { return std::isnan(column.values[row]); });
  return rows;
}

std::optional<Warning> check_missing_targets(const Table& table, const Rows& present,
                                             std::string_view name) {
  if (present.size() == table.rows()) return std::nullopt;
  return Warning{"missing_target", fmt::format("{} of {} rows have no \"{}\" and were left out.",
                                               table.rows() - present.size(), table.rows(), name)};
}

std::vector<double> take_present(Column& column) {
  if (!are_in_float_range(column.values))
    std::erase_if(column.values, [](double value) { return std::isnan(value); });
  return std::move(column.values);
}

}  // namespace foldwise
