// The parameter settings and samples that a component is tested on, derived from its manifest.
#pragma once

#include "engine/conformance/learner.hpp"

namespace foldwise::conformance {

Setting make_default_setting(const Descriptor& component);

// The defaults, then settings that each change one parameter: to every choice and boolean and, if
// `include_numbers`, to a few numbers near its default.
std::vector<Setting> list_settings(const Descriptor& component, bool include_numbers = false);

std::string describe_case(const Params& setting, const SampleConfig& config);

// A setting and a sample that the component accepts, with the model and its outputs for the test
// rows.
struct TestCase {
  TestCase(const Descriptor& component, Setting case_setting, const SampleConfig& config);

  Setting setting;
  Sample sample;
  FittedComponent fitted;
  OutputMatrix outputs;
};

// The case, or nothing if the component rejects it or its output is invalid, which the check
// "every_setting_is_served" reports.
std::optional<TestCase> try_case(const Descriptor& component, const Setting& setting,
                                 const SampleConfig& config);

enum class Coverage : uint8_t {
  kDefaults,  // the defaults on every SampleConfig
  kChoices    // also every other setting on one form
};

// Calls `visit` for each case, and names the case in any error. Fails if there is no case.
void for_each_case(const Descriptor& component, Coverage coverage,
                   const std::function<void(const TestCase&)>& visit);

}  // namespace foldwise::conformance
