// Completes a spec that has no pipeline, by asking a recipe plugin.
#pragma once

#include "engine/problem/dataset.hpp"

namespace foldwise {

struct ResolvedSpec {
  ResolvedSpec(const Table& table, Json document, const Registry& registry);

  Spec spec;  // with a pipeline
  // In automatic mode: the dataset that was profiled for the recipe, and the recipe's decision log.
  std::optional<Dataset> data;
  Json decisions;
  std::vector<Warning> warnings;
};

}  // namespace foldwise
