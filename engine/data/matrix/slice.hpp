// Selects rows or columns of a frame, and converts a frame to dense form.
#pragma once

#include "engine/data/matrix/frame.hpp"

namespace foldwise {

// Keeps only the levels that occur in `rows`, so that no information leaks from other rows.
FramePtr take_rows(const Frame& frame, std::span<const int32_t> rows);

// Like take_rows, for the rows [begin, end). If it is sparse, `frame` must outlive the result.
FramePtr view_rows(const Frame& frame, size_t begin, size_t end);

// The levels that occur among `codes`, which are renumbered to index them.
LevelsPtr compact_levels(const LevelsPtr& levels, std::span<double> codes);

// `schema` describes the columns taken, which may repeat.
FramePtr take_columns(const Frame& frame, std::span<const uint32_t> cols, SchemaPtr schema);

// Writes factor * x to `to` as a dense column-major matrix.
void densify(const sdk::Matrix& x, double factor, double* to);

// The frame itself if it is dense already.
FramePtr to_dense(const FramePtr& frame);

}  // namespace foldwise
