// Looks up built-in and plugin scorers by name, and checks that they apply to the task.
#pragma once

#include "engine/metrics/score/scorer.hpp"
#include "engine/plugin_host/registry/registry.hpp"

namespace foldwise {

// With no names, accuracy or r2. `classes` is 0 for regression.
std::vector<ScorerPtr> find_scorers(std::vector<std::string> names, size_t classes,
                                    const Registry& registry);

// Throws FW_BAD_SPEC if a scorer requires an output of `estimator` that is not in `offered`.
void check_scorable(const std::vector<ScorerPtr>& scorers, Outputs offered,
                    std::string_view estimator);

// The outputs that `scorers` require from an estimator that provides `offered`.
Outputs collect_required_outputs(std::span<const ScorerPtr> scorers, Outputs offered);

}  // namespace foldwise
