#include "engine/model/model.hpp"

#include <algorithm>
#include <set>

#include "engine/data/matrix/slice.hpp"
#include "engine/model/fitting/plugin_model.hpp"
#include "engine/platform/parallel/blocks.hpp"

namespace foldwise {
namespace {

// Rows pass through the pipeline a block at a time, which bounds memory and keeps it in cache.
size_t compute_block_rows(size_t rows, size_t value_count) {
  constexpr size_t kBlockValues = size_t{1} << 18;
  const size_t max_rows = std::clamp<size_t>(kBlockValues / (value_count / rows + 1), 40, 4104);
  // Equal blocks finish together. Columns a power of two apart would contend for the same cache
  // sets.
  return count_blocks(rows, count_blocks(rows, max_rows)) / 16 * 16 + 24;
}

void collect_plugins(const Node& node, Json& found) {
  if (!node.plugin.empty()) {
    Json entry{{"plugin", node.plugin}, {"component", node.type}, {"state_version", node.version}};
    if (std::find(found.begin(), found.end(), entry) == found.end())
      found.push_back(std::move(entry));
  }
  for (const Node& child : node.children) collect_plugins(child, found);
}

std::set<std::string> find_components_with_rows(const Predictor& predictor) {
  std::set<std::string> names;
  predictor.visit_components([&](const PluginModel& component) {
    if (component.descriptor().has_ability(Ability::kStoresRows))
      names.insert(component.descriptor().name);
  });
  return names;
}

}  // namespace

Json list_required_plugins(const Node& root) {
  Json found = Json::array();
  collect_plugins(root, found);
  return found;
}

Model::Model(Signature signature, Json pipeline, PredictorPtr predictor,
             std::shared_ptr<const Registry> registry, SchemaPtr schema)
    : registry_(std::move(registry)),
      signature_(std::move(signature)),
      pipeline_(std::move(pipeline)),
      predictor_(std::move(predictor)),
      schema_(std::move(schema)),
      supported_outputs_(predictor_->supported_outputs()) {}

void Model::predict_block(const FramePtr& x, fw_predictions out) const {
  const bool thresholded = signature_.has_threshold && out.values != nullptr;
  std::vector<double> proba(thresholded && out.proba == nullptr ? 2 * out.rows : 0);
  if (!proba.empty()) out.proba = proba.data();
  ExecutionContext execution;
  predictor_->predict(x, out, execution);
  if (thresholded) apply_threshold(out, signature_.positive, signature_.threshold);
}

template <class Block>
void Model::predict_blocks(size_t value_count, const Block& block,
                           const fw_predictions& out) const {
  if (out.proba != nullptr && !supported_outputs_.proba) {
    fail(FW_BAD_SPEC, "the model gives no probabilities{}",
         supported_outputs_.decision ? "; to get them, wrap its estimator in CalibratedClassifierCV"
                                     : "");
  }
  if (out.decision != nullptr && !supported_outputs_.decision) {
    fail(FW_BAD_SPEC, "the model gives no decision scores");
  }
  if (out.rows == 0) return;
  const size_t rows = compute_block_rows(out.rows, value_count);
  if (out.rows <= rows) return predict_block(block(0, out.rows), out);
  parallel_for(count_blocks(out.rows, rows), [&](size_t i) {
    const size_t end = std::min(out.rows, (i + 1) * rows);
    predict_block(block(i * rows, end), slice_predictions(out, i * rows, end));
  });
}

void Model::predict(const FramePtr& x, const fw_predictions& out) const {
  const auto block = [&](size_t begin, size_t end) {
    return end - begin == x->rows() ? x : view_rows(*x, begin, end);
  };
  predict_blocks(x->view().values().size(), block, out);
}

void Model::predict(const Features& x, const fw_predictions& out) const {
  predict_blocks(
      x.value_count(), [&](size_t begin, size_t end) { return x.block(begin, end); }, out);
}

Predictions Model::allocate_predictions(size_t rows, Outputs outputs) const {
  if (outputs.proba && class_count() == 0)
    fail(FW_BAD_SPEC, "a regression model gives no probabilities");
  return {rows, class_count(), outputs};
}

Predictions Model::predict(const FramePtr& x, Outputs outputs) const {
  Predictions predictions = allocate_predictions(x->rows(), outputs);
  predict(x, predictions.abi());
  return predictions;
}

Predictions Model::predict(const Features& x, Outputs outputs) const {
  Predictions predictions = allocate_predictions(x.rows(), outputs);
  predict(x, predictions.abi());
  return predictions;
}

Json Model::describe(bool with_attributes) const {
  Json columns = Json::array();
  for (const Inputs::Named& column : signature_.inputs.named) {
    columns.push_back({{"name", column.name}, {"type", get_kind_name(column.kind)}});
  }
  Json description{{"task", class_count() > 0 ? "classification" : "regression"},
                   {"target", signature_.target},
                   {"columns", std::move(columns)},
                   {"scoring", signature_.scoring},
                   {"proba", supported_outputs_.proba},
                   {"decision", supported_outputs_.decision},
                   {"pipeline", pipeline_}};
  if (signature_.inputs.sparse_cols > 0)
    description["sparse_columns"] = signature_.inputs.sparse_cols;
  if (!signature_.id.empty()) description["id"] = signature_.id;
  if (class_count() > 0) description["classes"] = signature_.classes;
  if (class_count() == 2) description["positive_class"] = signature_.classes[signature_.positive];
  if (signature_.has_threshold) description["threshold"] = signature_.threshold;
  if (signature_.training_row_count > 0) {
    description["training_row_count"] = signature_.training_row_count;
    description["table_row_count"] = signature_.table_row_count;
  }
  description["training_rows_stored_by"] = find_components_with_rows(*predictor_);
  if (with_attributes) {
    description["written"] = signature_.parsing_defaults.save();
    description["plugins"] = list_required_plugins(predictor_->save());
    description["fitted"] = predictor_->describe();
  }
  return description;
}

}  // namespace foldwise
