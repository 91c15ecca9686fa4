// Concatenates frames horizontally.
#pragma once

#include "engine/data/matrix/frame.hpp"

namespace foldwise {

// Each part is multiplied by its factor. A sparse result needs parts without strings.
FramePtr concatenate_frames(std::span<const FramePtr> parts, std::span<const double> factors,
                            size_t rows, bool sparse, SchemaPtr schema);

}  // namespace foldwise
