// Writes CSV text, row by row.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace foldwise {

class CsvWriter {
 public:
  // Exactly this text, quoted if it must be.
  void text(std::string_view field);
  // For a file that is meant for a spreadsheet: text that would be taken for a formula gets a
  // leading apostrophe.
  void write_escaped_text(std::string_view field);
  // The shortest text that round-trips; NaN is an empty field.
  void number(double field);
  // The class with the index `value`, or the number itself if there are no classes.
  void write_label(std::span<const std::string> classes, double value);
  void end_row();

  std::string finish() && { return std::move(text_); }

 private:
  void write_delimiter();

  std::string text_;
  size_t row_start_ = 0;
  bool row_open_ = false;
};

}  // namespace foldwise
