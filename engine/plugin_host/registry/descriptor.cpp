#include "engine/plugin_host/registry/descriptor.hpp"

#include <algorithm>
#include <ranges>

#include "engine/platform/message/suggest.hpp"
#include "engine/plugin_host/registry/abi_sizes.hpp"

namespace foldwise {
namespace {

Json merge_manifest_parts(Json manifest) {
  if (!manifest.is_array()) return manifest;
  Json merged = Json::object();
  for (const Json& part : manifest) {
    if (!part.is_object()) fail_expected("manifest", "an object", part);
    merged.update(part, true);
  }
  return merged;
}

Param parse_param(const std::string& name, const Json& entry, const std::string& path) {
  static const std::vector<std::string> known = [] {
    std::vector<std::string> keys = ParamConstraint::keys();
    keys.insert(keys.end(), {"default", "role", "when", "search", "implemented", "ours", "doc"});
    return keys;
  }();
  const Fields fields(entry, path, known);
  const Json* default_value = find_member(entry, "default");
  if (default_value == nullptr) fail(FW_BAD_PLUGIN, "{} has no default", path);
  const Json* search = fields.find("search");
  Param param{
      .name = name,
      .constraint = ParamConstraint(fields),
      .default_value = *default_value,
      .role = static_cast<Role>(
          fields.get_choice_index("role", {"fit", "prepare", "path", "prefix", "readout", "inert"})
              .value_or(0)),
      .search = search != nullptr ? *search : Json(),
      .implemented = fields.flag("implemented").value_or(true),
  };
  if (param.implemented && !param.constraint.accepts(*default_value)) {
    fail_expected(fields.path("default"), param.constraint.describe(), *default_value);
  }
  return param;
}

void parse_params(const Json& params, const std::string& path, Descriptor& descriptor) {
  if (!params.is_object()) fail_expected(path, "an object", params);
  for (const auto& [name, entry] : params.items()) {
    descriptor.params.push_back(parse_param(name, entry, join_json_path(path, name)));
  }
  for (Param& param : descriptor.params) {
    const Json* when = find_member(params[param.name], "when");
    if (when == nullptr || when->is_null()) continue;
    for (const auto& [other, values] : when->items()) {
      const std::optional<size_t> index = descriptor.find(other);
      if (!index || !values.is_array()) {
        fail_expected(join_json_path(path, param.name + ".when"), "{\"parameter\": [values]}",
                      *when);
      }
      param.when.push_back({*index, values});
    }
  }
}

// An interface is usable if it is as long as version 1's and its required functions are set.
template <class Interface, class... Required>
const Interface* query_interface(const Descriptor& descriptor, const char* name, bool is_required,
                                 Required Interface::*... required) {
  const fw_component* component = descriptor.component;
  const auto* table = static_cast<const Interface*>(component->extension(component, name));
  if (table == nullptr && !is_required) return nullptr;
  if (table == nullptr || !has_version_1_members(*table) ||
      ((table->*required == nullptr) || ...)) {
    fail(FW_BAD_PLUGIN, "{} lacks all or part of the interface {}", descriptor.name, name);
  }
  return table;
}

}  // namespace

std::optional<size_t> Descriptor::find(std::string_view param) const {
  for (size_t i = 0; i < params.size(); ++i) {
    if (params[i].name == param) return i;
  }
  return std::nullopt;
}

void Descriptor::check(std::string_view param, const Json& value, std::string_view path) const {
  const std::optional<size_t> index = find(param);
  if (!index) {
    const std::vector names(std::from_range, params | std::views::transform(&Param::name));
    fail(FW_BAD_SPEC, "{}: {} has no parameter \"{}\"{}", path, name, param,
         suggest_name(param, names));
  }
  const Param& declared = params[*index];
  if (value.type() == declared.default_value.type() && value == declared.default_value) return;
  if (!declared.implemented && value != declared.default_value) {
    const Json* doc = find_member(manifest["params"][declared.name], "doc");
    fail(FW_BAD_SPEC, "{}: {}'s \"{}\" is not implemented and must stay {}. {}", path, name, param,
         format_excerpt(declared.default_value), doc != nullptr ? as_string(*doc, path) : "");
  }
  if (declared.implemented && !declared.constraint.accepts(value)) {
    fail(FW_BAD_SPEC, "{}: {}'s \"{}\" must be {}, not {}", path, name, param,
         declared.constraint.describe(), format_excerpt(value));
  }
}

Descriptor describe_manifest(std::string_view manifest) {
  Descriptor descriptor;
  descriptor.manifest = merge_manifest_parts(parse_json(manifest, "a manifest"));
  const Json* name = find_member(descriptor.manifest, "name");
  descriptor.name = as_string(name != nullptr ? *name : Json(), "a manifest's name");
  // Unknown keys are rejected so that a plugin's author notices a typo immediately.
  const Fields fields(descriptor.manifest, descriptor.name,
                      {"name", "kind", "doc", "abilities", "params", "agreement", "differences",
                       "starts", "reads", "task", "default_for", "ours"});
  descriptor.kind = static_cast<ComponentKind>(
      as_choice_index(fields.require("kind"), fields.path("kind"),
                      {"classifier", "regressor", "transformer", "strategy", "scorer", "recipe"}));
  for (const std::string& ability : fields.texts("abilities")) {
    descriptor.abilities |=
        1U << as_choice_index(
            ability, fields.path("abilities"),
            {"sparse", "missing", "strings", "weights", "proba", "decision", "cross_fitted",
             "exhaustive", "adaptive", "anytime", "stores_rows", "stores_levels"});
  }
  if (const Json* params = fields.find("params")) {
    parse_params(*params, fields.path("params"), descriptor);
  }
  return descriptor;
}

Descriptor describe_component(const fw_component& component) {
  if (!has_version_1_members(component) || component.manifest == nullptr ||
      component.extension == nullptr) {
    fail(FW_BAD_PLUGIN, "a component lacks its size, manifest or extension function");
  }
  Descriptor descriptor = describe_manifest(component.manifest);
  descriptor.component = &component;
  const bool is_transformer = descriptor.kind == ComponentKind::kTransformer;
  descriptor.estimator = query_interface(descriptor, FW_EXT_ESTIMATOR, descriptor.is_estimator(),
                                         &fw_estimator::fit, &fw_estimator::predict);
  descriptor.transformer = query_interface(descriptor, FW_EXT_TRANSFORMER, is_transformer,
                                           &fw_transformer::fit_transform,
                                           &fw_transformer::transform, &fw_transformer::columns);
  descriptor.preparer = query_interface(descriptor, FW_EXT_PREPARE, false, &fw_preparer::prepare,
                                        &fw_preparer::release, &fw_preparer::fit_transform);
  descriptor.state =
      query_interface(descriptor, FW_EXT_STATE, descriptor.is_estimator() || is_transformer,
                      &fw_state::save, &fw_state::load, &fw_state::release);
  descriptor.chain = query_interface(descriptor, FW_EXT_CHAIN, false, &fw_chain::fit);
  descriptor.attributes =
      query_interface(descriptor, FW_EXT_ATTRIBUTES, false, &fw_attributes::list);
  descriptor.strategy = query_interface(
      descriptor, FW_EXT_STRATEGY, descriptor.kind == ComponentKind::kStrategy,
      &fw_strategy::create, &fw_strategy::ask, &fw_strategy::tell, &fw_strategy::release);
  descriptor.scorer = query_interface(descriptor, FW_EXT_SCORER,
                                      descriptor.kind == ComponentKind::kScorer, &fw_scorer::score);
  descriptor.recipe = query_interface(descriptor, FW_EXT_RECIPE,
                                      descriptor.kind == ComponentKind::kRecipe, &fw_recipe::plan);
  if (descriptor.chain != nullptr && descriptor.chain->prepare != nullptr &&
      descriptor.chain->release == nullptr) {
    fail(FW_BAD_PLUGIN, "{} prepares an input but cannot release it", descriptor.name);
  }
  return descriptor;
}

}  // namespace foldwise
