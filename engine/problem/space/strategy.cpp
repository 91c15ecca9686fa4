#include "engine/problem/space/strategy.hpp"

#include <algorithm>
#include <cmath>

namespace foldwise {
namespace {

constexpr double kMaxSmallSpaceSize = 500;
constexpr double kRacingConfidence = 0.99;

const Descriptor& find_default_strategy(bool small, const Registry& registry) {
  const Descriptor* best = nullptr;
  std::pair<bool, double> best_rank;
  for (const Descriptor* descriptor : registry.components("default_for")) {
    const Json* priorities = find_member(descriptor->manifest, "default_for");
    for (const bool for_small : {small, false}) {
      const Json* priority = priorities != nullptr
                                 ? find_member(*priorities, for_small ? "small_space" : "any_space")
                                 : nullptr;
      if (descriptor->strategy == nullptr || priority == nullptr) continue;
      const std::pair rank(for_small, as_number(*priority, "default_for"));
      if (best == nullptr || rank > best_rank) {
        best = descriptor;
        best_rank = rank;
      }
    }
  }
  if (best == nullptr) {
    fail(FW_BAD_PLUGIN, "no search strategy is loaded; is foldwise/plugins beside the library?");
  }
  return *best;
}

}  // namespace

int64_t Resource::at(double fraction) const {
  return std::max<int64_t>(1, std::llround(fraction * static_cast<double>(max_value)));
}

Strategy::Strategy(const Json* json, double space_size, std::optional<uint64_t> trials,
                   const Registry& registry) {
  Json plugin_params = json == nullptr     ? Json::object()
                       : json->is_string() ? Json{{"type", *json}}
                                           : *json;
  if (!plugin_params.is_object()) fail_expected("strategy", "a name or an object", plugin_params);
  const std::vector<std::string> common{"type",     "initial",       "racing",
                                        "resource", "min_resources", "max_resources"};
  Json options = Json::object();
  for (const std::string& key : common) {
    if (plugin_params.contains(key)) options[key] = plugin_params[key];
    plugin_params.erase(key);
  }
  const Fields fields(options, "strategy", common);
  const std::optional<std::string> type = fields.text("type");
  const bool small = space_size <= (trials ? static_cast<double>(*trials) : kMaxSmallSpaceSize);
  descriptor = type ? &registry.require(*type, "strategy.type", {ComponentKind::kStrategy})
                    : &find_default_strategy(small, registry);
  for (const auto& [key, value] : plugin_params.items())
    descriptor->check(key, value, fields.path(key));
  params = std::make_shared<Params>(*descriptor, std::move(plugin_params));

  if (const Json* initial_candidates = fields.find("initial")) {
    if (!initial_candidates->is_array())
      fail_expected("strategy.initial", "a list of candidates", *initial_candidates);
    initial = *initial_candidates;
  }
  if (const Json* setting = fields.find("racing"); setting != nullptr && *setting != false) {
    if (*setting != true && !(setting->is_number() && *setting > 0.5 && *setting < 1)) {
      fail_expected("strategy.racing", "true, false or a confidence between 0.5 and 1", *setting);
    }
    racing = *setting == true ? kRacingConfidence : setting->get<double>();
  }
  if (const auto param = fields.text("resource"); param && *param != "n_samples") {
    resource = {*param, as_integer(fields.require("max_resources"), "strategy.max_resources", 1)};
  } else if (fields.find("max_resources") != nullptr) {
    fail(FW_BAD_SPEC,
         "strategy.max_resources: it applies only when \"resource\" names a parameter");
  }
  min_resource =
      fields.integer("min_resources", 1, resource ? resource->max_value : kMaxJsonInteger);
}

}  // namespace foldwise
