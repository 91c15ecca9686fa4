#include "engine/model/evaluate.hpp"

#include <algorithm>
#include <foldwise/sdk/labels.hpp>

#include "engine/data/matrix/slice.hpp"
#include "engine/metrics/score/scorer_lookup.hpp"
#include "engine/platform/message/suggest.hpp"
#include "engine/platform/parallel/blocks.hpp"

namespace foldwise {
namespace {

void encode_labels(const Table& table, const Column& column, const Classes& classes,
                   const Rows& rows, std::vector<double>& y) {
  std::vector<size_t> class_indices;
  class_indices.reserve(column.levels.size());
  for (const std::string& level : column.levels) {
    class_indices.push_back(sdk::find_label(classes, level).value_or(classes.size()));
  }
  for (size_t i = 0; i < rows.size(); ++i) {
    const auto level = static_cast<size_t>(y[i]);
    if (class_indices[level] == classes.size()) {
      fail(FW_BAD_DATA, "{}: the model knows no class \"{}\"{}", table.describe_row(rows[i]),
           column.levels[level], suggest_name(column.levels[level], classes));
    }
    y[i] = static_cast<double>(class_indices[level]);
  }
}

// Reads the targets of the rows that have one, and sets `rows` to their indices.
Targets read_targets(const Model& model, const Table& table, Rows& rows,
                     std::vector<Warning>& warnings) {
  const Signature& signature = model.signature();
  const bool classifies = model.class_count() > 0;
  const ColumnRequest request{
      require_column(table, signature.target, "the model's target", FW_BAD_DATA),
      classifies ? FW_KIND_CATEGORY : FW_KIND_NUMBER, true, signature.classes};
  Column target = signature.parsing_defaults.read(table, request, signature.target);
  rows = find_present_rows(target);
  if (rows.empty()) fail(FW_BAD_DATA, "no row has a value for \"{}\"", signature.target);
  if (const auto warning = check_missing_targets(table, rows, signature.target))
    warnings.push_back(*warning);
  Targets y_true{take_present(target)};
  if (classifies) {
    encode_labels(table, target, signature.classes, rows, y_true.y);
    y_true.classes = std::make_shared<Classes>(signature.classes);
  }
  if (const auto col = signature.weight.empty() ? std::nullopt : table.find(signature.weight)) {
    const Column weights =
        signature.parsing_defaults.read(table, {*col, FW_KIND_NUMBER}, signature.weight);
    y_true.weights = read_weights(table, *col, weights, rows);
  }
  return y_true;
}

// `x` is a frame, or a table's features.
template <class X>
std::vector<double> score_rows(const Model& model, const X& x, const Targets& y_true,
                               const std::vector<ScorerPtr>& scorers) {
  const Outputs supported = model.predictor().supported_outputs();
  check_scorable(scorers, supported, "the model");
  const Predictions predictions = model.predict(x, collect_required_outputs(scorers, supported));
  std::vector<double> scores(scorers.size());
  parallel_for_blocks(
      scorers.size(), get_items_per_block(y_true.rows()), [&](size_t begin, size_t end) {
        for (size_t s = begin; s < end; ++s) {
          scores[s] = scorers[s]->score(y_true, predictions, model.signature().positive);
        }
      });
  return scores;
}

}  // namespace

LabeledData read_labeled_data(const Model& model, const Table& table,
                              std::vector<Warning>& warnings) {
  Rows rows;
  Targets y_true = read_targets(model, table, rows, warnings);
  FramePtr x = model.features(table).to_frame(Ownership::kBorrowed);
  return {rows.size() < table.rows() ? take_rows(*x, rows) : x, std::move(y_true)};
}

std::vector<double> score_model(const Model& model, const LabeledData& rows,
                                const std::vector<ScorerPtr>& scorers) {
  return score_rows(model, rows.x, rows.y_true, scorers);
}

std::vector<double> score_table(const Model& model, const Table& table,
                                const std::vector<ScorerPtr>& scorers,
                                std::vector<Warning>& warnings) {
  Rows rows;
  const Targets y_true = read_targets(model, table, rows, warnings);
  Features x = model.features(table);
  if (rows.size() == table.rows()) return score_rows(model, x, y_true, scorers);
  return score_rows(model, take_rows(*std::move(x).to_frame(Ownership::kBorrowed), rows), y_true,
                    scorers);
}

}  // namespace foldwise
