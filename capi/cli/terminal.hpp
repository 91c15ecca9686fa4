// Human-readable output. Users' text is escaped, so it cannot move the cursor or change colours.
#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

#include "arguments.hpp"

namespace foldwise::cli {

// Control characters other than a line feed, bidirectional controls and bytes that are not UTF-8
// become visible escapes.
std::string escape_controls(std::string_view text);

// A string without its quotes, a number to four digits, anything else as JSON; all on one line.
std::string format_value(const Json& value);
// To four decimals, or as many digits as a large or tiny score needs.
std::string format_score(const Json& score);
// "C=1, gamma=0.1"
std::string format_params(const Json& params);

// Exactly these bytes, to standard output. Throws if they cannot be written.
void write_stdout(std::string_view bytes);

template <class... Args>
void print_line(fmt::format_string<Args...> format, Args&&... arguments) {
  write_stdout(escape_controls(fmt::format(format, std::forward<Args>(arguments)...)) + "\n");
}

// Aligns the columns.
void print_table(const std::vector<std::vector<std::string>>& rows, std::string_view indent = "");

// To standard error.
void print_diagnostic(std::string_view kind, std::string_view message);
void print_warnings(const Json& warnings);

}  // namespace foldwise::cli
