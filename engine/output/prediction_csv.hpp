// The CSV text of a model's predictions for a table.
#pragma once

#include "engine/model/model.hpp"

namespace foldwise {

// The columns are the model's id column and those in `keep`, as they were written; then the
// prediction or, with `proba`, one column per class.
struct PredictionColumns {
  bool proba = false;
  std::vector<std::string> keep;
};

// One line for each row of `table` from `first_row` on, after the header if `with_header`. The text
// is the concatenation of the pieces, each of which holds whole lines.
std::vector<std::string> format_predictions(const Model& model, const Table& table,
                                            const PredictionColumns& columns, bool with_header,
                                            size_t first_row);

}  // namespace foldwise
