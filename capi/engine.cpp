// Engines.
#include "capi/boundary.hpp"

using namespace foldwise;
using namespace foldwise::capi;

fw_status fw_engine_create(const char* options, fw_engine** engine, fw_error** error) {
  return invoke_api(error, [&] {
    fw_engine*& out = reset_output(engine, "engine");
    out = new fw_engine{Engine(parse_options(options))};
  });
}

fw_status fw_engine_register(fw_engine* engine, const fw_plugin* plugin, fw_error** error) {
  return invoke_api(error, [&] {
    require_non_null(engine, "engine")->engine.registry->add(*require_non_null(plugin, "plugin"));
  });
}

fw_status fw_engine_describe(const fw_engine* engine, const char* name, fw_buffer** json,
                             fw_error** error) {
  return return_buffer(json, error, [&] {
    const auto requested = name != nullptr ? std::optional<std::string>(name) : std::nullopt;
    return to_text(require_non_null(engine, "engine")->engine.describe(requested));
  });
}

void fw_engine_release(fw_engine* engine) {
  delete engine;
}
