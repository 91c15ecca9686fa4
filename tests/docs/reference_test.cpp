// docs/components.md is made from the manifests. To rewrite it, run this program with
// FOLDWISE_WRITE_REFERENCE=1.
#include <cstdlib>
#include <fstream>

#include "tests/support/client.hpp"

namespace foldwise::testing {
namespace {

std::string text_of(const Json& object, const char* key) {
  EXPECT_TRUE(object.contains(key)) << "no " << key << " in " << object;
  return object.value(key, "");
}

std::string param_row(const std::string& name, const Json& param) {
  std::string notes = text_of(param, "doc");
  if (param.value("ours", false)) notes += " Not in scikit-learn.";
  const std::string role = param.value("role", "fit");
  if (role == "path" || role == "prefix" || role == "readout") notes += " Values share one fit.";
  if (param.contains("search")) notes += " Searched by default.";
  return "| `" + name + "` | `" + param["default"].dump() + "` | " + text_of(param, "accepts") +
         " | " + notes + " |\n";
}

std::string section(const Json& component) {
  std::string text =
      "\n### " + text_of(component, "name") + "\n\n" + text_of(component, "doc") + "\n\n";
  text += component["plugin"].is_null() ? "- Built in.\n"
                                        : "- Plugin: `" + text_of(component, "plugin") + "`.\n";
  std::string abilities;
  for (const Json& ability : component.value("abilities", Json::array())) {
    abilities += (abilities.empty() ? "" : ", ") + ability.get<std::string>();
  }
  if (!abilities.empty()) text += "- Abilities: " + abilities + ".\n";
  if (component.contains("agreement"))
    text += "- Agrees with scikit-learn " + text_of(component, "agreement") + ".\n";
  for (const Json& difference : component.value("differences", Json::array()))
    text += "- " + difference.get<std::string>() + "\n";

  std::string rows;
  std::string refused;
  std::string inert;
  const Json params = component.value("params", Json::object());
  for (const auto& [name, param] : params.items()) {
    if (param.value("implemented", true) && param.value("role", "") != "inert") {
      rows += param_row(name, param);
    } else {
      std::string& list = param.value("implemented", true) ? inert : refused;
      list += (list.empty() ? "`" : ", `") + name + "`";
    }
  }
  if (!inert.empty()) text += "- Accepted, without effect: " + inert + ".\n";
  if (!refused.empty()) text += "- Only at their defaults: " + refused + ".\n";
  return rows.empty()
             ? text
             : text + "\n| Parameter | Default | Takes | Meaning |\n| --- | --- | --- | --- |\n" +
                   rows;
}

TEST(Manual, ReferenceMatchesTheManifests) {
  const Json all = json(obtain_text(fw_engine_describe, engine().get(), nullptr));
  std::string page =
      "# Components\n\nThis page is generated from the components' manifests; `foldwise plugins "
      "NAME` prints the same.\n"
      "[Writing a plugin](plugins.md) defines the abilities.\n";
  for (const auto& [kind, heading] : {std::pair("classifier", "Classifiers"),
                                      {"regressor", "Regressors"},
                                      {"transformer", "Transformers"},
                                      {"strategy", "Strategies"},
                                      {"recipe", "Recipes"}}) {
    std::map<std::string, std::string> sections;
    for (const Json& component : all["components"]) {
      // The XGBoost plugin is optional, and the probes are the tests' own.
      if (component["kind"] != kind || component["plugin"] == "probes" ||
          component["plugin"] == "xgboost")
        continue;
      sections[component["name"]] = section(component);
    }
    page += std::string("\n## ") + heading + "\n";
    for (const auto& [name, text] : sections) page += text;
  }
  const std::string path = FOLDWISE_SOURCE_DIR "/docs/components.md";
  if (std::getenv("FOLDWISE_WRITE_REFERENCE") != nullptr) std::ofstream(path) << page;
  EXPECT_TRUE(read_file(path) == page) << "rewrite docs/components.md: see the top of this file";
}

}  // namespace
}  // namespace foldwise::testing
