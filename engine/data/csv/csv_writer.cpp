#include "engine/data/csv/csv_writer.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace foldwise {

void CsvWriter::write_delimiter() {
  if (row_open_) text_ += ',';
  row_open_ = true;
}

void CsvWriter::text(std::string_view field) {
  write_delimiter();
  const auto needs_quotes = [](char c) {
    return c == ',' || c == ';' || c == '\t' || c == '"' || c == '\r' || c == '\n';
  };
  if (std::ranges::none_of(field, needs_quotes)) {
    text_ += field;
    return;
  }
  text_ += '"';
  for (const char c : field) text_.append(c == '"' ? 2 : 1, c);
  text_ += '"';
}

void CsvWriter::write_escaped_text(std::string_view field) {
  // A spreadsheet may drop spaces and control characters before it looks for a formula.
  const auto* first =
      std::find_if(field.begin(), field.end(), [](unsigned char byte) { return byte > ' '; });
  const bool formula =
      first != field.end() && std::string_view("=+-@").find(*first) != std::string_view::npos;
  formula ? text("'" + std::string(field)) : text(field);
}

void CsvWriter::number(double field) {
  write_delimiter();
  if (std::isnan(field)) return;
  std::array<char, 32> digits{};
  text_.append(digits.data(),
               std::to_chars(digits.data(), digits.data() + digits.size(), field).ptr);
}

void CsvWriter::write_label(std::span<const std::string> classes, double value) {
  classes.empty() ? number(value) : text(classes[static_cast<size_t>(value)]);
}

void CsvWriter::end_row() {
  // Readers skip a blank line, so a lone empty field is quoted.
  if (text_.size() == row_start_) text_ += "\"\"";
  text_ += '\n';
  row_start_ = text_.size();
  row_open_ = false;
}

}  // namespace foldwise
