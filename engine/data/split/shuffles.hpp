// One random split into training and test rows, in the order that scikit-learn gives them.
#pragma once

#include "engine/data/split/numpy_random.hpp"

namespace foldwise {

struct SplitSizes {
  size_t train = 0;
  size_t test = 0;
};

Split shuffle_split(size_t rows, SplitSizes sizes, NumpyRandom& random);
Split stratified_shuffle_split(const Targets& targets, SplitSizes sizes, NumpyRandom& random);

// The rows of the groups on each side of a split of the groups.
Split expand_group_split(const Split& group_split, const DenseRanks& groups);

}  // namespace foldwise
