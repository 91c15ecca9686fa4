// Detects a file's delimiter and decimal mark from its first records.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "engine/data/csv/records.hpp"

namespace foldwise {

// The delimiter of a file that has one column, where commas are part of the fields.
constexpr char kNoDelimiter = '\n';

inline bool can_delimit(char c) {
  return c > 0 && c <= '~' && c != '"' && c != '\r';
}

// The most frequent field count among the non-empty records; the larger one wins a tie.
size_t find_modal_field_count(std::span<const Record> records);

// Whether the record's fields include every one of `names`, of which there is at least one.
bool contains_names(const Record& record, std::span<const std::string> names);

// The earlier wins a tie: a comma is likelier than a tab or a semicolon to be part of a field.
constexpr std::string_view kDelimiterCandidates = "\t;,|";

// The candidate under which the most records have the same field count.
char find_delimiter(const PaddedBuffer& text, size_t begin,
                    std::span<const std::string> expected_names);

// Whether `text` holds every record that find_delimiter samples, however the file continues.
bool holds_delimiter_sample(const PaddedBuffer& text, size_t begin);

// find_decimal reads rows until it has passed this many fields.
constexpr size_t kDecimalSampleFields = 4000;

// The decimal mark of most of the unambiguous numbers, or zero if there are none.
char find_decimal(std::span<const Record> rows);

}  // namespace foldwise
