// Describes a dataset's columns for a recipe.
#pragma once

#include "engine/problem/dataset.hpp"

namespace foldwise {

// A sample of the row indices below `rows`, large enough to profile a column, in random order.
Rows sample_row_indices(size_t rows);
// The named (non-sparse) columns of `rows`, as a dense frame.
FramePtr make_sample_frame(const Dataset& data, const Rows& rows);

// The number of rows with each level of a dense column of strings.
std::vector<size_t> count_level_rows(const sdk::Matrix& x, size_t col);

// One object per named column, sorted by name; docs/automatic.md lists the fields.
Json profile_columns(const Dataset& data);

}  // namespace foldwise
