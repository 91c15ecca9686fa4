// Takes any bytes as a vectorizer's token_pattern, and fits it on the stored table's text.
#include <nlohmann/json.hpp>
#include <string>

#include "harness.hpp"

using namespace foldwise::fuzz;

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t length) {
  static const auto base_spec = nlohmann::json::parse(R"({"target": "label", "pipeline": [
    {"type": "ColumnTransformer", "transformers": [{"type": "CountVectorizer", "columns": "text"}]},
    {"type": "DummyClassifier"}]})");
  nlohmann::json spec = base_spec;
  spec["pipeline"][0]["transformers"][0]["token_pattern"] = std::string(bytes, length);
  const std::string text = spec.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  fw_model* model = nullptr;
  succeeds(fw_model_fit, engine(), table(), text.c_str(), &model, nullptr);
  fw_model_release(model);
  return 0;
}
