// The transforms that only rearrange columns.
#pragma once

#include "engine/model/fitting/transform.hpp"

namespace foldwise {

// Selects no columns unless the operation is a kSelect.
std::unique_ptr<const Transform> fit_select(const Op& op, const Schema& input);
std::unique_ptr<const Transform> fit_join(const Op& op, std::span<const FramePtr> inputs);

// Null if the node is neither a select nor a join.
std::unique_ptr<const Transform> load_layout(const Node& node, std::span<const SchemaPtr> inputs);

}  // namespace foldwise
