// Converts the fields of CSV records to typed columns.
#pragma once

#include <functional>

#include "engine/data/csv/records.hpp"
#include "engine/data/table/type_inference.hpp"

namespace foldwise {

// Table::read, for the `table` of these `records`, whose columns are at `field_indices`.
// check_memory(bytes) precedes each large allocation, with the total then in use, and may throw.
std::vector<Column> read_columns(std::span<const Record> records,
                                 std::span<const size_t> field_indices,
                                 const ParseOptions& parse_options,
                                 std::span<const ColumnRequest> requests, const Table& table,
                                 const std::function<void(size_t)>& check_memory);

}  // namespace foldwise
