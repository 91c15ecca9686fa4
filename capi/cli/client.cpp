#include "client.hpp"

#include <malloc.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

namespace foldwise::cli {

std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string serialize_for_api(const Json& json) try {
  return json.dump();
} catch (const Json::type_error&) {
  throw CommandError(FW_BAD_SPEC, "an argument is not UTF-8: " + dump(json));
}

Handle<fw_engine> open_engine(const Arguments& arguments) {
  return create_handle(fw_engine_release, fw_engine_create,
                       serialize_for_api(arguments.engine).c_str());
}

Json load_spec(const Arguments& arguments) {
  Json spec = Json::object();
  if (!arguments.spec.empty()) {
    const std::ifstream file(arguments.spec, std::ios::binary);
    std::ostringstream stream;
    errno = file ? 0 : errno;
    stream << file.rdbuf();
    if (errno != 0 && !stream) {
      throw CommandError(FW_BAD_SPEC,
                         "cannot read " + arguments.spec + ": " + std::strerror(errno));
    }
    const std::string text = stream.str();
    spec = Json::parse(
        call_for_text(fw_json_check, fw_string{text.data(), text.size()}, arguments.spec.c_str()));
    if (!spec.is_object())
      throw CommandError(FW_BAD_SPEC, arguments.spec + " must hold a JSON object");
  }
  // If --strategy changes the type, the previous strategy's own parameters are dropped.
  const Json& overrides = arguments.spec_overrides;
  if (overrides.contains("strategy") && spec.contains("strategy") &&
      !(spec["strategy"].is_object() &&
        spec["strategy"].value("type", Json()) == overrides["strategy"]["type"])) {
    Json common_options = Json::object();
    for (const char* key : {"initial", "racing"}) {
      if (spec["strategy"].contains(key)) common_options[key] = spec["strategy"][key];
    }
    spec["strategy"] = common_options;
  }
  spec.merge_patch(overrides);
  if (arguments.csv.contains("memory_mb"))
    spec.merge_patch({{"budget", {{"memory_mb", arguments.csv["memory_mb"]}}}});
  return spec;
}

Handle<fw_table> load_table(const fw_engine* engine, const Arguments& arguments,
                            const Json& default_options) {
  Json options = default_options;
  options.update(arguments.csv);
  // main() lets each thread's heap retain freed memory, and malloc_trim releases only the main
  // one's.
  if (options.contains("memory_mb")) mallopt(M_TRIM_THRESHOLD, 1 << 20);
  return create_handle(fw_table_release, fw_table_read_csv, engine, arguments.data.c_str(),
                       serialize_for_api(options).c_str());
}

Json get_csv_options(const Json& spec) {
  Json options = Json::object();
  if (const Json target = spec.value("target", Json()); target.is_string())
    options["expected_names"].push_back(target);
  // An invalid limit is left for the check of the spec, which names its path.
  const Json budget = spec.value("budget", Json());
  const Json limit = budget.is_object() ? budget.value("memory_mb", Json()) : Json();
  if (limit.is_number() && limit >= 16) options["memory_mb"] = limit;
  return options;
}

}  // namespace foldwise::cli
