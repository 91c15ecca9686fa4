// The descriptors of the built-in components that contain other components, such as Pipeline.
#pragma once

#include <vector>

#include "engine/plugin_host/registry/descriptor.hpp"

namespace foldwise {

std::vector<Descriptor> make_composite_descriptors();

}  // namespace foldwise
