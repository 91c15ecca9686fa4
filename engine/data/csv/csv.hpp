// Reads delimited text into a table, detecting its dialect and layout.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/data/table/table.hpp"

namespace foldwise {

// Options that resolve an ambiguous file. Unset options are detected from the file.
struct CsvOptions {
  std::optional<char> delimiter;         // --delimiter; a line feed for a file of one column
  std::optional<bool> header;            // --header, --no-header
  std::optional<size_t> skip;            // --skip: lines above the table
  std::optional<size_t> skip_first;      // --skip-first: rows under the header, such as units
  std::optional<size_t> skip_last;       // --skip-last: rows at the end, such as totals
  bool short_rows = false;               // --short-rows: a row may lack its last fields
  std::optional<bool> keep_empty_rows;   // --empty-rows keep, --empty-rows skip
  std::optional<char> decimal;           // --decimal: '.' or ','; the other groups thousands
  std::optional<bool> day_first;         // --day-first, --month-first
  std::optional<int> century_start;      // --century-start: the window of two-digit years
  std::vector<std::string> missing;      // --missing: additional missing-value markers
  std::optional<bool> merge_label_case;  // --label-case merge, --label-case keep
  std::string encoding;                  // --encoding: a name that iconv knows; empty for UTF-8
  // Columns that the caller is going to ask for. A line that names them all is the header.
  std::vector<std::string> expected_names;
  // --memory-mb, in bytes. A table that would exceed it fails with FW_OUT_OF_MEMORY.
  size_t memory_limit = SIZE_MAX;
};

// The path "-" is standard input. Inside Arena::run, reading uses the arena's threads.
std::unique_ptr<Table> read_csv(const std::string& path, const CsvOptions& options);

// `source` names the bytes in messages.
std::unique_ptr<Table> parse_csv(std::string_view bytes, const std::string& source,
                                 const CsvOptions& options);

}  // namespace foldwise
