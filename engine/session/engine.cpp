#include "engine/session/engine.hpp"

#include "engine/metrics/score/scorer.hpp"
#include "engine/platform/parallel/machine.hpp"
#include "engine/plugin_host/registry/loader.hpp"

namespace foldwise {

Engine::Engine(const Json& options) {
  const Fields fields(options, "options",
                      {"plugins", "threads", "memory_mb", "cache_mb", "cpu", "oversubscribe"});
  const bool baseline = fields.get_choice_index("cpu", {"best", "baseline"}).value_or(0) == 1;
  registry = std::make_shared<Registry>(fields.texts("plugins"),
                                        baseline ? "baseline" : detect_cpu_level());
  resources.arena = std::make_shared<Arena>(fields.integer("threads", 1, 1 << 16).value_or(0),
                                            fields.flag("oversubscribe").value_or(false));
  const std::optional<int64_t> memory_mb = fields.integer("memory_mb", 16, int64_t{1} << 40);
  // By default a quarter is left for the host program and the system.
  resources.memory = std::make_shared<MemoryPool>(
      memory_mb ? *memory_mb << 20 : get_available_memory() / 4 * 3, memory_mb.has_value());
  if (const auto cache_mb = fields.integer("cache_mb", 0, int64_t{1} << 40))
    resources.cache_bytes = *cache_mb << 20;
}

Resources Engine::resolve_resources(const Budget& budget) const {
  Resources resolved = resources;
  if (budget.threads) resolved.arena = std::make_shared<Arena>(*resources.arena, *budget.threads);
  if (budget.memory_mb) resolved.memory = std::make_shared<MemoryPool>(*budget.memory_mb << 20);
  return resolved;
}

Json Engine::describe(const std::optional<std::string>& name) const {
  const auto get_manifest = [](const Descriptor& descriptor) {
    Json manifest = descriptor.manifest;
    manifest["plugin"] = descriptor.plugin.empty() ? Json() : Json(descriptor.plugin);
    for (const Param& param : descriptor.params)
      manifest["params"][param.name]["accepts"] = param.constraint.describe();
    return manifest;
  };
  if (name) {
    using enum ComponentKind;
    return get_manifest(registry->require(
        *name, "name", {kClassifier, kRegressor, kTransformer, kStrategy, kScorer, kRecipe}));
  }
  Json all{{"cpu", registry->cpu_level()},
           {"threads", resources.arena->threads()},
           {"plugins", Json::array()}};
  const std::vector<const Descriptor*> components = registry->components();
  for (const PluginInfo& plugin : registry->plugins()) {
    all["plugins"].push_back(
        {{"name", plugin.name}, {"version", plugin.version}, {"file", plugin.file}});
  }
  for (const Descriptor* descriptor : components)
    all["components"].push_back(get_manifest(*descriptor));
  for (const ScorerPtr& scorer : make_builtin_scorers()) all["scorers"].push_back(scorer->name());
  return all;
}

}  // namespace foldwise
