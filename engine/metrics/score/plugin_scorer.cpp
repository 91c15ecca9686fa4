#include "engine/metrics/score/plugin_scorer.hpp"

#include "engine/plugin_host/host/plugin_call.hpp"

namespace foldwise {
namespace {

class PluginScorer : public Scorer {
 public:
  PluginScorer(Traits traits, const fw_component& component, const fw_scorer& scorer)
      : Scorer(std::move(traits)), component_(component), scorer_(scorer) {}

  [[nodiscard]] double score(const Targets& y_true, const Predictions& predictions,
                             size_t positive) const override {
    // fw_predictions also serves writers, so its buffers are not const; a scorer only reads them.
    const fw_predictions abi_predictions = const_cast<Predictions&>(predictions).abi();
    ExecutionContext execution;
    PluginCallContext call(name(), execution);
    double result = 0;
    call.check(scorer_.score(&component_, call.context(), y_true.y.data(), &abi_predictions,
                             y_true.weights.empty() ? nullptr : y_true.weights.data(), positive,
                             &result));
    return result;
  }

 private:
  const fw_component& component_;
  const fw_scorer& scorer_;
};

}  // namespace

ScorerPtr make_plugin_scorer(Scorer::Traits traits, const fw_component& component,
                             const fw_scorer& scorer) {
  return std::make_shared<PluginScorer>(std::move(traits), component, scorer);
}

}  // namespace foldwise
