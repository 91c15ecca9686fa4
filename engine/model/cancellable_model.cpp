#include "engine/model/cancellable_model.hpp"

namespace foldwise {
namespace {

class CancellablePredictor : public Predictor {
 public:
  CancellablePredictor(std::shared_ptr<const Model> model, const CancellationToken& stop)
      : model_(std::move(model)), stop_(stop) {}

  [[nodiscard]] Outputs supported_outputs() const override {
    return model_->predictor().supported_outputs();
  }
  [[nodiscard]] Node save() const override { return model_->predictor().save(); }
  [[nodiscard]] Json describe() const override { return model_->predictor().describe(); }

  void visit_components(const ComponentVisitor& visit) const override {
    model_->predictor().visit_components(visit);
  }

  void predict(const FramePtr& x, const fw_predictions& out,
               ExecutionContext& execution) const override {
    stop_.check();
    ExecutionContext limited(&stop_, execution.allowance());
    model_->predictor().predict(x, out, limited);
  }

 private:
  std::shared_ptr<const Model> model_;
  const CancellationToken& stop_;
};

}  // namespace

std::shared_ptr<const Model> make_cancellable(std::shared_ptr<const Model> model,
                                              const CancellationToken& stop) {
  const Model& original = *model;
  return std::make_shared<Model>(original.signature(), original.pipeline(),
                                 std::make_shared<CancellablePredictor>(std::move(model), stop),
                                 original.registry(), original.schema());
}

}  // namespace foldwise
