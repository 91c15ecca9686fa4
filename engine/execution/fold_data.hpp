// A fold's rows at one point of a pipeline.
#pragma once

#include "engine/execution/unit.hpp"
#include "engine/model/fitting/transform.hpp"
#include "engine/plugin_host/host/execution_context.hpp"

namespace foldwise {

struct FoldTargets {
  Targets train;
  Targets test;  // read only by scorers
  uint64_t seed = 0;
};

struct FoldData {
  [[nodiscard]] size_t bytes() const;

  std::shared_ptr<const FoldTargets> targets;
  FramePtr train;
  FramePtr test;
  // The training rows as a fitted pipeline would transform them, if train scores are requested. It
  // is `train` itself unless a step is cross-fitted.
  FramePtr train_for_scoring;
  std::vector<Warning> warnings;
  std::string error;                      // if set, the frames are null
  double seconds = 0;                     // to compute it from the table
  double test_seconds = 0;                // the part of that spent transforming the test rows
  std::map<Digest, TransformPtr> fitted;  // the transforms so far, if the problem keeps models
  Preparation preparation;                // for the transformer that comes next
};

using FoldDataPtr = std::shared_ptr<const FoldData>;

FoldDataPtr load_fold_data(const Problem& problem, FoldConfig fold_config);

// Fits `op` on the training rows and applies it to the others. A failure is recorded in the result,
// except for FW_CANCELLED, which is thrown.
FoldDataPtr transform_fold_data(const Op& op, std::span<const FoldDataPtr> inputs, bool keep_fitted,
                                ExecutionContext& execution);

}  // namespace foldwise
