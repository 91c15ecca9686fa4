// Reduces a model's predictions to what the report draws of them.
#pragma once

#include "engine/data/matrix/predictions.hpp"
#include "engine/data/split/targets.hpp"
#include "engine/platform/json/json.hpp"

namespace foldwise {

// {"rows", "weighted"} with "residuals" or "confusion" and, for two classes,
// "compute_precision_recall" and "calibration" as far as the predictions allow. Its size hardly
// depends on the rows, of which there must be at least one. Rows count by their weights, as they do
// in scores.
Json compute_diagnostics(Targets y_true, const Predictions& predictions, size_t positive);

}  // namespace foldwise
