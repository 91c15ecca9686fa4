// A pipeline lowered to a graph of operations, which a search shares and a model replays.
#pragma once

#include "engine/model/pipeline/step.hpp"

namespace foldwise {

struct Op;
using OpPtr = std::shared_ptr<const Op>;

struct Op {
  enum class Kind : uint8_t {
    kSource,  // the features
    kSelect,  // the columns of the branch `branch` of the ColumnTransformer `step`
    kApply,   // the plugin transformer `step`
    kJoin,    // the outputs of the branches of `step` that are not dropped
    // Its input unchanged, with what the transformer `step` shares between candidates. It is the
    // input of a kApply, and no part of a model.
    kPrepare,
  };

  // The operation that produces its rows: the input of a kPrepare, otherwise itself.
  [[nodiscard]] const Op& producer() const {
    return kind == Kind::kPrepare ? *inputs.front() : *this;
  }
  // For kSelect.
  [[nodiscard]] std::vector<uint32_t> selected(const Schema& input) const;

  Kind kind = Kind::kSource;
  Digest key;  // equal keys give equal outputs from equal rows
  std::vector<OpPtr> inputs;
  StepPtr step;
  size_t branch = 0;
  bool cross_fitted = false;  // it or an upstream operation is cross-fitted
};

struct LoweredPipeline {
  OpPtr features;
  StepPtr estimator;  // null if the pipeline only transforms
};

LoweredPipeline lower(const StepPtr& pipeline);

// The distinct row-producing operations up to `last`, in topological order. The source is first.
std::vector<const Op*> sort_topologically(const Op& last);

}  // namespace foldwise
