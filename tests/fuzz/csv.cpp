// Reads any bytes as a table, under options that their length selects, and fits a model on it. Also
// checks that streaming prediction agrees with prediction from the whole table.
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "harness.hpp"

using namespace foldwise::fuzz;

namespace {

// A model of the columns `a` and `b`, which are short enough for the fuzzer to generate.
const fw_model* get_model() {
  static fw_model* const model = [] {
    const std::string csv = "a,b,y\n1.5,2024-01-31,1\n1200,2024-03-02,2\n7,2023-12-01,5\n";
    const auto table = obtain(fw_table_release, fw_table_parse_csv, engine(),
                              fw_string{csv.data(), csv.size()}, nullptr);
    const char* spec = R"({"target": "y", "task": "regression",
                           "pipeline": ["DateParts", "SimpleImputer", "Ridge"]})";
    fw_model* fitted = nullptr;
    if (!succeeds(fw_model_fit, engine(), table.get(), spec, &fitted, nullptr)) std::abort();
    return fitted;
  }();
  return model;
}

std::optional<std::string> predict_whole_table(fw_string bytes, const std::string& csv_options) {
  const auto table =
      obtain(fw_table_release, fw_table_parse_csv, engine(), bytes, csv_options.c_str());
  fw_buffer* buffer = nullptr;
  if (!table ||
      !succeeds(fw_model_predict_csv, get_model(), table.get(), nullptr, &buffer, nullptr))
    return std::nullopt;
  std::string text(fw_buffer_data(buffer), fw_buffer_length(buffer));
  fw_buffer_release(buffer);
  return text;
}

std::optional<std::string> predict_in_blocks(fw_string bytes, const std::string& csv_options) {
  static const int descriptor = memfd_create("input", 0);
  if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, bytes.data, bytes.length, 0) < 0)
    std::abort();
  const std::string path = "/proc/self/fd/" + std::to_string(descriptor);
  const fw_write_callback append = [](void* text, const char* data, size_t length) -> int32_t {
    static_cast<std::string*>(text)->append(data, length);
    return 0;
  };
  std::string text;
  if (!succeeds(fw_model_predict_stream, get_model(), path.c_str(), csv_options.c_str(),
                R"({"block_bytes": 61})", append, &text, nullptr)) {
    return std::nullopt;
  }
  return text;
}

void compare_streaming(fw_string bytes, const char* base_options) {
  nlohmann::json options = nlohmann::json::parse(base_options);
  options["expected_names"] = {"a", "b"};
  const std::optional<std::string> expected = predict_whole_table(bytes, options.dump());
  const std::optional<std::string> actual = predict_in_blocks(bytes, options.dump());
  if (!expected || !actual || expected == actual) return;
  std::fprintf(stderr, "whole table:\n%s\nstreaming:\n%s\n", expected->c_str(), actual->c_str());
  std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t length) {
  constexpr std::array kOptions{
      "{}",
      "{}",
      R"({"header": true, "short_rows": true, "decimal": ".", "day_first": true, "skip_last": 0})",
      R"({"header": false, "delimiter": ";", "decimal": ",", "day_first": false, "skip": 1})",
      R"({"encoding": "windows-1252", "skip_first": 1, "skip_last": 2, "label_case": "merge"})",
      R"({"delimiter": "none", "missing": ["x", "-1"]})",
      R"({"expected_names": ["label"]})"};
  const char* options = kOptions[length % kOptions.size()];
  compare_streaming({bytes, length}, options);
  const auto read =
      obtain(fw_table_release, fw_table_parse_csv, engine(), fw_string{bytes, length}, options);
  if (!read) return 0;
  obtain(fw_buffer_release, fw_table_inspect, engine(), read.get(), nullptr);
  // A fit reads the fields themselves, which a summary does not.
  fw_model* model = nullptr;
  succeeds(fw_model_fit, engine(), read.get(),
           R"({"target": "label", "pipeline": ["DummyClassifier"]})", &model, nullptr);
  if (model != nullptr) predict(model, read.get());
  fw_model_release(model);
  // A model gives the columns their types, and its parsing defaults.
  static const auto stored =
      obtain(fw_model_release, fw_model_load, engine(),
             FOLDWISE_SOURCE_DIR "/tests/compatibility/formats/format1/models/habits.fw");
  if (!stored) std::abort();
  predict(stored.get(), read.get());
  return 0;
}
