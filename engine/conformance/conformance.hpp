// The conformance suite: checks that a component satisfies the plugin ABI's contract.
#pragma once

#include "engine/plugin_host/registry/registry.hpp"

namespace foldwise {

// The checks that apply to the component, as [{"check", "doc"}]. If the first fails, the rest are
// uninformative.
Json conformance_checks(const Descriptor& component);

// Runs one check in this process. Returns {"passed"}, with a "message" if it is false.
Json run_conformance_check(const Descriptor& component, std::string_view name,
                           const Registry& registry);

}  // namespace foldwise
