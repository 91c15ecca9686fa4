// The model file, format 1, which docs/formats.md lays out. It holds data only, never code.
#pragma once

#include "engine/model/model.hpp"

namespace foldwise {

std::string encode_model(const Model& model);

// Throws FW_BAD_MODEL if the bytes are damaged or too new, and FW_BAD_PLUGIN for a plugin's
// absence.
std::shared_ptr<const Model> decode_model(std::string_view bytes,
                                          std::shared_ptr<const Registry> registry);

}  // namespace foldwise
