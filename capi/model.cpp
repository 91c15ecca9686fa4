// Fitting, storing, applying and scoring models.
#include "capi/boundary.hpp"
#include "engine/finalization/fit_pipeline.hpp"
#include "engine/metrics/score/scorer_lookup.hpp"
#include "engine/model/model_file.hpp"
#include "engine/model/permutation_importance.hpp"
#include "engine/output/prediction_csv.hpp"
#include "engine/output/result_json.hpp"
#include "engine/platform/file/file.hpp"

using namespace foldwise;
using namespace foldwise::capi;

namespace {

// Below this, waking other threads costs more than it saves, and they may be busy with a search.
constexpr size_t kMinParallelRows = 256;
constexpr size_t kMinParallelRowsOfEnsemble = 64;
constexpr size_t kMinParallelValues = 100'000;
constexpr size_t kMinParallelBytes = size_t{1} << 18;

// Runs work(model, table), in the arena if the table is large, and returns its result.
template <class Work>
auto apply_model(const fw_model* model, const fw_table* table, Work&& work) {
  const Model& fitted = *require_non_null(model, "model")->model;
  const Table& rows = *require_non_null(table, "table")->table;
  const size_t min_parallel_rows =
      fitted.pipeline().is_array() ? kMinParallelRows : kMinParallelRowsOfEnsemble;
  if (rows.rows() >= min_parallel_rows || rows.rows() * rows.names().size() >= kMinParallelValues)
    return run_in_arena(*model->arena, [&] { return work(fitted, rows); });
  const FloatMode mode;
  return work(fitted, rows);
}

std::vector<ScorerPtr> resolve_scorers(const Model& model, const Fields& options) {
  const std::vector<std::string> named = options.texts("scoring");
  return find_scorers(named.empty() ? model.signature().scoring : named, model.class_count(),
                      *model.registry());
}

// Implements a call whose result is a buffer that holds make(warnings); `make` may append to the
// table's warnings.
template <class Make>
fw_status return_buffer_and_warnings(const fw_table* table, fw_buffer** buffer,
                                     fw_buffer** warnings, fw_error** error, Make&& make) {
  if (warnings != nullptr) *warnings = nullptr;
  return invoke_api(error, [&] {
    fw_buffer*& out = reset_output(buffer, "buffer");
    std::vector<Warning> collected_warnings = require_non_null(table, "table")->table->warnings();
    auto result = std::make_unique<fw_buffer>(fw_buffer{make(collected_warnings)});
    if (warnings != nullptr)
      *warnings = new fw_buffer{to_text(serialize_warnings(collected_warnings))};
    out = result.release();
  });
}

fw_model* decode_model_handle(const fw_engine* engine, std::string_view bytes,
                              std::string_view source) {
  const Engine& owner = require_non_null(engine, "engine")->engine;
  try {
    const auto decode = [&] { return decode_model(bytes, owner.registry); };
    const std::shared_ptr<Arena>& arena = owner.resources.arena;
    return new fw_model{bytes.size() < kMinParallelBytes ? decode() : run_in_arena(*arena, decode),
                        arena};
  } catch (const Failure& failure) {
    fail(failure.status(), "cannot load {}: {}", source, failure.what());
  }
}

}  // namespace

size_t capi::get_response_width(const Model& model, fw_response response) {
  const size_t classes = model.class_count();
  if (response < FW_VALUES || response > FW_DECISION)
    fail(FW_BAD_ARGUMENT, "{} is not an fw_response", response);
  return response == FW_VALUES ? 1 : response == FW_PROBA ? classes : get_decision_width(classes);
}

void capi::predict_table(const fw_model* model, const fw_table* table, fw_response response,
                         std::span<double> out, FormatHistory* history) {
  apply_model(model, table, [&](const Model& fitted, const Table& rows) {
    rows.require_every_record();
    const fw_predictions buffers =
        make_prediction_buffers(fitted, rows.rows(), response, out.data(), out.size());
    fitted.predict(fitted.features(rows, history), buffers);
    return true;
  });
}

fw_predictions capi::make_prediction_buffers(const Model& model, size_t rows, fw_response response,
                                             double* out, size_t capacity) {
  const size_t classes = model.class_count();
  const size_t width = get_response_width(model, response);
  if (capacity < rows * width) {
    fail(FW_BAD_ARGUMENT, "the output needs room for {} numbers, but has {}", rows * width,
         capacity);
  }
  if (rows > 0) require_non_null(out, "out");
  const auto buffer_if_requested = [&](fw_response requested) {
    return response == requested ? out : nullptr;
  };
  return {sizeof(fw_predictions),
          rows,
          classes,
          buffer_if_requested(FW_VALUES),
          buffer_if_requested(FW_PROBA),
          buffer_if_requested(FW_DECISION)};
}

fw_status fw_model_fit(const fw_engine* engine, const fw_table* table, const char* spec,
                       fw_model** model, fw_buffer** warnings, fw_error** error) {
  return invoke_api(error, [&] {
    fw_model*& out = reset_output(model, "model");
    if (warnings != nullptr) *warnings = nullptr;
    const Engine& owner = require_non_null(engine, "engine")->engine;
    std::vector<Warning> collected_warnings;
    auto fitted = std::make_unique<fw_model>(fw_model{nullptr, owner.resources.arena});
    fitted->model = run_in_arena(*fitted->arena, [&] {
      return fit_model(*require_non_null(table, "table")->table, parse_spec(spec), owner.registry,
                       *owner.resources.memory, collected_warnings);
    });
    if (warnings != nullptr)
      *warnings = new fw_buffer{to_text(serialize_warnings(collected_warnings))};
    out = fitted.release();
  });
}

fw_status fw_model_load(const fw_engine* engine, const char* path, fw_model** model,
                        fw_error** error) {
  return invoke_api(error, [&] {
    fw_model*& out = reset_output(model, "model");
    const std::string bytes = read_file_contents(require_non_null(path, "path"), FW_BAD_MODEL);
    out = decode_model_handle(engine, bytes, path);
  });
}

fw_status fw_model_from_bytes(const fw_engine* engine, fw_string bytes, fw_model** model,
                              fw_error** error) {
  return invoke_api(error, [&] {
    fw_model*& out = reset_output(model, "model");
    out = decode_model_handle(engine, to_string_view(bytes, "bytes"), "the model");
  });
}

fw_status fw_model_save(const fw_model* model, const char* path, fw_error** error) {
  return invoke_api(error, [&] {
    write_file_atomically(require_non_null(path, "path"),
                          encode_model(*require_non_null(model, "model")->model));
  });
}

fw_status fw_model_to_bytes(const fw_model* model, fw_buffer** bytes, fw_error** error) {
  return return_buffer(bytes, error,
                       [&] { return encode_model(*require_non_null(model, "model")->model); });
}

fw_status fw_model_describe(const fw_model* model, int32_t learned, fw_buffer** json,
                            fw_error** error) {
  return return_buffer(json, error, [&] {
    return to_text(require_non_null(model, "model")->model->describe(learned != 0));
  });
}

size_t fw_model_class_count(const fw_model* model) {
  return model != nullptr ? model->model->class_count() : 0;
}

const char* fw_model_class_label(const fw_model* model, size_t index) {
  return index < fw_model_class_count(model) ? model->model->signature().classes[index].c_str()
                                             : nullptr;
}

fw_status fw_model_predict(const fw_model* model, const fw_table* table, fw_response response,
                           double* out, size_t capacity, fw_error** error) {
  return invoke_api(error, [&] { predict_table(model, table, response, {out, capacity}); });
}

fw_status fw_model_predict_csv(const fw_model* model, const fw_table* table, const char* options,
                               fw_buffer** csv, fw_buffer** warnings, fw_error** error) {
  return return_buffer_and_warnings(
      table, csv, warnings, error, [&](std::vector<Warning>& /*noted*/) {
        const Json parsed = parse_options(options);
        const Fields fields(parsed, "options", {"proba", "keep"});
        return apply_model(model, table, [&](const Model& fitted, const Table& rows) {
          const PredictionColumns columns{fields.flag("proba").value_or(false),
                                          fields.texts("keep")};
          std::string text;
          for (std::string& piece : format_predictions(fitted, rows, columns, true, 0))
            text += std::exchange(piece, {});
          return text;
        });
      });
}

fw_status fw_model_score(const fw_model* model, const fw_table* table, const char* options,
                         fw_buffer** json, fw_buffer** warnings, fw_error** error) {
  return return_buffer_and_warnings(
      table, json, warnings, error, [&](std::vector<Warning>& collected_warnings) {
        const Json parsed = parse_options(options);
        const Fields fields(parsed, "options", {"scoring"});
        return apply_model(model, table, [&](const Model& fitted, const Table& rows) {
          const std::vector<ScorerPtr> scorers = resolve_scorers(fitted, fields);
          const std::vector<double> scores = score_table(fitted, rows, scorers, collected_warnings);
          Json named = Json::object();
          for (size_t s = 0; s < scores.size(); ++s) named[scorers[s]->name()] = scores[s];
          return to_text(named);
        });
      });
}

fw_status fw_model_explain(const fw_model* model, const fw_table* table, const char* options,
                           fw_buffer** json, fw_buffer** warnings, fw_error** error) {
  return return_buffer_and_warnings(
      table, json, warnings, error, [&](std::vector<Warning>& collected_warnings) {
        const Json parsed = parse_options(options);
        const Fields fields(parsed, "options", {"scoring", "repeats", "seed"});
        const Model& fitted = *require_non_null(model, "model")->model;
        return run_in_arena(*model->arena, [&] {
          return to_text(permutation_importance(
              fitted, read_labeled_data(fitted, *table->table, collected_warnings),
              resolve_scorers(fitted, fields).front(),
              fields.integer("repeats", 1, 1000).value_or(5),
              fields.integer("seed", 0).value_or(0)));
        });
      });
}

void fw_model_release(fw_model* model) {
  delete model;
}
