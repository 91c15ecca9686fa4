// A component's validated manifest and its ABI interfaces.
#pragma once

#include <foldwise/ext/attributes.h>
#include <foldwise/ext/chain.h>
#include <foldwise/ext/prepare.h>
#include <foldwise/ext/recipe.h>
#include <foldwise/ext/scorer.h>
#include <foldwise/ext/state.h>
#include <foldwise/ext/strategy.h>
#include <foldwise/ext/transformer.h>

#include <optional>
#include <string>
#include <vector>

#include "engine/plugin_host/registry/param_constraint.hpp"

namespace foldwise {

enum class ComponentKind : uint8_t {
  kClassifier,
  kRegressor,
  kTransformer,
  kStrategy,
  kScorer,
  kRecipe
};

// docs/plugins.md defines the roles and abilities.
enum class Role : uint8_t { kFit, kPrepare, kPath, kPrefix, kReadout, kInert };

enum class Ability : uint8_t {
  kSparse,
  kMissing,
  kStrings,
  kWeights,
  kProba,
  kDecision,
  kCrossFitted,
  kExhaustive,
  kAdaptive,
  kAnytime,
  kStoresRows,
  kStoresLevels
};

// The components that hold other components, which the engine itself provides.
enum class Composite : uint8_t { kNone, kPipeline, kColumns, kUnion, kCalibrated, kDrop };

// A parameter has an effect only if the parameter at `param` has one of `values`.
struct Condition {
  size_t param = 0;
  Json values;
};

struct Param {
  std::string name;
  ParamConstraint constraint;
  Json default_value;
  Role role = Role::kFit;
  std::vector<Condition> when;
  Json search;  // null if it is not searched by default
  bool implemented = true;
};

struct Descriptor {  // NOLINT(bugprone-exception-escape): a Json only asserts as it moves
  [[nodiscard]] bool has_ability(Ability ability) const {
    return (abilities >> static_cast<unsigned>(ability) & 1U) != 0;
  }
  [[nodiscard]] bool is_estimator() const {
    return kind == ComponentKind::kClassifier || kind == ComponentKind::kRegressor;
  }
  [[nodiscard]] std::optional<size_t> find(std::string_view param) const;

  // Throws FW_BAD_SPEC, with the JSON path `path`, unless `param` exists and accepts `value`.
  void check(std::string_view param, const Json& value, std::string_view path) const;

  std::string name;
  std::string plugin;
  ComponentKind kind = ComponentKind::kTransformer;
  Composite composite = Composite::kNone;
  unsigned abilities = 0;
  std::vector<Param> params;
  Json manifest;

  const fw_component* component = nullptr;
  const fw_estimator* estimator = nullptr;
  const fw_transformer* transformer = nullptr;
  const fw_preparer* preparer = nullptr;
  const fw_state* state = nullptr;
  const fw_chain* chain = nullptr;
  const fw_attributes* attributes = nullptr;
  const fw_strategy* strategy = nullptr;
  const fw_scorer* scorer = nullptr;
  const fw_recipe* recipe = nullptr;
};

// Both throw if the manifest is invalid; the second also if an interface is missing.
Descriptor describe_manifest(std::string_view manifest);
Descriptor describe_component(const fw_component& component);

}  // namespace foldwise
