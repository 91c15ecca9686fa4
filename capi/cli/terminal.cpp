#include "terminal.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstring>

#include "client.hpp"

namespace foldwise::cli {
namespace {

size_t count_characters(std::string_view text) {
  return std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xc0) != 0x80; });
}

// The C0 and C1 controls except LF, and the invisible characters that reorder, separate or hide
// text. The joiners U+200C and U+200D are part of normal spelling in several scripts.
bool is_control(char32_t code_point) {
  constexpr auto kRanges = std::to_array<std::pair<char32_t, char32_t>>({{0x00, 0x09},
                                                                         {0x0b, 0x1f},
                                                                         {0x7f, 0x9f},
                                                                         {0x061c, 0x061c},
                                                                         {0x200b, 0x200b},
                                                                         {0x200e, 0x200f},
                                                                         {0x2028, 0x202e},
                                                                         {0x2060, 0x206f},
                                                                         {0xfeff, 0xfeff},
                                                                         {0xfff9, 0xfffb}});
  return std::ranges::any_of(kRanges, [&](const auto& range) {
    return code_point >= range.first && code_point <= range.second;
  });
}

// The first character of `text` and its size in bytes, which is zero unless it is valid UTF-8.
std::pair<char32_t, size_t> decode_character(std::string_view text) {
  constexpr std::array<char32_t, 5> kMinBySize{0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto size = static_cast<size_t>(std::countl_one(lead));
  if (size == 0) return {lead, 1};
  if (size == 1 || size >= kMinBySize.size() || size > text.size()) return {};
  char32_t code_point = lead & (0x7fU >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if ((byte & 0xc0) != 0x80) return {};
    code_point = code_point << 6 | (byte & 0x3f);
  }
  return {code_point, code_point >= kMinBySize[size] ? size : 0};
}

}  // namespace

std::string escape_controls(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const auto [code_point, size] = decode_character(text);
    const uint32_t value = size == 0 ? static_cast<unsigned char>(text[0]) : code_point;
    if (size > 0 && !is_control(code_point)) {
      escaped += text.substr(0, size);
    } else {
      escaped += value <= 0xff ? fmt::format("\\x{:02x}", value) : fmt::format("\\u{:04x}", value);
    }
    text.remove_prefix(std::max<size_t>(size, 1));
  }
  return escaped;
}

std::string format_value(const Json& value) {
  if (value.is_number_float()) {
    const auto number = value.get<double>();
    return std::abs(number) >= 1e4 && std::abs(number) < 1e7 ? fmt::format("{:.0f}", number)
                                                             : fmt::format("{:.4g}", number);
  }
  // A component is shown as its type.
  if (value.is_object() && value.contains("type"))
    return format_value(value["type"]) + (value.size() > 1 ? "(...)" : "");
  const bool plain =
      value.is_string() && value.get_ref<const std::string&>().find('\n') == std::string::npos;
  return escape_controls(plain ? value.get<std::string>() : dump(value));
}

std::string format_score(const Json& score) {
  if (!score.is_number()) return "-";
  const auto value = score.get<double>();
  const double size = std::abs(value);
  return size == 0 || (size >= 0.01 && size < 100) ? fmt::format("{:.4f}", value)
         : size >= 1e5 && size < 1e12              ? fmt::format("{:.0f}", value)
                                                   : fmt::format("{:.5g}", value);
}

std::string format_params(const Json& params) {
  std::string text;
  for (const auto& [name, value] : params.items()) {
    text +=
        fmt::format("{}{}={}", text.empty() ? "" : ", ", format_value(name), format_value(value));
  }
  return text;
}

void write_stdout(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() ||
      std::fflush(stdout) != 0) {
    throw CommandError(FW_IO_ERROR,
                       std::string("cannot write the output: ") + std::strerror(errno));
  }
}

void print_table(const std::vector<std::vector<std::string>>& rows, std::string_view indent) {
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], count_characters(row[i]));
  }
  for (const auto& row : rows) {
    std::string line(indent);
    for (size_t i = 0; i < row.size(); ++i)
      line += row[i] + std::string(widths[i] - count_characters(row[i]) + 2, ' ');
    print_line("{}", line.erase(line.find_last_not_of(' ') + 1));
  }
}

void print_diagnostic(std::string_view kind, std::string_view message) {
  std::fputs(fmt::format("{}: {}\n", kind, escape_controls(message)).c_str(), stderr);
}

void print_warnings(const Json& warnings) {
  for (const Json& warning : warnings)
    print_diagnostic("warning", warning["message"].get<std::string>());
}

}  // namespace foldwise::cli
