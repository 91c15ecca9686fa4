// A pipeline as the user describes it: a checked, immutable tree of components.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/model/pipeline/selector.hpp"
#include "engine/plugin_host/registry/params.hpp"
#include "engine/plugin_host/registry/registry.hpp"

namespace foldwise {

struct Step;
using StepPtr = std::shared_ptr<const Step>;

struct Step {
  [[nodiscard]] bool is(Composite composite) const { return descriptor->composite == composite; }
  // The last step, descending into nested Pipelines.
  [[nodiscard]] const Step& last() const;
  [[nodiscard]] bool is_estimator() const { return last().descriptor->is_estimator(); }
  // Whether the final estimator has `ability`.
  [[nodiscard]] bool has_ability(Ability ability) const;
  // The seed for fitting this step: its random_state, or else derived from `fold_seed` and its
  // name.
  [[nodiscard]] uint64_t seed(uint64_t fold_seed) const;
  // A digest of its type, name, effective parameters, columns and children.
  [[nodiscard]] Digest key() const;

  const Descriptor* descriptor = nullptr;
  std::string name;
  std::shared_ptr<const Params> params;
  // A ColumnTransformer's last child is its remainder.
  std::vector<StepPtr> children;
  std::shared_ptr<const Selector> columns;  // for a ColumnTransformer's other children
};

// From a spec's list of components, at `path`. The result is a Pipeline.
StepPtr parse_pipeline(const Json& steps, const std::string& path, const Registry& registry);

// The inverse of parse_pipeline.
Json serialize_pipeline(const Step& pipeline);

// What a key of the space, such as "prep__scale__with_mean", addresses.
struct Address {
  const Step* step = nullptr;
  std::string param;  // empty if the key names the step itself
};
Address resolve(const Step& pipeline, std::string_view key, std::string_view path);

// A copy in which, for each key of `params`, that parameter has its value, or that step is replaced
// by the component. It shares whatever did not change. `path` is that of `params`.
StepPtr assign(StepPtr pipeline, const Json& params, std::string_view path,
               const Registry& registry);

}  // namespace foldwise
