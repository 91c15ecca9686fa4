#include "engine/model/fitting/estimator.hpp"

#include <algorithm>

#include "engine/model/fitting/input.hpp"
#include "engine/model/fitting/plugin_model.hpp"

namespace foldwise {
namespace {

class FittedEstimator : public Predictor {
 public:
  FittedEstimator(std::optional<PluginModel> model, ClassMap classes)
      : model_(std::move(model)), classes_(std::move(classes)) {}

  [[nodiscard]] Outputs supported_outputs() const override {
    const auto has_ability = [&](Ability ability) {
      return classes_.all > 0 && (!model_ || model_->descriptor().has_ability(ability));
    };
    return {true, has_ability(Ability::kProba), has_ability(Ability::kDecision)};
  }

  void predict(const FramePtr& x, const fw_predictions& out,
               ExecutionContext& execution) const override {
    if (classes_.complete()) return call_plugin(x, out, execution);
    Predictions present_predictions(out.rows, classes_.present.size(), get_outputs(out));
    if (model_) {
      call_plugin(x, present_predictions.abi(), execution);
    } else {
      std::fill(present_predictions.values.begin(), present_predictions.values.end(), 0.0);
      std::fill(present_predictions.proba.begin(), present_predictions.proba.end(), 1.0);
      std::fill(present_predictions.decision.begin(), present_predictions.decision.end(), 1.0);
    }
    classes_.expand_predictions(present_predictions, out);
  }

  void visit_components(const ComponentVisitor& visit) const override {
    if (model_) visit(*model_);
  }

  [[nodiscard]] Node save() const override {
    Node node = Node::of("estimator", classes_);
    if (model_) node.children.push_back(model_->save());
    return node;
  }

  [[nodiscard]] Json describe() const override {
    return model_ ? model_->describe() : Json{{"type", "constant"}};
  }

 private:
  void call_plugin(const FramePtr& x, const fw_predictions& out,
                   ExecutionContext& execution) const {
    const Descriptor& descriptor = model_->descriptor();
    const FramePtr input = validate_input(descriptor, x, execution);
    PluginCallContext call(descriptor.name, execution);
    call.check(descriptor.estimator->predict(model_->get(), call.context(), input->abi(), &out));
    call.check(call.run_service([&] { check_predictions(out); }));
  }

  std::optional<PluginModel> model_;
  ClassMap classes_;
};

}  // namespace

PredictorPtr fit_estimator(const Step& step, const FramePtr& x, const Targets& targets,
                           uint64_t seed, ExecutionContext& execution) {
  const Descriptor& descriptor = *step.descriptor;
  const TrainingSet train(descriptor, x, targets, execution);
  if (train.classes().present.size() == 1) {
    return std::make_shared<FittedEstimator>(std::nullopt, train.classes());
  }
  if (descriptor.chain != nullptr && descriptor.chain->footprint != nullptr) {
    const fw_fold train_only_fold{sizeof(fw_fold), train.abi(), 0, nullptr};
    execution.check_allocation(
        descriptor.chain->footprint(descriptor.component, step.params->abi(), &train_only_fold));
  }
  PluginCallContext call(descriptor.name, execution, step.seed(seed), &targets);
  void* model = nullptr;
  call.check(descriptor.estimator->fit(descriptor.component, call.context(), step.params->abi(),
                                       train.abi(), &model));
  return std::make_shared<FittedEstimator>(PluginModel(descriptor, model), train.classes());
}

PredictorPtr load_estimator(const Node& node, const Schema& input, size_t class_count,
                            const Registry& registry) {
  ClassMap classes;
  node.read(classes);
  const std::vector<uint32_t>& present = classes.present;
  sdk::require_state(classes.all == class_count && present.empty() == (class_count == 0) &&
                     std::adjacent_find(present.begin(), present.end(), std::greater_equal<>()) ==
                         present.end() &&
                     (present.empty() || present.back() < class_count) &&
                     node.children.size() == (present.size() == 1 ? 0 : 1));
  if (node.children.empty()) return std::make_shared<FittedEstimator>(std::nullopt, classes);
  PluginModel model =
      PluginModel::load(node.children.front(), true, make_shape(input, present.size()), registry);
  const Descriptor& descriptor = model.descriptor();
  sdk::require_state((descriptor.kind == ComponentKind::kClassifier) == (class_count > 0));
  return std::make_shared<FittedEstimator>(std::move(model), std::move(classes));
}

}  // namespace foldwise
