#include "engine/model/fitting/predictor.hpp"

#include "engine/model/fitting/average.hpp"
#include "engine/model/fitting/calibrated.hpp"
#include "engine/model/fitting/estimator.hpp"
#include "engine/platform/parallel/threads.hpp"

namespace foldwise {
namespace {

class FittedPipeline : public Predictor {
 public:
  FittedPipeline(Steps steps, PredictorPtr estimator)
      : steps_(std::move(steps)), estimator_(std::move(estimator)) {}

  [[nodiscard]] Outputs supported_outputs() const override {
    return estimator_->supported_outputs();
  }

  void predict(const FramePtr& x, const fw_predictions& out,
               ExecutionContext& execution) const override {
    estimator_->predict(steps_.apply(x, execution), out, execution);
  }

  void visit_components(const ComponentVisitor& visit) const override {
    steps_.visit_components(visit);
    estimator_->visit_components(visit);
  }

  [[nodiscard]] Node save() const override {
    Node node = Node::of("pipeline");
    node.children.push_back(steps_.save());
    node.children.push_back(estimator_->save());
    return node;
  }

  [[nodiscard]] Json describe() const override {
    return {{"type", "Pipeline"},
            {"transformers", steps_.describe()},
            {"feature_names", steps_.schema()->names()},
            {"estimator", estimator_->describe()}};
  }

 private:
  Steps steps_;
  PredictorPtr estimator_;
};

}  // namespace

Outputs get_supported_outputs(const Step& step) {
  return {true, step.has_ability(Ability::kProba), step.has_ability(Ability::kDecision)};
}

PredictorPtr fit_predictor(const StepPtr& step, FramePtr x, const Targets& targets, uint64_t seed,
                           ExecutionContext& execution) {
  if (step->is(Composite::kCalibrated)) return fit_calibrated(*step, x, targets, seed, execution);
  if (!step->is(Composite::kPipeline)) return fit_estimator(*step, x, targets, seed, execution);
  const LoweredPipeline lowered = lower(step);
  Steps steps = Steps::fit(*lowered.features, x, targets, seed, execution);
  return std::make_shared<FittedPipeline>(
      std::move(steps), fit_predictor(lowered.estimator, std::move(x), targets, seed, execution));
}

PredictorPtr make_pipeline(Steps steps, PredictorPtr estimator) {
  return std::make_shared<FittedPipeline>(std::move(steps), std::move(estimator));
}

PredictorPtr load_predictor(const Node& node, const SchemaPtr& input, size_t class_count,
                            const Registry& registry) {
  if (node.is("pipeline")) {
    sdk::require_state(node.children.size() == 2);
    Steps steps = Steps::load(node.children.front(), input, class_count, registry);
    PredictorPtr estimator =
        load_predictor(node.children.back(), steps.schema(), class_count, registry);
    return std::make_shared<FittedPipeline>(std::move(steps), std::move(estimator));
  }
  if (node.is("estimator")) return load_estimator(node, *input, class_count, registry);
  if (!node.is("average") && !node.is("calibrated")) {
    fail(FW_BAD_MODEL, "it has a part of the unknown type \"{}\", version {}", node.type,
         node.version);
  }
  std::vector<PredictorPtr> children(node.children.size());
  parallel_for_isolated(children.size(), [&](size_t i) {
    children[i] = load_predictor(node.children[i], input, class_count, registry);
  });
  return node.is("average") ? load_average(node, std::move(children), class_count)
                            : load_calibrated(node, children, class_count);
}

Predictions predict(const Predictor& predictor, const FramePtr& x, size_t class_count,
                    Outputs outputs, ExecutionContext& execution) {
  Predictions predictions(x->rows(), class_count, outputs);
  predictor.predict(x, predictions.abi(), execution);
  return predictions;
}

}  // namespace foldwise
