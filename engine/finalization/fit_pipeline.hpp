// A fit without a search.
#pragma once

#include "engine/model/model.hpp"
#include "engine/platform/parallel/memory_pool.hpp"

namespace foldwise {

// Fits the spec's pipeline, as written, on every row that has a target.
std::shared_ptr<const Model> fit_model(const Table& table, Json document,
                                       std::shared_ptr<const Registry> registry,
                                       const MemoryPool& memory, std::vector<Warning>& warnings);

}  // namespace foldwise
