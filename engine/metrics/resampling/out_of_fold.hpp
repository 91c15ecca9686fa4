// The test rows of all folds, concatenated. A row may occur more than once.
#pragma once

#include "engine/metrics/score/scorer.hpp"

namespace foldwise {

struct OutOfFold {
  // `all` holds the targets of every row of the dataset.
  void add_fold(const Targets& all, const Rows& test_rows);

  // Concatenates a candidate's per-fold predictions, keeping the output that `scorer` reads. For a
  // ranking scorer, each fold's scores are replaced by their ranks, since the scales of different
  // fits are not comparable.
  [[nodiscard]] static Predictions pool(const Scorer& scorer,
                                        std::span<const Predictions* const> folds);

  Targets y_true;
  Rows rows;  // of the dataset
};

}  // namespace foldwise
