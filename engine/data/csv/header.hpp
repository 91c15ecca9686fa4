// Distinguishes title lines, the header and a row of units from data rows.
#pragma once

#include <optional>
#include <span>

#include "engine/data/csv/csv.hpp"
#include "engine/data/csv/records.hpp"

namespace foldwise {

constexpr size_t kMaxTitleRows = 50;
// The number of rows below a record that the functions here compare it with.
constexpr size_t kComparedRowCount = 100;

// Parses with a decimal point, or else with a decimal comma.
std::optional<double> parse_number_any_decimal(std::string_view field);

// Whether `field` is a number, a boolean or a date.
bool is_typed_value(std::string_view field);

// Whether `row` equals `header`, whose extent is `header_extent`.
bool repeats_header(const Record& row, const Record& header, size_t header_extent);

// The number of leading `records` that are titles, which have fewer fields than the table or fill
// few of them. The first record must not be empty.
size_t count_titles(std::span<const Record> records, const CsvOptions& options);

// Whether `record` resembles the data rows `below`, and so is not a header.
bool resembles_data(const Record& record, std::span<const Record> below);

// A row of units has no number or date, and has words or dashes above at least two columns of
// numbers or dates.
bool is_units_row(const Record& first, std::span<const Record> below);

}  // namespace foldwise
