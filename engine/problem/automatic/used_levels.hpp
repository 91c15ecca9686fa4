// Limits the category levels in a model's column schema to those that its steps use.
#pragma once

#include "engine/problem/dataset.hpp"

namespace foldwise {

// Removes from `inputs`, a copy of the dataset's, the levels that no component of `predictor` uses.
void remove_unused_levels(const Dataset& data, const Predictor& predictor, Inputs& inputs);

}  // namespace foldwise
