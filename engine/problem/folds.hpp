// Every split of a run, made and checked before any fit.
#pragma once

#include "engine/problem/dataset.hpp"

namespace foldwise {

struct Fold {
  Split rows;        // of the dataset
  Rows oof_indices;  // indices into rows.test whose out-of-fold predictions are retained
  uint64_t seed = 0;
};

// The rows and folds of one search: the run's main search, or that inside an outer fold.
struct CvPartition {
  Rows rows;
  std::vector<uint32_t> folds;
  std::optional<uint32_t> outer_fold;
};

struct Folds {
  Folds(const Dataset& data, const Spec& spec);

  [[nodiscard]] const CvPartition& main() const { return partitions.front(); }
  [[nodiscard]] size_t count_bytes() const;
  // A `fraction` of `rows`: the latest ones, if the folds are forward-chained.
  [[nodiscard]] Rows subsample(const Dataset& data, const Rows& rows, double fraction,
                               uint64_t seed) const;

  std::vector<Fold> all;
  std::vector<CvPartition> partitions;  // the main one comes first
  Rows holdout;
  bool forward = false;  // the folds of "cv" are forward-chained in time
};

}  // namespace foldwise
