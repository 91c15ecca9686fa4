// Keeps the reading of a CSV file within `memory_mb`.
#pragma once

#include <cstddef>
#include <string_view>

namespace foldwise {

// The bytes that a table may take of a process's `memory_limit`.
size_t get_table_allowance(size_t memory_limit);

// Throws FW_OUT_OF_MEMORY with the `memory_mb` that `required_bytes` of tables need.
[[noreturn]] void fail_memory_limit(size_t required_bytes, size_t memory_limit);

// The size of the records and the field offsets of a table.
size_t count_index_bytes(size_t row_count, size_t field_count);

struct TableFootprint {
  size_t text_and_index_bytes = 0;
  size_t column_bytes = 0;  // if every column is read
};

// Of the table in `text`, from evenly spaced samples.
TableFootprint estimate_footprint(std::string_view text);

}  // namespace foldwise
