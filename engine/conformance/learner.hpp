// Calls an estimator or transformer across the ABI, with options that a check chooses.
#pragma once

#include "engine/conformance/outputs.hpp"
#include "engine/conformance/samples.hpp"
#include "engine/model/fitting/plugin_model.hpp"
#include "engine/plugin_host/registry/params.hpp"

namespace foldwise::conformance {

using Setting = std::shared_ptr<const Params>;

struct CallOptions {
  size_t allowance = ExecutionContext::kDefaultMemoryAllowance;
  bool reverse_tasks = false;  // parallel_for runs its tasks last to first, on one thread
  double deadline = kNoDeadline;
  // If set, a transformer is fitted from what it prepared for these parameters.
  const Params* prepared_for = nullptr;
};

// Every output that the component declares.
Outputs get_declared_outputs(const Descriptor& component);

class FittedComponent {
 public:
  FittedComponent(const Descriptor& component, const Params& params, const Sample& sample,
                  const CallOptions& options = {});
  // A model like `original`, from stored bytes.
  FittedComponent(const FittedComponent& original, std::string_view state);

  // Predicts or transforms.
  [[nodiscard]] OutputMatrix apply(const FramePtr& x) const;
  [[nodiscard]] Predictions predict(const FramePtr& x, Outputs outputs) const;
  // What a transformer wrote while it was fitted.
  [[nodiscard]] OutputMatrix training_output() const {
    return training_output_->to_matrix(output_kinds());
  }
  [[nodiscard]] std::string save() const { return model_.save().state; }

 private:
  [[nodiscard]] const Descriptor& component() const { return model_.descriptor(); }
  [[nodiscard]] std::vector<fw_kind> output_kinds() const;
  void* fit(const Descriptor& component, const Params& params, const Sample& sample);
  [[nodiscard]] void* load(const Descriptor& component, std::string_view state) const;

  CallOptions options_;
  SchemaPtr input_;
  size_t classes_;
  std::unique_ptr<OutputCollector> training_output_;
  PluginModel model_;
};

// A member's outputs for the test rows and then the training rows, or its error.
struct MemberOutputs {
  OutputMatrix outputs;
  std::optional<std::string> error;
};

// Prepares an input for the first setting, and fits each run of settings that forms a chain on it.
std::vector<MemberOutputs> fit_chains(const Descriptor& component,
                                      const std::vector<Setting>& settings, const Sample& sample,
                                      const CallOptions& options = {});

}  // namespace foldwise::conformance
