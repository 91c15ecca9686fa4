// Anything fitted that predicts: an estimator, a pipeline, a calibrated classifier or an average.
#pragma once

#include "engine/data/matrix/predictions.hpp"
#include "engine/data/split/targets.hpp"
#include "engine/model/fitting/steps.hpp"
#include "engine/model/pipeline/op.hpp"
#include "engine/plugin_host/host/execution_context.hpp"

namespace foldwise {

// Immutable, so safe to use from many threads.
class Predictor {
 public:
  virtual ~Predictor() = default;

  [[nodiscard]] virtual Outputs supported_outputs() const = 0;
  // `out` covers the run's classes, and requests only supported outputs.
  virtual void predict(const FramePtr& x, const fw_predictions& out,
                       ExecutionContext& execution) const = 0;
  [[nodiscard]] virtual Node save() const = 0;
  [[nodiscard]] virtual Json describe() const = 0;
  // Calls `visit` with each fitted plugin component, transformers included.
  virtual void visit_components(const ComponentVisitor& visit) const = 0;
};

using PredictorPtr = std::shared_ptr<const Predictor>;

// The outputs that a step will support once fitted.
Outputs get_supported_outputs(const Step& step);

// `step` is an estimator, or a Pipeline that ends in one.
PredictorPtr fit_predictor(const StepPtr& step, FramePtr x, const Targets& targets, uint64_t seed,
                           ExecutionContext& execution);

PredictorPtr make_pipeline(Steps steps, PredictorPtr estimator);

PredictorPtr load_predictor(const Node& node, const SchemaPtr& input, size_t class_count,
                            const Registry& registry);

Predictions predict(const Predictor& predictor, const FramePtr& x, size_t class_count,
                    Outputs outputs, ExecutionContext& execution);

}  // namespace foldwise
