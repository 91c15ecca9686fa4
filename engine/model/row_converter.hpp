// Converts one row of fw_cell values to a model's input frame, by the rules that apply to a table.
#pragma once

#include <foldwise/foldwise.h>

#include "engine/data/table/level_matcher.hpp"
#include "engine/model/model.hpp"

namespace foldwise {

// Immutable, so safe to use from many threads. It takes no lock.
class RowConverter {
 public:
  // `cell_indices` has the index in a row of each of the model's columns. `model` must outlive it.
  RowConverter(const Model& model, std::vector<size_t> cell_indices);

  // The frame may point into the text of `row`.
  [[nodiscard]] FramePtr convert(const fw_cell* row) const;

 private:
  // Returns null if `text` is a missing value.
  [[nodiscard]] LevelsPtr convert_level(size_t column, std::string_view text) const;
  // Parses the text of the number and date columns `columns` into `values`.
  void parse_text_cells(const fw_cell* row, std::span<const size_t> columns, double* values) const;

  const Model& model_;
  std::vector<size_t> cell_indices_;
  std::vector<std::unique_ptr<const LevelMatcher>> matchers_;  // by named column, if it has strings
};

}  // namespace foldwise
