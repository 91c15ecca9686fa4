// `foldwise show`, `inspect` and `plugins`: descriptions of a model, a file and the components.
#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "commands.hpp"
#include "terminal.hpp"

namespace foldwise::cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;

constexpr size_t kMaxListedItems = 20;

template <class Show>
std::string format_list(const Json& items, const Show& show) {
  std::string text;
  for (size_t i = 0; i < std::min(items.size(), kMaxListedItems); ++i)
    text += (i > 0 ? ", " : "") + show(items[i]);
  return items.size() > kMaxListedItems
             ? fmt::format("{} and {} more", text, items.size() - kMaxListedItems)
             : text;
}

void print_step(const Json& step, const std::string& indent) {
  if (!step.is_object()) return;
  Json params = step;
  Json children = Json::array();
  for (const char* key : {"steps", "transformers", "transformer_list", "estimator", "remainder"}) {
    if (!params.contains(key)) continue;
    if (params[key].is_object()) params[key]["name"] = key;
    for (const Json& child : params[key].is_array() ? params[key] : Json::array({params[key]}))
      children.push_back(child);
    params.erase(key);
  }
  for (const char* key : {"type", "name", "columns"}) params.erase(key);
  const Json columns = step.value("columns", Json());
  print_line("{}{}{}({}){}", indent, step.contains("name") ? format_value(step["name"]) + ": " : "",
             format_value(step.value("type", Json())), format_params(params),
             columns.is_null() ? ""
                               : " on " + (columns.is_array() ? format_list(columns, format_value)
                                                              : format_value(columns)));
  for (const Json& child : children) print_step(child, indent + "  ");
}

// For an array with an entry per feature, prints the largest entries. Some other attributes,
// recognized by scikit-learn's names, can have that length by chance.
void print_attribute(const std::string& name, const Json& values, const Json& features,
                     const Json& classes) {
  constexpr size_t kMaxLines = 10;
  const bool is_per_feature = name != "intercept" && name != "constant" &&
                              !name.starts_with("n_") && !name.starts_with("class_");
  const Json lines = !values.empty() && values[0].is_array() ? values : Json::array({values});
  if (lines[0].size() != features.size() || !is_per_feature)
    return print_line("\n{}: {}", name, format_list(values, format_value));
  std::vector<double> size(features.size());
  for (const Json& line : lines) {
    for (size_t j = 0; j < size.size(); ++j) {
      if (line[j].is_number()) size[j] = std::max(size[j], std::abs(line[j].get<double>()));
    }
  }
  std::vector<size_t> order(size.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](size_t a, size_t b) { return size[a] > size[b]; });
  order.resize(std::min(order.size(), kMaxListedItems));
  print_line("\n{}{}:", name,
             order.size() < size.size()
                 ? fmt::format(" (the largest {} of {})", order.size(), size.size())
                 : "");
  const size_t width = std::min(lines.size(), kMaxLines);
  Rows rows;
  if (lines.size() > 1 && lines.size() == classes.size()) {
    rows.push_back({""});
    for (size_t line = 0; line < width; ++line) rows.back().push_back(format_value(classes[line]));
  }
  for (const size_t j : order) {
    rows.push_back({format_value(features[j])});
    for (size_t line = 0; line < width; ++line) rows.back().push_back(format_value(lines[line][j]));
  }
  print_table(rows, "  ");
  if (width < lines.size())
    print_line("  These are the first {} of {} columns; --json has them all.", width, lines.size());
}

void print_component(const Json& manifest) {
  print_line("{} ({}, {})", format_value(manifest["name"]), format_value(manifest["kind"]),
             manifest["plugin"].is_null() ? "built in"
                                          : "from the plugin " + format_value(manifest["plugin"]));
  print_line("{}", format_value(manifest.value("doc", Json(""))));
  if (manifest.contains("abilities"))
    print_line("Abilities: {}", format_list(manifest["abilities"], format_value));
  if (manifest.contains("agreement"))
    print_line("Agrees with scikit-learn {}.", format_value(manifest["agreement"]));
  for (const Json& difference : manifest.value("differences", Json::array()))
    print_line("  {}", format_value(difference));
  const Json params = manifest.value("params", Json::object());
  for (const auto& [name, param] : params.items()) {
    print_line(
        "\n{} = {}  {}{}", name, dump(param["default"]),
        param.value("implemented", true) ? format_value(param["accepts"]) : "(not implemented)",
        param.value("ours", false) ? "  (not in scikit-learn)" : "");
    if (param.contains("doc")) print_line("    {}", format_value(param["doc"]));
    if (param.contains("search")) print_line("    Searched by default: {}", dump(param["search"]));
  }
}

}  // namespace

void run_show(const Arguments& arguments) {
  const auto engine = open_engine(arguments);
  const std::string text =
      call_for_text(fw_model_describe, load_model(engine.get(), arguments).get(), 1);
  if (arguments.json) return write_stdout(text + "\n");
  const Json model = Json::parse(text);
  const Json& fitted = model["fitted"];
  const Json features = fitted.value("feature_names", Json::array());
  Rows rows{{"Task", format_value(model["task"]) + " of " + format_value(model["target"])}};
  if (model.contains("classes"))
    rows.push_back({"Classes", format_list(model["classes"], format_value)});
  if (model.contains("positive_class"))
    rows.push_back({"Positive", format_value(model["positive_class"])});
  if (model.contains("threshold")) rows.push_back({"Threshold", format_value(model["threshold"])});
  if (model.contains("training_row_count")) {
    rows.push_back(
        {"Fitted on", fmt::format("{} of {} rows", format_value(model["training_row_count"]),
                                  format_value(model["table_row_count"]))});
  }
  rows.push_back({"Columns", format_list(model["columns"], [](const Json& column) {
                    return format_value(column["name"]) +
                           (column["type"] == "number" ? ""
                                                       : " (" + format_value(column["type"]) + ")");
                  })});
  if (!features.empty()) rows.push_back({"Features", format_list(features, format_value)});
  Json plugins = Json::array();
  for (const Json& entry : model["plugins"]) {
    if (std::find(plugins.begin(), plugins.end(), entry["plugin"]) == plugins.end())
      plugins.push_back(entry["plugin"]);
  }
  rows.push_back({"Plugins", format_list(plugins, format_value)});
  if (const Json& components = model["training_rows_stored_by"]; !components.empty())
    rows.push_back({"Privacy", "holds training rows, in " + format_list(components, format_value)});
  print_table(rows);
  print_line("");
  if (model["pipeline"].contains("members")) {
    for (const Json& member : model["pipeline"]["members"]) {
      print_line("Member of weight {}", format_value(member.value("weight", Json())));
      for (const Json& step : member.value("pipeline", Json::array())) print_step(step, "  ");
    }
    return;
  }
  for (const Json& step : model["pipeline"]) print_step(step, "");
  const Json attributes =
      fitted.value("estimator", Json::object()).value("attributes", Json::object());
  // A support vector machine has a row per pair of classes, and three classes have three pairs.
  const Json classes = attributes.contains("n_support") ? Json() : model.value("classes", Json());
  for (const auto& [name, values] : attributes.items())
    print_attribute(name, values, features, classes);
}

void run_inspect(const Arguments& arguments) {
  const Json spec = load_spec(arguments);
  const auto engine = open_engine(arguments);
  const auto table = load_table(engine.get(), arguments, get_csv_options(spec));
  const Json description = Json::parse(
      call_for_text(fw_table_inspect, engine.get(), table.get(), serialize_for_api(spec).c_str()));
  print_warnings(description["warnings"]);
  if (arguments.json) return write_stdout(dump(description) + "\n");
  print_line("{} rows, {} columns ({})\n", format_value(description["rows"]),
             description["columns"].size(), format_params(description["layout"]));
  Rows rows{{"column", "type", "missing"}};
  for (const Json& column : description["columns"]) {
    rows.push_back({format_value(column["name"]), format_value(column["type"]),
                    format_value(column["missing"])});
  }
  print_table(rows);
}

void run_plugins(const Arguments& arguments) {
  const auto engine = open_engine(arguments);
  const std::string text = call_for_text(fw_engine_describe, engine.get(),
                                         arguments.name.empty() ? nullptr : arguments.name.c_str());
  if (arguments.json) return write_stdout(text + "\n");
  const Json all = Json::parse(text);
  if (!arguments.name.empty()) return print_component(all);
  const auto list_components = [&](const Json& plugin) {
    std::string names;
    for (const Json& component : all["components"]) {
      if (component["plugin"] == plugin)
        names += (names.empty() ? "" : ", ") + format_value(component["name"]);
    }
    return names;
  };
  print_line("built in\n  {}", list_components(nullptr));
  for (const Json& plugin : all["plugins"]) {
    print_line("{} {} ({})\n  {}", format_value(plugin["name"]), format_value(plugin["version"]),
               format_value(plugin["file"]), list_components(plugin["name"]));
  }
  print_line("\nCPU level: {}. For a component's parameters, run: foldwise plugins NAME",
             format_value(all["cpu"]));
}

}  // namespace foldwise::cli
