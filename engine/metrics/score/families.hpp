// The families of built-in scorers. Each adds its own to the list.
#pragma once

#include "engine/metrics/score/scorer.hpp"

namespace foldwise {

void add_classification_scorers(std::vector<ScorerPtr>& scorers);
void add_ranking_scorers(std::vector<ScorerPtr>& scorers);
void add_regression_scorers(std::vector<ScorerPtr>& scorers);
void add_median_scorer(std::vector<ScorerPtr>& scorers);

}  // namespace foldwise
