// The pipelines that a spec's space describes.
#pragma once

#include "engine/model/pipeline/op.hpp"
#include "engine/problem/space/space.hpp"
#include "engine/problem/space/strategy.hpp"
#include "engine/problem/spec/spec.hpp"

namespace foldwise {

// One candidate's pipeline, with the keys that say what it shares with others.
struct CandidatePipeline {
  Json params;
  std::string params_text;
  StepPtr pipeline;
  LoweredPipeline lowered;
  Digest prepare_key;     // equal for candidates that share the estimator's prepared input
  Digest chain_key;       // equal for the members of one chain
  Digest key;             // equal for candidates with identical fits
  double path_value = 0;  // of the estimator's first parameter that has the role "path"
};

using CandidatePipelinePtr = std::shared_ptr<const CandidatePipeline>;

class PipelineSpace {
 public:
  // Checks every key and listed value of the space, and both ends of every range.
  PipelineSpace(const Spec& spec, const Registry& registry);

  [[nodiscard]] const Space& space() const { return *space_; }
  [[nodiscard]] const Strategy& strategy() const { return *strategy_; }

  // Throws FW_BAD_SPEC if a value is not allowed.
  [[nodiscard]] CandidatePipelinePtr make_candidate_pipeline(Json params) const;

  // One pipeline for each way that the space can replace a step.
  [[nodiscard]] const std::vector<StepPtr>& base_pipelines() const { return base_pipelines_; }
  // The task of the estimators.
  [[nodiscard]] Task task() const { return task_; }
  // The selectors through which the pipelines read the table, if every pipeline reads only columns
  // selected by name. Otherwise nullopt.
  [[nodiscard]] std::optional<std::vector<const Selector*>> find_used_selectors() const;

  // The point of the first alternative that is nearest to the pipeline as written.
  [[nodiscard]] Point find_initial_point() const;
  // The declaration of an axis's parameter, or null if the axis replaces a step.
  [[nodiscard]] const Param* declaration(size_t axis) const { return declarations_[axis]; }

 private:
  [[nodiscard]] StepPtr build_pipeline(const Json& params, const std::string& path) const;
  void check_space();
  void check_axis(size_t index, const std::string& path);
  void check_task(std::optional<Task> specified_task);
  bool add_conditions(Json& space) const;

  StepPtr spec_pipeline_;
  const Registry& registry_;
  std::unique_ptr<Space> space_;
  std::optional<Strategy> strategy_;
  std::vector<StepPtr> base_pipelines_;
  std::vector<const Param*> declarations_;
  Task task_ = Task::kClassification;
};

}  // namespace foldwise
