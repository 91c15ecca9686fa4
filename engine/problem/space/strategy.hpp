// A spec's "strategy": the plugin, its parameters, and the options that the engine implements.
#pragma once

#include <memory>

#include "engine/plugin_host/registry/params.hpp"
#include "engine/plugin_host/registry/registry.hpp"

namespace foldwise {

// A parameter, such as max_iter, that a proposal's fraction scales in place of the rows.
struct Resource {
  [[nodiscard]] int64_t at(double fraction) const;

  std::string param;
  int64_t max_value = 0;
};

struct Strategy {
  // `json` is null, a name, or an object. With no type, the default for a space of `space_size`
  // points and a budget of `trials` is taken.
  Strategy(const Json* json, double space_size, std::optional<uint64_t> trials,
           const Registry& registry);

  [[nodiscard]] bool adaptive() const { return descriptor->has_ability(Ability::kAdaptive); }

  // The fraction of training rows for a proposal's `fraction`: 1 if it scales a resource parameter.
  [[nodiscard]] double row_fraction(double fraction) const { return resource ? 1 : fraction; }

  const Descriptor* descriptor = nullptr;
  std::shared_ptr<const Params> params;
  Json initial = Json::array();
  std::optional<double> racing;  // the confidence at which a candidate is pruned
  std::optional<Resource> resource;
  std::optional<int64_t> min_resource;  // in rows, if there is no resource parameter
};

}  // namespace foldwise
