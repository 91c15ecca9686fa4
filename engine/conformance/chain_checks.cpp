// Checks that sharing work between candidates does not change their outputs.
#include <algorithm>

#include "engine/conformance/cases.hpp"

namespace foldwise::conformance {
namespace {

// Groups the settings by prepared input. Within a group, those of one chain are adjacent.
std::vector<std::vector<Setting>> group_by_prepared_input(const std::vector<Setting>& settings) {
  std::vector<std::vector<Setting>> groups;
  for (const Setting& setting : settings) {
    auto group = std::find_if(groups.begin(), groups.end(), [&](const auto& existing) {
      return existing.front()->prepare_key() == setting->prepare_key();
    });
    if (group == groups.end()) group = groups.emplace(group);
    const auto chain = std::find_if(group->begin(), group->end(), [&](const Setting& existing) {
      return existing->chain_key() == setting->chain_key();
    });
    group->insert(chain, setting);
  }
  return groups;
}

void require_same_as_standalone(const Descriptor& component, const Setting& setting,
                                const Sample& sample, const MemberOutputs& shared) {
  OutputMatrix standalone;
  const std::optional<std::string> rejection = capture_rejection([&] {
    const FittedComponent fitted(component, *setting, sample);
    standalone = fitted.apply(sample.test);
    for (std::vector<double>& row : fitted.apply(sample.train))
      standalone.push_back(std::move(row));
  });
  require(rejection.has_value() == shared.error.has_value(), "it fails only {}: {}",
          rejection ? "alone" : "in a chain", rejection.value_or(shared.error.value_or("")));
  const bool warm = std::any_of(component.params.begin(), component.params.end(),
                                [](const Param& param) { return param.role == Role::kPath; });
  require_same(standalone, shared.outputs, warm ? kConvergenceTolerance : kRoundingTolerance,
               "in a chain");
}

void shared_equals_one_by_one(const CheckTarget& target) {
  const Descriptor& component = target.component;
  const std::vector<std::vector<Setting>> groups =
      group_by_prepared_input(list_settings(component, true));
  for (const SampleConfig& config : list_sample_configs(component)) {
    if (config.missing && config.sparse) continue;
    const Sample sample(config);
    for (const std::vector<Setting>& group : groups) {
      std::vector<MemberOutputs> members;
      run_with_context(config.describe(), [&] { members = fit_chains(component, group, sample); });
      for (size_t m = 0; m < group.size(); ++m) {
        run_with_context(describe_case(*group[m], config), [&] {
          require_same_as_standalone(component, group[m], sample, members[m]);
        });
      }
    }
  }
}

void prepared_equals_alone(const CheckTarget& target) {
  const Descriptor& component = target.component;
  for (const std::vector<Setting>& group :
       group_by_prepared_input(list_settings(component, true))) {
    for (const SampleConfig& config : list_sample_configs(component)) {
      for (const Setting& setting : group) {
        const std::optional<TestCase> standalone = try_case(component, setting, config);
        if (!standalone) continue;
        run_with_context(describe_case(*setting, config), [&] {
          const FittedComponent shared(component, *setting, standalone->sample,
                                       {.prepared_for = group.front().get()});
          require_same(standalone->fitted.training_output(), shared.training_output(),
                       kExactTolerance, "in what it wrote from a prepared input");
          require_same(standalone->outputs, shared.apply(standalone->sample.test), kExactTolerance,
                       "after a fit from a prepared input");
        });
      }
    }
  }
}

}  // namespace

void add_chain_checks(const Descriptor& component, std::vector<Check>& checks) {
  if (component.preparer != nullptr) {
    checks.push_back(
        {"prepared_equals_alone",
         "A fit from an input that was prepared for another candidate gives the same bits.",
         prepared_equals_alone});
  }
  if (component.chain == nullptr) return;
  checks.push_back({"shared_equals_one_by_one",
                    "Each member of a chain, on a shared input, predicts as a fit of its own does.",
                    shared_equals_one_by_one});
}

}  // namespace foldwise::conformance
