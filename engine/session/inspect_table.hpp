// Parses the options for reading a file, and reports how a table is parsed.
#pragma once

#include "engine/data/csv/csv.hpp"
#include "engine/platform/json/json.hpp"

namespace foldwise {

// `default_memory_limit`, in bytes, applies unless `json` has "memory_mb".
CsvOptions parse_csv_options(const Json& json, size_t default_memory_limit);

// {"rows", "columns": [{"name", "type", "missing"}], "layout", "warnings"}. Of `spec`, only
// "column_types", "target", "drop", "id" and "group" matter.
Json inspect_table(const Table& table, const Json& spec);

}  // namespace foldwise
