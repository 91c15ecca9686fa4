// Limits on the trials, predictions and fold models that one partition's search retains.
#pragma once

#include "engine/problem/problem.hpp"

namespace foldwise {

// `batch_size` and `max_retained` depend only on the problem, unless memory reduces them.
struct RetentionLimits {
  // `available_bytes` is the run's memory limit minus the size of the program and the dataset.
  RetentionLimits(const Problem& problem, const CvPartition& partition, size_t available_bytes);

  size_t batch_size = 0;    // maximum new candidates per batch
  size_t max_retained = 0;  // trials that keep their predictions
  bool is_batch_size_reduced = false;
  bool is_max_retained_reduced = false;
  size_t max_trials = 0;
  size_t model_bytes = 0;

  // Bytes per trial: when compacted; extra for its pipeline and folds; extra for its predictions.
  size_t compacted_bytes = 0;
  size_t detail_bytes = 0;
  size_t prediction_bytes = 0;
  // Scores and parameters reported per trial; the time to write the result is proportional to it.
  size_t reported_values = 0;
};

}  // namespace foldwise
