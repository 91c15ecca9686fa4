// Makes a model's predictions cancellable.
#pragma once

#include "engine/model/model.hpp"

namespace foldwise {

// The same model, except that predicting throws FW_CANCELLED once `stop` is requested.
std::shared_ptr<const Model> make_cancellable(std::shared_ptr<const Model> model,
                                              const CancellationToken& stop);

}  // namespace foldwise
