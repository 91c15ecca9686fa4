// Predicts for a CSV file of any size in bounded memory.
#pragma once

#include <functional>

#include "engine/data/csv/csv.hpp"
#include "engine/output/prediction_csv.hpp"
#include "engine/platform/parallel/threads.hpp"

namespace foldwise {

struct FilePrediction {
  std::string input_path;  // "-" is standard input
  CsvOptions csv_options;  // without expected_names, the model's columns are expected
  PredictionColumns columns;
  std::optional<size_t> block_bytes;  // of text read at one time; the output does not depend on it
};

// Both return the reader's warnings. This one calls write(text) on the calling thread, with whole
// lines. An error in the input may be thrown after the lines of earlier rows have been written.
std::vector<Warning> predict_to_callback(const Model& model, Arena& arena, FilePrediction request,
                                         const std::function<void(std::string_view)>& write);

// Replaces the file at `output_path` only if every row has been predicted.
std::vector<Warning> predict_to_file(const Model& model, Arena& arena, FilePrediction request,
                                     const std::string& output_path);

}  // namespace foldwise
