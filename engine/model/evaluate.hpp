// Scores a model on rows whose targets are known.
#pragma once

#include "engine/metrics/score/scorer.hpp"
#include "engine/model/model.hpp"

namespace foldwise {

struct LabeledData {
  FramePtr x;
  Targets y_true;
};

// The table's rows that have a target, with their weights if it has the model's weight column.
// The table must outlive them.
LabeledData read_labeled_data(const Model& model, const Table& table,
                              std::vector<Warning>& warnings);

std::vector<double> score_model(const Model& model, const LabeledData& rows,
                                const std::vector<ScorerPtr>& scorers);

// Like score_model on the result of read_labeled_data, without copying all the rows.
std::vector<double> score_table(const Model& model, const Table& table,
                                const std::vector<ScorerPtr>& scorers,
                                std::vector<Warning>& warnings);

}  // namespace foldwise
