// Detects data leakage that would inflate a dataset's scores.
#pragma once

#include "engine/problem/dataset.hpp"

namespace foldwise {

// Warns of columns that leak the target, and of duplicate rows.
std::vector<Warning> find_leaks(const Dataset& data);

}  // namespace foldwise
