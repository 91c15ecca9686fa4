#include "engine/output/prediction_csv.hpp"

#include <algorithm>

#include "engine/data/csv/csv_writer.hpp"
#include "engine/platform/parallel/blocks.hpp"

namespace foldwise {
namespace {

std::vector<size_t> find_copied_columns(const Signature& signature, const Table& table,
                                        const std::vector<std::string>& keep) {
  std::vector<size_t> copied;
  if (const auto id = signature.id.empty() ? std::nullopt : table.find(signature.id))
    copied.push_back(*id);
  for (const std::string& name : keep) {
    const size_t column = require_column(table, name, "keep", FW_BAD_DATA);
    if (!std::ranges::contains(copied, column)) copied.push_back(column);
  }
  return copied;
}

}  // namespace

std::vector<std::string> format_predictions(const Model& model, const Table& table,
                                            const PredictionColumns& columns, bool with_header,
                                            size_t first_row) {
  const Classes& classes = model.signature().classes;
  const bool proba = columns.proba;
  table.require_every_record();
  const std::vector<size_t> copied = find_copied_columns(model.signature(), table, columns.keep);
  const Predictions predictions =
      model.predict(model.features(table), {.values = !proba, .proba = proba});

  const size_t proba_count = proba ? classes.size() : 0;
  const size_t row_count = table.rows() - first_row;
  const size_t block_rows = get_items_per_block(4 * (copied.size() + proba_count + 1));
  std::vector<std::string> pieces(std::max<size_t>(1, count_blocks(row_count, block_rows)));
  parallel_for_blocks(row_count, block_rows, [&](size_t begin, size_t end) {
    CsvWriter csv;
    if (with_header && begin == 0) {
      for (const size_t column : copied) csv.text(table.names()[column]);
      for (size_t i = 0; i < proba_count; ++i) csv.text(classes[i]);
      if (!proba) csv.text("prediction");
      csv.end_row();
    }
    for (size_t row = first_row + begin; row < first_row + end; ++row) {
      for (const size_t column : copied) csv.text(table.get_field_text(row, column));
      for (size_t i = 0; i < proba_count; ++i) csv.number(predictions.proba[row * proba_count + i]);
      if (!proba) csv.write_label(classes, predictions.values[row]);
      csv.end_row();
    }
    pieces[begin / block_rows] = std::move(csv).finish();
  });
  return pieces;
}

}  // namespace foldwise
