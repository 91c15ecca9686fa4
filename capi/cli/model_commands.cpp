// `foldwise fit`, `predict`, `score` and `explain`.
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>

#include "commands.hpp"
#include "terminal.hpp"

namespace foldwise::cli {
namespace {

constexpr std::string_view kModelMagic = "FOLDWISE";
constexpr std::string_view kJournalMagic = "SQLite f";

// Loads the model and the table, and returns the text that function(model, table, options)
// produces.
template <class Function>
std::string apply_model(const Arguments& arguments, Function function) {
  const auto engine = open_engine(arguments);
  const auto model = load_model(engine.get(), arguments);
  const Json description = Json::parse(call_for_text(fw_model_describe, model.get(), 0));
  Json expected = Json::array();
  for (const Json& column : description["columns"]) expected.push_back(column["name"]);
  const auto table = load_table(engine.get(), arguments, {{"expected_names", expected}});
  fw_buffer* buffer = nullptr;
  const std::string warnings = call_for_text(function, model.get(), table.get(),
                                             serialize_for_api(arguments.options).c_str(), &buffer);
  const Handle<fw_buffer> text(buffer, fw_buffer_release);
  print_warnings(Json::parse(warnings));
  return {fw_buffer_data(buffer), fw_buffer_length(buffer)};
}

std::string read_magic(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return "";
  std::ifstream file(path, std::ios::binary);
  std::string magic(kModelMagic.size(), 0);
  file.read(magic.data(), std::ssize(magic));
  magic.resize(file.gcount());
  return magic;
}

// A mistyped --out must not overwrite the user's data or spec.
void check_output_is_model(const std::string& path) {
  if (const std::string magic = read_magic(path); !magic.empty() && magic != kModelMagic) {
    throw CommandError(
        FW_BAD_SPEC,
        path + " exists and is not a model; choose another name, or replace it with --overwrite");
  }
}

// An fw_write_callback to standard output. No exception may cross the C API, so it stores one.
struct PredictionPrinter {
  static int32_t write_lines(void* user, const char* data, size_t length) {
    auto& printer = *static_cast<PredictionPrinter*>(user);
    try {
      const std::string_view text(data, length);
      printer.is_terminal ? write_stdout(escape_controls(text)) : write_stdout(text);
    } catch (...) {
      printer.error = std::current_exception();
    }
    return printer.error ? 1 : 0;
  }

  bool is_terminal = isatty(STDOUT_FILENO) != 0;
  std::exception_ptr error;
};

}  // namespace

Handle<fw_model> load_model(const fw_engine* engine, const Arguments& arguments) {
  std::filesystem::path path = arguments.model;
  if (std::filesystem::is_directory(path)) path /= "model.fw";
  return create_handle(fw_model_release, fw_model_load, engine, path.c_str());
}

void run_fit(const Arguments& arguments) {
  if (!arguments.options.contains("overwrite")) check_output_is_model(arguments.out);
  const Json spec = load_spec(arguments);
  const auto engine = open_engine(arguments);
  const auto table = load_table(engine.get(), arguments, get_csv_options(spec));
  fw_model* fitted = nullptr;
  const std::string warnings = call_for_text(fw_model_fit, engine.get(), table.get(),
                                             serialize_for_api(spec).c_str(), &fitted);
  const Handle<fw_model> model(fitted, fw_model_release);
  print_warnings(Json::parse(warnings));
  call_checked(fw_model_save, model.get(), arguments.out.c_str());
  print_line("Saved {}", arguments.out);
}

void run_predict(const Arguments& arguments) {
  if (const std::string magic = read_magic(arguments.out);
      magic == kModelMagic || magic == kJournalMagic)
    throw CommandError(FW_BAD_SPEC,
                       "--out " + arguments.out + " is a model or a journal; choose another name");
  const auto engine = open_engine(arguments);
  const auto model = load_model(engine.get(), arguments);
  const auto predict = [&](auto function, auto... output) {
    print_warnings(Json::parse(call_for_text(
        function, model.get(), arguments.data.c_str(), serialize_for_api(arguments.csv).c_str(),
        serialize_for_api(arguments.options).c_str(), output...)));
  };
  if (!arguments.out.empty() && arguments.out != "-")
    return predict(fw_model_predict_file, arguments.out.c_str());
  PredictionPrinter printer;
  try {
    predict(fw_model_predict_stream, PredictionPrinter::write_lines, &printer);
  } catch (const CommandError&) {
    if (printer.error) std::rethrow_exception(printer.error);
    throw;
  }
}

void run_score(const Arguments& arguments) {
  const Json scores = Json::parse(apply_model(arguments, fw_model_score));
  if (arguments.json) return write_stdout(dump(scores) + "\n");
  std::vector<std::vector<std::string>> rows;
  for (const auto& [name, score] : scores.items())
    rows.push_back({format_value(name), format_score(score)});
  print_table(rows);
}

void print_importances(const Json& importances) {
  print_line("{} is {} on {} rows. Shuffling a column lowers it by:\n",
             format_value(importances["scoring"]), format_score(importances["score"]),
             format_value(importances["rows"]));
  std::vector<std::vector<std::string>> rows{{"column", "mean", "std"}};
  // One number of decimals for the whole table, which gives the largest importance four digits.
  double max_importance = 0;
  for (const Json& entry : importances["importances"]) {
    if (entry["mean"].is_number())
      max_importance = std::max(max_importance, std::abs(entry["mean"].get<double>()));
  }
  const int decimals =
      max_importance > 0
          ? std::clamp(3 - static_cast<int>(std::floor(std::log10(max_importance))), 0, 12)
          : 4;
  const auto format_fixed = [&](const Json& number) {
    return number.is_number() ? fmt::format("{:.{}f}", number.get<double>(), decimals) : "-";
  };
  for (const Json& entry : importances["importances"])
    rows.push_back(
        {format_value(entry["column"]), format_fixed(entry["mean"]), format_fixed(entry["std"])});
  print_table(rows);
}

void run_explain(const Arguments& arguments) {
  const Json importances = Json::parse(apply_model(arguments, fw_model_explain));
  if (arguments.json) return write_stdout(dump(importances) + "\n");
  print_importances(importances);
}

}  // namespace foldwise::cli
