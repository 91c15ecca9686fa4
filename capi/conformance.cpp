// The conformance suite.
#include "engine/conformance/conformance.hpp"

#include "capi/boundary.hpp"

using namespace foldwise;
using namespace foldwise::capi;

fw_status fw_engine_check(const fw_engine* engine, const char* component, const char* check,
                          fw_buffer** json, fw_error** error) {
  return return_buffer(json, error, [&] {
    const Registry& registry = *require_non_null(engine, "engine")->engine.registry;
    const Descriptor* found = registry.find(require_non_null(component, "component"));
    if (found == nullptr) fail(FW_BAD_ARGUMENT, "\"{}\" is not a loaded component", component);
    return to_text(check == nullptr ? conformance_checks(*found)
                                    : run_conformance_check(*found, check, registry));
  });
}
