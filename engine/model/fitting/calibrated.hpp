// CalibratedClassifierCV: a classifier followed by one curve per class.
#pragma once

#include "engine/model/fitting/predictor.hpp"

namespace foldwise {

PredictorPtr fit_calibrated(const Step& step, const FramePtr& x, const Targets& targets,
                            uint64_t seed, ExecutionContext& execution);

PredictorPtr load_calibrated(const Node& node, std::span<const PredictorPtr> children,
                             size_t class_count);

}  // namespace foldwise
