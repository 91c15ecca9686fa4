// The mean and standard deviation of some scores.
#pragma once

#include <span>

namespace foldwise {

struct MeanAndStd {
  double mean = 0;
  double std_dev = 0;
};

// Leaves out NaN, and gives NaN if nothing is left. It adds in NumPy's order, so that candidates
// tie exactly where they tie in scikit-learn.
MeanAndStd compute_mean_and_std(std::span<const double> scores);

}  // namespace foldwise
