// A fitted operation of a pipeline's graph. layout.cpp has select and join; transformer.cpp, apply.
#pragma once

#include <functional>

#include "engine/data/split/targets.hpp"
#include "engine/model/fitting/node.hpp"
#include "engine/model/pipeline/op.hpp"
#include "engine/plugin_host/host/execution_context.hpp"

namespace foldwise {

class PluginModel;
using ComponentVisitor = std::function<void(const PluginModel&)>;

class Transform {
 public:
  explicit Transform(SchemaPtr schema) : schema_(std::move(schema)) {}
  virtual ~Transform() = default;

  // Of its output.
  [[nodiscard]] const SchemaPtr& schema() const { return schema_; }
  [[nodiscard]] virtual FramePtr apply(std::span<const FramePtr> inputs,
                                       ExecutionContext& execution) const = 0;
  [[nodiscard]] virtual Node save() const = 0;
  // Null if it learned nothing.
  [[nodiscard]] virtual Json describe() const { return nullptr; }
  virtual void visit_components(const ComponentVisitor& /*visit*/) const {}

 private:
  SchemaPtr schema_;
};

using TransformPtr = std::shared_ptr<const Transform>;

struct FitTransformResult {
  TransformPtr fitted;
  FramePtr train;
};

// Data that a transformer precomputes from its training rows and shares between candidates.
struct Preparation {
  std::shared_ptr<const void> shared;  // null if there is none
  size_t bytes = 0;
};

Preparation prepare_transformer(const Step& step, const FramePtr& x, const Targets& targets,
                                ExecutionContext& execution);

// `inputs` are the training rows as the operation's inputs gave them.
FitTransformResult fit_transform(const Op& op, std::span<const FramePtr> inputs,
                                 const Targets& targets, uint64_t fold_seed,
                                 ExecutionContext& execution, const void* prepared = nullptr);

std::unique_ptr<const Transform> load_transform(const Node& node, std::span<const SchemaPtr> inputs,
                                                size_t class_count, const Registry& registry);

}  // namespace foldwise
