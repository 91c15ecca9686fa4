// The k-fold schemes. Each gives every row's fold, exactly as scikit-learn assigns it.
#pragma once

#include "engine/data/split/numpy_random.hpp"

namespace foldwise {

// `random` is null for no shuffling.
Rows assign_plain_folds(size_t rows, size_t folds, NumpyRandom* random);
Rows assign_stratified_folds(const Targets& targets, size_t folds, NumpyRandom* random);
Rows assign_group_folds(const DenseRanks& groups, size_t folds, NumpyRandom* random);
Rows assign_stratified_group_folds(const Targets& targets, const DenseRanks& groups, size_t folds,
                                   NumpyRandom* random);

}  // namespace foldwise
