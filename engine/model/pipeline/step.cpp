#include "engine/model/pipeline/step.hpp"

#include <algorithm>
#include <foldwise/sdk/ascii.hpp>
#include <foldwise/sdk/random.hpp>
#include <ranges>

#include "engine/platform/message/suggest.hpp"

namespace foldwise {
namespace {

constexpr std::string_view kSeparator = "__";

// The key that holds a composite's list of components, and the key that holds a single one.
struct ChildKeys {
  const char* list = "";
  const char* single = "";
};

ChildKeys get_child_keys(Composite composite) {
  switch (composite) {
    case Composite::kPipeline:
      return {.list = "steps"};
    case Composite::kColumns:
      return {.list = "transformers", .single = "remainder"};
    case Composite::kUnion:
      return {.list = "transformer_list"};
    case Composite::kCalibrated:
      return {.single = "estimator"};
    default:
      return {};
  }
}

std::string to_lower_case(std::string text) {
  for (char& c : text) c = sdk::ascii_lower(c);
  return text;
}

void check_children(const Step& parent, std::string_view path) {
  for (const StepPtr& child : parent.children) {
    const bool may_predict = parent.is(Composite::kPipeline) && child == parent.children.back();
    if (parent.is(Composite::kCalibrated)) {
      if (child->last().descriptor->kind != ComponentKind::kClassifier ||
          !(child->has_ability(Ability::kDecision) || child->has_ability(Ability::kProba))) {
        fail(FW_BAD_SPEC, "{}: {} gives no class scores to calibrate", path,
             child->last().descriptor->name);
      }
    } else if (child->is_estimator() && !may_predict) {
      fail(FW_BAD_SPEC, "{}: {} is an estimator, so it can only be the pipeline's last step", path,
           child->last().descriptor->name);
    } else if (child->is(Composite::kDrop) && parent.is(Composite::kPipeline)) {
      fail(FW_BAD_SPEC, "{}: only a branch can be \"drop\"; to skip a step, use \"passthrough\"",
           path);
    }
  }
}

Step parse_step(const Json& json, const std::string& path, const Registry& registry, bool branch);

std::vector<StepPtr> parse_list(const Json* list, const std::string& path, const Registry& registry,
                                bool branches) {
  if (list == nullptr || !list->is_array() || list->empty()) {
    fail_expected(path, "a list of components", list != nullptr ? *list : Json());
  }
  std::vector<Step> steps;
  for (const Json& item : *list) {
    steps.push_back(parse_step(item, join_json_path(path, steps.size()), registry, branches));
  }
  // As in make_pipeline, unnamed steps of one type are numbered.
  std::vector<StepPtr> named;
  for (size_t i = 0; i < steps.size(); ++i) {
    Step step = steps[i];
    const auto same_name = [&](const Step& other) { return other.name == steps[i].name; };
    if (std::count_if(steps.begin(), steps.end(), same_name) > 1) {
      if (find_member((*list)[i], "name") != nullptr) {
        fail(FW_BAD_SPEC, "{}: two steps are named \"{}\"", join_json_path(path, i), step.name);
      }
      step.name += fmt::format(
          "-{}",
          1 + std::count_if(steps.begin(), steps.begin() + static_cast<ptrdiff_t>(i), same_name));
    }
    named.push_back(std::make_shared<Step>(std::move(step)));
  }
  return named;
}

Step parse_step(const Json& json, const std::string& path, const Registry& registry, bool branch) {
  if (json.is_null() || json.is_string()) {
    return parse_step({{"type", json.is_null() ? "passthrough" : json}}, path, registry, branch);
  }
  const Json* type = find_member(json, "type");
  if (type == nullptr)
    fail_expected(path, "a component such as {\"type\": \"StandardScaler\"}", json);
  const Descriptor& descriptor = registry.require(
      as_string(*type, join_json_path(path, "type")), join_json_path(path, "type"),
      {ComponentKind::kClassifier, ComponentKind::kRegressor, ComponentKind::kTransformer});
  Step step{.descriptor = &descriptor, .name = to_lower_case(descriptor.name)};
  const auto [list, single] = get_child_keys(descriptor.composite);
  Json specified_params = Json::object();
  for (const auto& [key, value] : json.get_ref<const Json::object_t&>()) {
    if (key == "name") {
      step.name = as_string(value, join_json_path(path, key));
      if (step.name.empty() || step.name.find(kSeparator) != std::string::npos) {
        fail_expected(join_json_path(path, key), "a name without \"__\"", value);
      }
    } else if (key == "columns" && branch) {
      step.columns = std::make_shared<Selector>(value, join_json_path(path, key));
    } else if (key.empty() || (key != "type" && key != list && key != single)) {
      descriptor.check(key, value, join_json_path(path, key));
      specified_params[key] = value;
    }
  }
  if (branch && !step.columns) fail(FW_BAD_SPEC, "{} is required", join_json_path(path, "columns"));
  step.params = std::make_shared<Params>(descriptor, std::move(specified_params));

  const bool columns = step.is(Composite::kColumns);
  if (*list != 0)
    step.children =
        parse_list(find_member(json, list), join_json_path(path, list), registry, columns);
  if (*single != 0) {
    const Json* child = find_member(json, single);
    if (child == nullptr && !columns)
      fail(FW_BAD_SPEC, "{} is required", join_json_path(path, single));
    Step parsed = parse_step(child != nullptr ? *child : "drop", join_json_path(path, single),
                             registry, false);
    parsed.name = single;
    step.children.push_back(std::make_shared<Step>(std::move(parsed)));
  }
  check_children(step, path);
  return step;
}

Json serialize_step(const Step& step, bool named) {
  Json json{{"type", step.descriptor->name}};
  if (named && step.name != to_lower_case(step.descriptor->name)) json["name"] = step.name;
  if (step.columns) json["columns"] = step.columns->json();
  for (const auto& [key, value] : step.params->specified().items()) json[key] = value;
  const auto [list, single] = get_child_keys(step.descriptor->composite);
  for (const StepPtr& child : step.children) {
    if (*single == 0 || child != step.children.back()) {
      json[list].push_back(serialize_step(*child, true));
    } else if (!child->is(Composite::kDrop)) {
      json[single] = serialize_step(*child, false);
    }
  }
  return json;
}

// The child indices that lead from the pipeline to the step that a key addresses.
struct Route {
  std::vector<size_t> child_indices;
  Address address;
};

Route find_route(const Step& pipeline, std::string_view key, std::string_view path) {
  Route route{{}, {&pipeline, ""}};
  const auto child_named = [&](std::string_view name) {
    const auto& children = route.address.step->children;
    return static_cast<size_t>(
        std::find_if(children.begin(), children.end(),
                     [&](const StepPtr& child) { return child->name == name; }) -
        children.begin());
  };
  const auto descend = [&](size_t child) {
    route.child_indices.push_back(child);
    route.address.step = route.address.step->children[child].get();
  };
  const std::string_view first = key.substr(0, key.find(kSeparator));
  if (child_named(first) == pipeline.children.size() &&
      (first == key || !pipeline.last().children.empty())) {
    // A bare key belongs to the estimator.
    while (route.address.step->is(Composite::kPipeline)) {
      descend(route.address.step->children.size() - 1);
    }
  }
  for (std::string_view rest = key;;) {
    const Step& step = *route.address.step;
    const std::string_view name = rest.substr(0, rest.find(kSeparator));
    if (const size_t child = child_named(name); child < step.children.size()) {
      descend(child);
      if (name == rest) return route;
      rest.remove_prefix(name.size() + kSeparator.size());
    } else if ((name == rest || step.children.empty()) && !rest.empty()) {
      route.address.param = rest;
      return route;
    } else {
      const std::vector names(std::from_range, step.children | std::views::transform(&Step::name));
      fail(FW_BAD_SPEC, "{}: there is no step \"{}\"{}", path, name, suggest_name(name, names));
    }
  }
}

StepPtr replace_along(const Step& step, std::span<const size_t> child_indices, Step&& replacement,
                      std::string_view path) {
  if (child_indices.empty()) return std::make_shared<Step>(std::move(replacement));
  auto copy = std::make_shared<Step>(step);
  StepPtr& child = copy->children[child_indices.front()];
  child = replace_along(*child, child_indices.subspan(1), std::move(replacement), path);
  check_children(*copy, path);
  return copy;
}

}  // namespace

const Step& Step::last() const {
  return is(Composite::kPipeline) ? children.back()->last() : *this;
}

bool Step::has_ability(Ability ability) const {
  const Step& estimator = last();
  if (estimator.is(Composite::kCalibrated) && ability == Ability::kWeights) {
    return estimator.children.front()->has_ability(ability);
  }
  return estimator.descriptor->has_ability(ability);
}

uint64_t Step::seed(uint64_t fold_seed) const {
  if (descriptor->find("random_state")) {
    const Json& fixed = (*params)["random_state"];
    if (fixed.is_number_integer()) return fixed.get<uint64_t>();
  }
  return sdk::derive_seed(fold_seed, Digest().with_bytes(name).low);
}

Digest Step::key() const {
  Digest digest = params->key().with_bytes(name);
  if (columns) digest = digest.with(columns->key());
  for (const StepPtr& child : children) digest = digest.with(child->key());
  return digest;
}

StepPtr parse_pipeline(const Json& steps, const std::string& path, const Registry& registry) {
  const Descriptor* descriptor = registry.find("Pipeline");
  auto pipeline = std::make_shared<Step>(Step{descriptor, "pipeline",
                                              std::make_shared<Params>(*descriptor, Json::object()),
                                              parse_list(&steps, path, registry, false)});
  check_children(*pipeline, path);
  return pipeline;
}

Json serialize_pipeline(const Step& pipeline) {
  return serialize_step(pipeline, false)["steps"];
}

Address resolve(const Step& pipeline, std::string_view key, std::string_view path) {
  return find_route(pipeline, key, path).address;
}

StepPtr assign(StepPtr pipeline, const Json& params, std::string_view path,
               const Registry& registry) {
  // In the order of their names, a step is replaced before its parameters are set, and those of one
  // step follow each other.
  std::vector<const Json::object_t::value_type*> entries;
  entries.reserve(params.size());
  for (const auto& entry : params.get_ref<const Json::object_t&>()) entries.push_back(&entry);
  std::sort(entries.begin(), entries.end(), [](auto* a, auto* b) { return a->first < b->first; });

  for (size_t next = 0; next < entries.size();) {
    const auto& [key, value] = *entries[next++];
    const std::string key_path = join_json_path(path, key);
    const auto [child_indices, address] = find_route(*pipeline, key, key_path);
    Step changed = *address.step;
    if (address.param.empty()) {
      changed = parse_step(value, key_path, registry, false);
      changed.name = address.step->name;
      changed.columns = address.step->columns;
    } else {
      Json specified_params = changed.params->specified();
      changed.descriptor->check(address.param, value, key_path);
      specified_params[address.param] = value;
      for (; next < entries.size(); ++next) {
        const std::string other_path = join_json_path(path, entries[next]->first);
        const Address other = resolve(*pipeline, entries[next]->first, other_path);
        if (other.step != address.step || other.param.empty()) break;
        changed.descriptor->check(other.param, entries[next]->second, other_path);
        specified_params[other.param] = entries[next]->second;
      }
      changed.params = std::make_shared<Params>(*changed.descriptor, std::move(specified_params));
    }
    pipeline = replace_along(*pipeline, child_indices, std::move(changed), key_path);
  }
  return pipeline;
}

}  // namespace foldwise
