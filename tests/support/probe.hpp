// The estimators "ProbeClassifier" and "ProbeRegressor", and the transformer "ProbeStep", which
// take any input and record it. The estimators predict 0. Each has an integer parameter "tag"; with
// "inner_folds", it also records the splits that the host makes for it.
#pragma once

#include <foldwise/plugin.h>

#include <nlohmann/json.hpp>
#include <vector>

namespace foldwise::testing {

// Row by row; a cell is a number, a string or null.
using Cells = std::vector<nlohmann::ordered_json>;

struct Sighting {
  // The cells of one column, as numbers.
  [[nodiscard]] std::vector<double> column(size_t col) const;

  bool is_step = false;
  size_t cols = 0;
  Cells cells;
  std::vector<std::string> levels;  // of every column
  std::vector<double> y;
  std::vector<double> weights;
  std::vector<std::pair<std::vector<int32_t>, std::vector<int32_t>>> splits;
  // For rows that were predicted or transformed: the rows that the model was fitted on.
  std::shared_ptr<const Sighting> fitted_on;
};

struct Sightings {
  std::vector<std::shared_ptr<const Sighting>> fits;
  std::vector<std::shared_ptr<const Sighting>> predictions;
};

// What the probes have seen since the last call.
Sightings take_sightings();

const fw_plugin* probe_plugin();

}  // namespace foldwise::testing
