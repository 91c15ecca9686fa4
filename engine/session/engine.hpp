// An engine: a registry of components, with the threads and memory that its work shares.
#pragma once

#include "engine/execution/resources.hpp"
#include "engine/plugin_host/registry/registry.hpp"
#include "engine/problem/spec/spec.hpp"

namespace foldwise {

struct Engine {
  // docs/embedding.md lists the options.
  explicit Engine(const Json& options);

  // The engine's resources, except where `budget` sets a thread or memory limit.
  [[nodiscard]] Resources resolve_resources(const Budget& budget) const;

  // With a `name`, that component's manifest. Otherwise the loaded plugins, components and scorers.
  [[nodiscard]] Json describe(const std::optional<std::string>& name) const;

  std::shared_ptr<Registry> registry;
  Resources resources;
};

}  // namespace foldwise
