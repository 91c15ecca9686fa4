// A finished model: a predictor, and all that is needed to apply it to a new table.
#pragma once

#include "engine/model/columns.hpp"
#include "engine/model/fitting/predictor.hpp"

namespace foldwise {

// A model's inputs, target and settings, as recorded by the run that fitted it.
struct Signature {
  template <class Archive>
  void state(Archive& archive) {
    archive(inputs, target, classes, positive, has_threshold, threshold, id, weight, scoring);
  }

  Inputs inputs;
  std::string target;
  Classes classes;  // empty for regression
  size_t positive = 0;
  bool has_threshold = false;
  double threshold = 0.5;
  std::string id;  // these two name columns, or are empty
  std::string weight;
  std::vector<std::string> scoring;
  // The model file stores the rest in its header.
  ParsingDefaults parsing_defaults;
  // The rows that it was fitted on, and those of the table that have a target. 0 if not recorded.
  size_t training_row_count = 0;
  size_t table_row_count = 0;
};

// Immutable, so safe to use from many threads.
class Model {
 public:
  // `pipeline` is the spec of what was fitted, for people to read. `schema` is that of the inputs.
  Model(Signature signature, Json pipeline, PredictorPtr predictor,
        std::shared_ptr<const Registry> registry, SchemaPtr schema);

  [[nodiscard]] const Signature& signature() const { return signature_; }
  [[nodiscard]] const Json& pipeline() const { return pipeline_; }
  [[nodiscard]] const Predictor& predictor() const { return *predictor_; }
  [[nodiscard]] const std::shared_ptr<const Registry>& registry() const { return registry_; }
  [[nodiscard]] const SchemaPtr& schema() const { return schema_; }
  [[nodiscard]] size_t class_count() const { return signature_.classes.size(); }

  // The batches of one stream share a `history`.
  [[nodiscard]] Features features(const Table& table, FormatHistory* history = nullptr) const {
    return signature_.inputs.read(table, signature_.parsing_defaults, schema_, history);
  }

  // Throws FW_BAD_SPEC if `out` requests an output that the model does not support.
  void predict(const FramePtr& x, const fw_predictions& out) const;
  void predict(const Features& x, const fw_predictions& out) const;
  [[nodiscard]] Predictions predict(const FramePtr& x, Outputs outputs) const;
  [[nodiscard]] Predictions predict(const Features& x, Outputs outputs) const;

  // `with_attributes` adds each step's coefficients and the names of the transformed features.
  [[nodiscard]] Json describe(bool with_attributes) const;

 private:
  // block(begin, end) returns those rows. All rows together hold `value_count` values.
  template <class Block>
  void predict_blocks(size_t value_count, const Block& block, const fw_predictions& out) const;
  [[nodiscard]] Predictions allocate_predictions(size_t rows, Outputs outputs) const;
  void predict_block(const FramePtr& x, fw_predictions out) const;

  // First, so that the descriptors outlive the predictor that points to them.
  std::shared_ptr<const Registry> registry_;
  Signature signature_;
  Json pipeline_;
  PredictorPtr predictor_;
  SchemaPtr schema_;
  Outputs supported_outputs_;
};

// [{"plugin", "component", "state_version"}] for the distinct plugin nodes of a tree.
Json list_required_plugins(const Node& root);

}  // namespace foldwise
