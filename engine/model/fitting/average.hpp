// A weighted average of predictors: of their probabilities, or of their numbers.
#pragma once

#include "engine/model/fitting/predictor.hpp"

namespace foldwise {

// The weights sum to 1. Classifiers must offer probabilities; see write_ensemble_predictions.
PredictorPtr make_average(std::vector<PredictorPtr> members, std::vector<double> weights,
                          size_t class_count, double inverse_temperature = 1);

PredictorPtr load_average(const Node& node, std::vector<PredictorPtr> members, size_t class_count);

}  // namespace foldwise
