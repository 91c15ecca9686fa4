// Streaming prediction from a CSV file.
#include "engine/session/file_prediction.hpp"

#include "capi/boundary.hpp"
#include "engine/output/result_json.hpp"
#include "engine/session/inspect_table.hpp"

using namespace foldwise;
using namespace foldwise::capi;

namespace {

// Implements a call in which predict(model, arena, request) returns the warnings.
template <class Predict>
fw_status run_file_prediction(const fw_model* model, const char* path, const char* csv_options,
                              const char* options, fw_buffer** warnings, fw_error** error,
                              const Predict& predict) {
  if (warnings != nullptr) *warnings = nullptr;
  return invoke_api(error, [&] {
    require_non_null(model, "model");
    const Json parsed = parse_options(options);
    const Fields fields(parsed, "options", {"proba", "keep", "block_bytes"});
    const std::vector<Warning> reported =
        predict(*model->model, *model->arena,
                FilePrediction{require_non_null(path, "path"),
                               parse_csv_options(parse_options(csv_options), SIZE_MAX),
                               {fields.flag("proba").value_or(false), fields.texts("keep")},
                               fields.integer("block_bytes", 1, int64_t{1} << 30)});
    if (warnings != nullptr) *warnings = new fw_buffer{to_text(serialize_warnings(reported))};
  });
}

}  // namespace

fw_status fw_model_predict_stream(const fw_model* model, const char* path, const char* csv_options,
                                  const char* options, fw_write_callback write, void* user,
                                  fw_buffer** warnings, fw_error** error) {
  return run_file_prediction(
      model, path, csv_options, options, warnings, error,
      [&](const Model& fitted, Arena& arena, FilePrediction request) {
        require_non_null(write, "write");
        return predict_to_callback(fitted, arena, std::move(request), [&](std::string_view text) {
          if (write(user, text.data(), text.size()) != 0)
            fail(FW_CANCELLED, "the write callback stopped the prediction");
        });
      });
}

fw_status fw_model_predict_file(const fw_model* model, const char* path, const char* csv_options,
                                const char* options, const char* output_path, fw_buffer** warnings,
                                fw_error** error) {
  return run_file_prediction(model, path, csv_options, options, warnings, error,
                             [&](const Model& fitted, Arena& arena, FilePrediction request) {
                               return predict_to_file(fitted, arena, std::move(request),
                                                      require_non_null(output_path, "output_path"));
                             });
}
