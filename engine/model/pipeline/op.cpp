#include "engine/model/pipeline/op.hpp"

#include <algorithm>

namespace foldwise {
namespace {

OpPtr make_op(Op::Kind kind, Digest identity, std::vector<OpPtr> inputs, const StepPtr& step,
              size_t branch = 0) {
  Op op{kind,   identity.with(static_cast<uint8_t>(kind)),           std::move(inputs), step,
        branch, step->descriptor->has_ability(Ability::kCrossFitted)};
  for (const OpPtr& input : op.inputs) {
    op.key = op.key.with(input->key);
    op.cross_fitted |= input->cross_fitted;
  }
  return std::make_shared<Op>(std::move(op));
}

Digest make_selection_key(const Step& parent, size_t branch) {
  if (const auto& columns = parent.children[branch]->columns) return columns->key();
  Digest others;
  for (size_t i = 0; i < branch; ++i) others = others.with(parent.children[i]->columns->key());
  return others;
}

LoweredPipeline lower_onto(const StepPtr& step, OpPtr input) {
  if (step->is(Composite::kPipeline)) {
    LoweredPipeline lowered{std::move(input), nullptr};
    for (const StepPtr& child : step->children) lowered = lower_onto(child, lowered.features);
    return lowered;
  }
  if (step->descriptor->is_estimator()) return {std::move(input), step};
  if (step->children.empty()) {
    if (step->descriptor->preparer != nullptr) {
      input = make_op(Op::Kind::kPrepare, step->params->prepare_key(), {input}, step);
    }
    return {make_op(Op::Kind::kApply, step->params->key().with_bytes(step->name), {input}, step)};
  }
  // The join's first input is the frame that was divided, which gives the number of rows.
  std::vector<OpPtr> inputs{input};
  Digest identity = step->params->key();
  for (size_t i = 0; i < step->children.size(); ++i) {
    const StepPtr& child = step->children[i];
    if (child->is(Composite::kDrop)) continue;
    const OpPtr part =
        step->is(Composite::kColumns)
            ? make_op(Op::Kind::kSelect, make_selection_key(*step, i), {input}, step, i)
            : input;
    inputs.push_back(lower_onto(child, part).features);
    identity = identity.with_bytes(child->name);
  }
  return {make_op(Op::Kind::kJoin, identity, std::move(inputs), step)};
}

void visit(const Op& op, std::vector<const Op*>& order) {
  if (std::any_of(order.begin(), order.end(),
                  [&](const Op* seen) { return seen->key == op.key; })) {
    return;
  }
  for (const OpPtr& input : op.inputs) visit(input->producer(), order);
  order.push_back(&op);
}

}  // namespace

std::vector<uint32_t> Op::selected(const Schema& input) const {
  if (const auto& columns = step->children[branch]->columns) return columns->select(input);
  std::vector<bool> taken(input.cols());
  for (size_t i = 0; i < branch; ++i) {
    for (const uint32_t col : step->children[i]->columns->select(input)) taken[col] = true;
  }
  std::vector<uint32_t> rest;
  for (uint32_t col = 0; col < input.cols(); ++col) {
    if (!taken[col]) rest.push_back(col);
  }
  return rest;
}

LoweredPipeline lower(const StepPtr& pipeline) {
  return lower_onto(pipeline, std::make_shared<Op>());
}

std::vector<const Op*> sort_topologically(const Op& last) {
  std::vector<const Op*> order;
  visit(last, order);
  return order;
}

}  // namespace foldwise
