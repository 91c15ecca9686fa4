// Curves from a classifier's score for one class to that class's probability.
#pragma once

#include <span>
#include <vector>

namespace foldwise {

struct ScoredRow {
  double score = 0;
  bool is_positive = false;  // the row is of the class
  double weight = 1;
};

struct CalibrationCurve {
  // Platt (1999): a logistic curve fitted to targets smoothed by the class sizes.
  static CalibrationCurve fit_sigmoid(std::span<const ScoredRow> samples);
  // Pools adjacent violators, and interpolates between the steps.
  static CalibrationCurve fit_isotonic(std::vector<ScoredRow> samples);

  double operator()(double score) const;

  template <class Archive>
  void state(Archive& archive) {
    archive(slope, offset, knots, probabilities);
  }

  double slope = 0;
  double offset = 0;
  std::vector<double> knots;  // ascending; empty for a sigmoid
  std::vector<double> probabilities;
};

}  // namespace foldwise
