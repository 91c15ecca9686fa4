// `foldwise check-plugin`. Plugins are loaded only in child processes, one for each check.
#include <filesystem>

#include "child.hpp"
#include "commands.hpp"
#include "terminal.hpp"

namespace foldwise::cli {
namespace {

namespace fs = std::filesystem;

constexpr double kCheckTimeoutSeconds = 60;

// `path` may be one CPU level's build of an installed plugin, which would conflict with the other.
Handle<fw_engine> create_engine(const fs::path& path) {
  const bool best = fs::is_directory(path) || path.parent_path().filename() == "x86-64-v3";
  const Json options{{"plugins", {path.string()}}, {"cpu", best ? "best" : "baseline"}};
  return create_handle(fw_engine_release, fw_engine_create, serialize_for_api(options).c_str());
}

Json call_conformance_suite(const fw_engine* engine, const std::string& component,
                            const char* check) {
  return Json::parse(call_for_text(fw_engine_check, engine, component.c_str(), check));
}

// Maps each component in the plugin file or directory `path` to its checks.
Json list_checks(const fs::path& path) {
  const auto engine = create_engine(path);
  const Json loaded = Json::parse(call_for_text(fw_engine_describe, engine.get(), nullptr));
  Json checks = Json::object();
  for (const Json& plugin : loaded["plugins"]) {
    const fs::path file = plugin["file"].get<std::string>();
    const fs::path directory = file.parent_path();
    if (!fs::equivalent(path, file) && !fs::equivalent(path, directory) &&
        !(directory.filename() == "x86-64-v3" && fs::equivalent(path, directory.parent_path()))) {
      continue;
    }
    for (const Json& component : loaded["components"]) {
      if (component["plugin"] != plugin["name"]) continue;
      const std::string name = component["name"];
      checks[name] = call_conformance_suite(engine.get(), name, nullptr);
    }
  }
  return checks;
}

Json run_isolated(const fs::path& path, const std::string& component, const std::string& check,
                  double seconds) {
  try {
    return run_in_child_process(seconds, [&] {
      return call_conformance_suite(create_engine(path).get(), component, check.c_str());
    });
  } catch (const CommandError& error) {
    return {{"passed", false}, {"message", error.what()}};
  }
}

// Prints a component's check results, and returns the number of failures.
size_t report_checks(const std::string& component, const Json& results, bool is_quiet) {
  const auto failed = static_cast<size_t>(std::count_if(
      results.begin(), results.end(), [](const Json& entry) { return entry["passed"] == false; }));
  if (is_quiet) return failed;
  if (results.empty()) {
    print_line("{}: it loads, and no check applies to its kind", format_value(component));
    return 0;
  }
  print_line("{}: {} passed{}", format_value(component), results.size() - failed,
             failed > 0 ? fmt::format(", {} FAILED", failed) : "");
  for (const Json& result : results) {
    if (result["passed"] == true) continue;
    print_line("  {}: {}\n    {}", format_value(result["check"]), format_value(result["doc"]),
               result["message"].get<std::string>());
  }
  return failed;
}

}  // namespace

void run_check_plugin(const Arguments& arguments) {
  const fs::path path = fs::absolute(arguments.plugin).lexically_normal();
  const Json& options = arguments.options;
  const double seconds = options.value("seconds", kCheckTimeoutSeconds);
  if (seconds <= 0) throw CommandError(FW_BAD_SPEC, "--seconds must be above 0");
  const auto is_selected = [&](const char* key, const Json& name) {
    return options.value(key, name) == name;
  };
  Json checks;
  try {
    checks = run_in_child_process(kCheckTimeoutSeconds, [&] { return list_checks(path); });
  } catch (const CommandError& error) {
    throw CommandError(FW_BAD_PLUGIN, std::string("while loading: ") + error.what());
  }

  Json all = Json::object();
  size_t failures = 0;
  for (const auto& [component, listed] : checks.items()) {
    if (!is_selected("component", component)) continue;
    Json results = Json::array();
    for (Json result : listed) {
      if (!is_selected("check", result["check"])) continue;
      result.update(run_isolated(path, component, result["check"], seconds));
      results.push_back(result);
      if (result["passed"] == false && result["check"] == listed.front()["check"]) break;
    }
    if (results.empty() && options.contains("check")) continue;
    failures += report_checks(component, results, arguments.json);
    all[component] = std::move(results);
  }
  if (all.empty()) {
    throw CommandError(FW_BAD_SPEC,
                       arguments.plugin + (checks.empty() ? " holds no component"
                                                          : " has no such component or check"));
  }
  if (arguments.json) write_stdout(dump(all) + "\n");
  if (failures > 0) {
    throw CommandError(FW_BAD_PLUGIN,
                       fmt::format("{} check{} failed", failures, failures > 1 ? "s" : ""));
  }
}

}  // namespace foldwise::cli
