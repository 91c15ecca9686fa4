#include "engine/problem/automatic/resolved_spec.hpp"

#include "engine/metrics/score/scorer_lookup.hpp"
#include "engine/plugin_host/host/plugin_call.hpp"
#include "engine/problem/automatic/profile.hpp"

namespace foldwise {
namespace {

constexpr double kDefaultAutomaticSeconds = 60;

const Descriptor& find_recipe(const Spec& spec, const Registry& registry) {
  if (const Json* name = spec.find("recipe")) {
    return registry.require(as_string(*name, "recipe"), "recipe", {ComponentKind::kRecipe});
  }
  for (const Descriptor* descriptor : registry.components()) {
    if (descriptor->recipe != nullptr && descriptor->manifest.contains("default_for"))
      return *descriptor;
  }
  fail(FW_BAD_PLUGIN, "the spec has no \"pipeline\", and no recipe plugin is loaded to write one");
}

// The manifests of the estimators that support the task and the weights, after the spec's include
// and exclude lists. Those that the user included by name have "requested": true.
Json list_usable_estimators(const Spec& spec, size_t classes, const Registry& registry) {
  const Json* setting = spec.find("estimators");
  const Json rules = setting == nullptr     ? Json::object()
                     : setting->is_object() ? *setting
                                            : Json{{"include", *setting}};
  const Fields fields(rules, "estimators", {"include", "exclude"});
  const ComponentKind kind = classes > 0 ? ComponentKind::kClassifier : ComponentKind::kRegressor;
  const auto resolve_names = [&](const char* key) {
    std::vector<const Descriptor*> found;
    for (const std::string& name : fields.texts(key))
      found.push_back(&registry.require(name, fields.path(key), {kind}));
    return found;
  };
  const auto included = resolve_names("include");
  const auto excluded = resolve_names("exclude");
  Json usable = Json::array();
  for (const Descriptor* descriptor : registry.components()) {
    const auto is_in = [&](const auto& list) {
      return std::find(list.begin(), list.end(), descriptor) != list.end();
    };
    if (descriptor->kind != kind || descriptor->composite != Composite::kNone || is_in(excluded) ||
        (!included.empty() && !is_in(included)) ||
        (spec.roles.weight && !descriptor->has_ability(Ability::kWeights))) {
      continue;
    }
    usable.push_back(descriptor->manifest);
    usable.back()["requested"] = is_in(included);
    usable.back()["plugin"] = descriptor->plugin;
  }
  if (usable.empty()) fail(FW_BAD_SPEC, "estimators: none is left that suits this search");
  return usable;
}

Json invoke_recipe(const Descriptor& recipe, const Json& request, uint64_t seed) {
  struct Reply {
    PluginCallContext call;
    std::string text;
  };
  ExecutionContext execution;
  Reply reply{PluginCallContext(recipe.name, execution, seed), ""};
  const auto write = [](void* sink, fw_string text) {
    auto& reply_sink = *static_cast<Reply*>(sink);
    reply_sink.call.run_service([&] { reply_sink.text = sdk::view(text); });
  };
  reply.call.check(recipe.recipe->plan(recipe.component, reply.call.context(),
                                       sdk::lend(to_text(request)), write, &reply));
  return parse_json(reply.text, "the recipe's reply", FW_BAD_PLUGIN);
}

// The defaults that differ in automatic mode.
void add_automatic_defaults(Json& document, const Spec& spec, size_t classes,
                            const Registry& registry) {
  document["task"] = classes > 0 ? "classification" : "regression";
  if (spec.scoring.empty())
    document["scoring"] = classes == 0 ? "r2" : classes == 2 ? "roc_auc" : "neg_log_loss";
  if (!spec.budget.seconds && !spec.budget.trials)
    document["budget"]["seconds"] = kDefaultAutomaticSeconds;
  if (spec.find("ensemble") == nullptr)
    document["ensemble"] = !spec.outer_cv && spec.refit != Refit::kNo;
  const auto scorers = find_scorers(as_strings(document["scoring"], "scoring"), classes, registry);
  if (classes == 2 && spec.find("threshold") == nullptr &&
      scorers.front()->traits().reads == Scorer::Reads::kValues) {
    document["threshold"] = "tune";
  }
}

}  // namespace

ResolvedSpec::ResolvedSpec(const Table& table, Json document, const Registry& registry)
    : spec(std::move(document), registry) {
  if (spec.pipeline) return;
  data.emplace(table, spec, spec.task, std::nullopt);
  const size_t classes = data->targets.class_count();
  Json completed = spec.json;
  add_automatic_defaults(completed, spec, classes, registry);

  Json columns = profile_columns(*data);
  for (Json& column : columns) {
    const auto is_column = [&](const std::string& name) {
      return table.names()[*table.find(name)] == column["name"].get_ref<const std::string&>();
    };
    const auto& types = spec.roles.types;
    column["stated"] = (spec.roles.time && is_column(*spec.roles.time)) ||
                       std::any_of(types.begin(), types.end(),
                                   [&](const auto& type) { return is_column(type.first); });
  }
  const Json request{
      {"spec", completed},
      {"rows", data->rows()},
      {"class_sizes", data->targets.class_sizes()},
      {"target_low", *std::min_element(data->targets.y.begin(), data->targets.y.end())},
      {"groups", DenseRanks(data->targets.groups).distinct},
      {"times", DenseRanks(data->targets.times).distinct},
      {"columns", std::move(columns)},
      {"sparse_columns", data->signature.inputs.sparse_cols},
      {"estimators", list_usable_estimators(spec, classes, registry)}};
  const Json reply = invoke_recipe(find_recipe(spec, registry), request, spec.seed);
  const Fields fields(reply, "the recipe's reply", {"spec", "decisions", "warnings"});

  // Keys that the user set take precedence over the recipe's.
  for (const char* key : {"estimators", "recipe"}) completed.erase(key);
  for (const auto& [key, value] : fields.require("spec").items()) {
    if (spec.find(key) == nullptr) completed[key] = value;
  }
  spec = Spec(std::move(completed), registry);
  if (!spec.pipeline) fail(FW_BAD_PLUGIN, "the recipe wrote no pipeline");
  decisions = fields.require("decisions");
  for (const Json& entry : fields.require("warnings")) {
    const Fields warning(entry, "the recipe's warning", {"code", "message"});
    warnings.push_back({warning.text("code").value_or(""), warning.text("message").value_or("")});
  }
}

}  // namespace foldwise
