// Rows of a CSV file as a Table.
#pragma once

#include "engine/data/csv/row_reader.hpp"

namespace foldwise {

// A table of `rows`, which point into `storage`, with the columns and the dialect that `reader`
// has found so far.
std::unique_ptr<Table> make_csv_table(const RowReader& reader, const CsvOptions& options,
                                      std::vector<Record> rows, RecordStorage storage);

// Throws FW_BAD_DATA if `options` are invalid.
void check_csv_options(const CsvOptions& options);

// The name of a path in messages.
std::string describe_path(const std::string& path);

// Returns action(), and puts `source_name` before the message of any failure.
template <class Action>
auto call_with_source_name(const std::string& source_name, const Action& action) {
  try {
    return action();
  } catch (const Failure& failure) {
    fail(failure.status(), "{}: {}", source_name, failure.what());
  }
}

}  // namespace foldwise
