// A plugin's estimator as a predictor over the run's classes.
#pragma once

#include "engine/model/fitting/predictor.hpp"

namespace foldwise {

// Training rows of one class give a constant model, without calling the plugin.
PredictorPtr fit_estimator(const Step& step, const FramePtr& x, const Targets& targets,
                           uint64_t seed, ExecutionContext& execution);

PredictorPtr load_estimator(const Node& node, const Schema& input, size_t class_count,
                            const Registry& registry);

}  // namespace foldwise
