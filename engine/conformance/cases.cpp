#include "engine/conformance/cases.hpp"

#include <algorithm>

namespace foldwise::conformance {
namespace {

// Numbers stay at or below the default, where fits are no slower.
Json list_test_values(const Descriptor& component, const Param& param, bool include_numbers) {
  const Json* choices = find_member(component.manifest["params"][param.name], "choices");
  Json values = choices != nullptr && choices->is_array() ? *choices : Json::array();
  values.insert(values.end(), {Json(true), Json(false)});
  if (!include_numbers || param.name == "random_state") return values;
  const double default_value =
      param.default_value.is_number() ? param.default_value.get<double>() : 0;
  if (param.constraint.accepts_integers() && !param.default_value.is_number_float()) {
    values.push_back(3);
    if (param.role != Role::kFit)
      values.push_back(std::max<int64_t>(2, std::llround(default_value / 2)));
  } else {
    values.push_back(default_value > 0 ? default_value / 2 : 0.02);
    if (param.role != Role::kFit) values.push_back(default_value > 0 ? default_value / 20 : 0.002);
  }
  return values;
}

}  // namespace

Setting make_default_setting(const Descriptor& component) {
  return std::make_shared<Params>(component, Json::object());
}

std::vector<Setting> list_settings(const Descriptor& component, bool include_numbers) {
  std::vector<Setting> settings{make_default_setting(component)};
  for (size_t index = 0; index < component.params.size(); ++index) {
    const Param& param = component.params[index];
    if (!param.implemented || param.role == Role::kInert) continue;
    Json params_json = Json::object();
    for (const Condition& condition : param.when) {
      if (settings.front()->is_active(index) || condition.values.empty()) continue;
      params_json[component.params[condition.param].name] = condition.values.front();
    }
    for (const Json& value : list_test_values(component, param, include_numbers)) {
      if (!param.constraint.accepts(value)) continue;
      params_json[param.name] = value;
      const auto setting = std::make_shared<Params>(component, params_json);
      const auto same = [&](const Setting& other) { return other->key() == setting->key(); };
      if (std::none_of(settings.begin(), settings.end(), same)) settings.push_back(setting);
    }
  }
  return settings;
}

std::string describe_case(const Params& setting, const SampleConfig& config) {
  const Json& params_json = setting.specified();
  return fmt::format("with {} on {}", params_json.empty() ? "the defaults" : to_text(params_json),
                     config.describe());
}

TestCase::TestCase(const Descriptor& component, Setting case_setting, const SampleConfig& config)
    : setting(std::move(case_setting)),
      sample(config),
      fitted(component, *setting, sample),
      outputs(fitted.apply(sample.test)) {}

std::optional<TestCase> try_case(const Descriptor& component, const Setting& setting,
                                 const SampleConfig& config) {
  try {
    return TestCase(component, setting, config);
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

void for_each_case(const Descriptor& component, Coverage coverage,
                   const std::function<void(const TestCase&)>& visit) {
  const std::vector<Setting> settings = coverage == Coverage::kChoices
                                            ? list_settings(component)
                                            : std::vector{make_default_setting(component)};
  const std::vector<SampleConfig> configs = list_sample_configs(component);
  bool has_case = false;
  for (size_t s = 0; s < settings.size(); ++s) {
    for (size_t f = 0; f < configs.size(); ++f) {
      // Each setting starts at a different config, so that together they cover them all.
      const SampleConfig& config = configs[(s + f) % configs.size()];
      const std::optional<TestCase> found = try_case(component, settings[s], config);
      if (!found) continue;
      run_with_context(describe_case(*settings[s], config), [&] { visit(*found); });
      has_case = true;
      if (s > 0) break;
    }
  }
  require(has_case, "it answers soundly for no sample");
}

}  // namespace foldwise::conformance
