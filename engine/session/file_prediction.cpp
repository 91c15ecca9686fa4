#include "engine/session/file_prediction.hpp"

#include <algorithm>

#include "engine/data/csv/batch_reader.hpp"
#include "engine/data/csv/memory_limit.hpp"
#include "engine/platform/file/replacement_file.hpp"

namespace foldwise {
namespace {

BatchOptions make_batch_options(const Model& model, const FilePrediction& request,
                                size_t thread_count) {
  const Signature& signature = model.signature();
  BatchOptions options;
  for (const Inputs::Named& column : signature.inputs.named)
    options.columns.emplace_back(column.name, column.kind);
  if (!signature.id.empty()) options.columns.emplace_back(signature.id);
  for (const std::string& name : request.columns.keep) options.columns.emplace_back(name);
  options.na_markers = signature.parsing_defaults.missing().texts();

  // A block of very short rows takes about this many times its size, with its index and its output.
  constexpr size_t kBlockExpansion = 32;
  options.block_bytes = request.block_bytes.value_or(
      std::min(std::clamp<size_t>(thread_count, 2, 8) << 20,
               get_table_allowance(request.csv_options.memory_limit) / kBlockExpansion));
  // The batch's values and output are bounded too, since a short row may lack most of its fields
  // and a model may have thousands of classes.
  constexpr size_t kInputValueBytes = 8;
  constexpr size_t kOutputValueBytes = 40;
  constexpr size_t kMinBatchRows = 64;
  const size_t row_bytes = sizeof(Record) + kInputValueBytes * options.columns.size() +
                           kOutputValueBytes * (request.columns.proba ? model.class_count() : 1);
  options.max_row_count = std::max(kMinBatchRows, 8 * options.block_bytes / row_bytes);
  return options;
}

}  // namespace

std::vector<Warning> predict_to_callback(const Model& model, Arena& arena, FilePrediction request,
                                         const std::function<void(std::string_view)>& write) {
  if (request.csv_options.expected_names.empty()) {
    for (const Inputs::Named& column : model.signature().inputs.named)
      request.csv_options.expected_names.push_back(column.name);
  }
  BatchReader reader(request.input_path, request.csv_options,
                     make_batch_options(model, request, arena.threads()));
  std::vector<Warning> warnings;
  for (bool is_first = true;; is_first = false) {
    std::vector<std::string> pieces;
    arena.run([&] {
      const std::optional<Batch> batch = reader.read_batch();
      if (!batch) return;
      pieces = format_predictions(model, *batch->table, request.columns, is_first,
                                  batch->context_row_count);
      warnings = batch->table->warnings();
    });
    if (pieces.empty()) return warnings;
    for (const std::string& piece : pieces) {
      if (!piece.empty()) write(piece);
    }
  }
}

std::vector<Warning> predict_to_file(const Model& model, Arena& arena, FilePrediction request,
                                     const std::string& output_path) {
  std::error_code ignored;
  if (std::filesystem::equivalent(request.input_path == "-" ? "/dev/stdin" : request.input_path,
                                  output_path, ignored)) {
    fail(FW_BAD_SPEC, "the output {} is the input file; choose another name", output_path);
  }
  ReplacementFile output(output_path);
  std::vector<Warning> warnings = predict_to_callback(
      model, arena, std::move(request), [&](std::string_view text) { output.append(text); });
  output.commit();
  return warnings;
}

}  // namespace foldwise
