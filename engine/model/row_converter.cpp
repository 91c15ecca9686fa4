#include "engine/model/row_converter.hpp"

#include <cmath>

#include "engine/data/table/memory_table.hpp"
#include "engine/data/table/type_inference.hpp"
#include "engine/data/table/unicode.hpp"

namespace foldwise {

RowConverter::RowConverter(const Model& model, std::vector<size_t> cell_indices)
    : model_(model), cell_indices_(std::move(cell_indices)) {
  const Signature& signature = model.signature();
  for (const Inputs::Named& column : signature.inputs.named) {
    auto& matcher = matchers_.emplace_back();
    if (!sdk::holds_strings(column.kind)) continue;
    const char decimal = ParseOptions().get_decimal_mark(
        {.expected = signature.parsing_defaults.get_expected_format(column.name, {})});
    matcher = std::make_unique<LevelMatcher>(
        column.levels, LevelMatcher::Options{.kind = column.kind, .decimal = decimal});
  }
}

LevelsPtr RowConverter::convert_level(size_t column, std::string_view text) const {
  const Inputs::Named& input = model_.signature().inputs.named[column];
  const NaValues& na_values = model_.signature().parsing_defaults.missing();
  const auto borrow = [](std::string_view level) {
    return std::make_shared<Levels>(Levels{{{level.data(), level.size()}}, nullptr});
  };
  if (text.empty() || na_values.matches(text)) return nullptr;
  if (LevelMatcher::contains(input.levels, text)) return borrow(text);
  if (count_valid_utf8_bytes(text) < text.size()) {
    fail(FW_BAD_DATA, "column \"{}\": the text is not UTF-8", input.name);
  }
  text = trim(text);
  if (text.empty() || na_values.matches(text)) return nullptr;
  if (LevelMatcher::contains(input.levels, text)) return borrow(text);
  std::string level = matchers_[column]->match(text).level;
  if (level.empty()) return nullptr;
  return level == text ? borrow(text) : Levels::own({std::move(level)});
}

void RowConverter::parse_text_cells(const fw_cell* row, std::span<const size_t> columns,
                                    double* values) const {
  const Schema& schema = *model_.schema();
  TableBuilder builder(1);
  std::vector<ColumnRequest> requests;
  std::vector<std::string_view> names;
  for (const size_t column : columns) {
    requests.push_back({names.size(), schema.kind(column)});
    builder.add_strings(std::string(names.emplace_back(schema.name(column))),
                        [&](size_t) { return sdk::view(row[cell_indices_[column]].text); });
  }
  const std::vector<Column> parsed = model_.signature().parsing_defaults.read(
      *std::move(builder).finish(), std::move(requests), names);
  for (size_t i = 0; i < columns.size(); ++i) values[columns[i]] = parsed[i].values[0];
}

FramePtr RowConverter::convert(const fw_cell* row) const {
  const SchemaPtr& schema = model_.schema();
  const NaValues& na_values = model_.signature().parsing_defaults.missing();
  MatrixBuffer buffer = MatrixBuffer::dense(1, schema->cols());
  std::vector<size_t> text_columns;
  for (size_t column = 0; column < buffer.cols; ++column) {
    const fw_cell& cell = row[cell_indices_[column]];
    const fw_kind kind = schema->kind(column);
    if (sdk::holds_strings(kind)) {
      LevelsPtr level =
          cell.text.data == nullptr ? nullptr : convert_level(column, sdk::view(cell.text));
      buffer.values[column] = level ? 0 : kMissing;
      if (level) buffer.set_levels(column, std::move(level));
      continue;
    }
    buffer.values[column] = cell.number;
    if (kind == FW_KIND_NUMBER) na_values.replace_with_nan({&buffer.values[column], 1});
    if (std::isnan(cell.number) && cell.text.data != nullptr && cell.text.length > 0) {
      text_columns.push_back(column);
    }
  }
  if (!text_columns.empty()) parse_text_cells(row, text_columns, buffer.values.get());
  const ValueScan found = scan_values({buffer.values.get(), buffer.cols});
  if (const auto column = found.out_of_range) {
    fail(FW_BAD_DATA, "column \"{}\": {:g} is too large to use", schema->name(*column),
         buffer.values[*column]);
  }
  return std::make_shared<Frame>(schema, std::move(buffer), found.missing);
}

}  // namespace foldwise
