#include "engine/model/fitting/steps.hpp"

#include <algorithm>

namespace foldwise {

template <class Run>
FramePtr Steps::run_graph(FramePtr x, const Run& run) const {
  if (input_indices_.empty()) return x;
  std::vector<FramePtr> frames(input_indices_.size() + 1);
  frames.front() = std::move(x);
  std::vector<FramePtr> inputs;
  for (size_t i = 0; i < input_indices_.size(); ++i) {
    inputs.clear();
    for (const uint32_t frame_index : input_indices_[i]) inputs.push_back(frames[frame_index]);
    for (const uint32_t frame_index : input_indices_[i]) {
      if (last_use_[frame_index] == i) frames[frame_index] = nullptr;
    }
    frames[i + 1] = run(i, inputs);
  }
  return frames.back();
}

void Steps::find_last_uses() {
  last_use_.resize(input_indices_.size());
  for (size_t i = 0; i < input_indices_.size(); ++i) {
    for (const uint32_t frame_index : input_indices_[i]) last_use_[frame_index] = i;
  }
}

Steps Steps::build_graph(const std::vector<const Op*>& ops, SchemaPtr input) {
  Steps steps;
  steps.input_ = std::move(input);
  for (const Op* op : std::span(ops).subspan(1)) {
    std::vector<uint32_t>& frame_indices = steps.input_indices_.emplace_back();
    for (const OpPtr& source : op->inputs) {
      const auto same = [&](const Op* other) { return other->key == source->producer().key; };
      frame_indices.push_back(
          static_cast<uint32_t>(std::find_if(ops.begin(), ops.end(), same) - ops.begin()));
    }
  }
  steps.find_last_uses();
  return steps;
}

Steps Steps::gather(const Op& last, SchemaPtr input, const std::map<Digest, TransformPtr>& fitted) {
  const std::vector<const Op*> ops = sort_topologically(last);
  Steps steps = build_graph(ops, std::move(input));
  for (const Op* op : std::span(ops).subspan(1)) steps.transforms_.push_back(fitted.at(op->key));
  return steps;
}

Steps Steps::fit(const Op& last, FramePtr& x, const Targets& targets, uint64_t seed,
                 ExecutionContext& execution) {
  const std::vector<const Op*> ops = sort_topologically(last);
  Steps steps = build_graph(ops, x->schema());
  x = steps.run_graph(std::move(x), [&](size_t i, std::span<const FramePtr> inputs) {
    FitTransformResult transformed = fit_transform(*ops[i + 1], inputs, targets, seed, execution);
    steps.transforms_.push_back(std::move(transformed.fitted));
    return transformed.train;
  });
  return steps;
}

Steps Steps::load(const Node& node, SchemaPtr input, size_t class_count, const Registry& registry) {
  sdk::require_state(node.is("steps"));
  Steps steps;
  node.read(steps.input_indices_);
  sdk::require_state(steps.input_indices_.size() == node.children.size());
  steps.input_ = input;
  std::vector<SchemaPtr> schemas{std::move(input)};
  for (size_t i = 0; i < node.children.size(); ++i) {
    std::vector<SchemaPtr> inputs;
    for (const uint32_t frame_index : steps.input_indices_[i]) {
      sdk::require_state(frame_index <= i);
      inputs.push_back(schemas[frame_index]);
    }
    sdk::require_state(!inputs.empty());
    steps.transforms_.push_back(load_transform(node.children[i], inputs, class_count, registry));
    schemas.push_back(steps.schema());
  }
  steps.find_last_uses();
  return steps;
}

FramePtr Steps::apply(FramePtr x, ExecutionContext& execution) const {
  return run_graph(std::move(x), [&](size_t i, std::span<const FramePtr> inputs) {
    return transforms_[i]->apply(inputs, execution);
  });
}

Node Steps::save() const {
  Node node = Node::of("steps", input_indices_);
  for (const auto& transform : transforms_) node.children.push_back(transform->save());
  return node;
}

void Steps::visit_components(const ComponentVisitor& visit) const {
  for (const auto& transform : transforms_) transform->visit_components(visit);
}

Json Steps::describe() const {
  Json all = Json::array();
  for (const auto& transform : transforms_) {
    if (Json description = transform->describe(); !description.is_null())
      all.push_back(std::move(description));
  }
  return all;
}

}  // namespace foldwise
