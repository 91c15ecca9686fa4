#include "engine/data/csv/signatures.hpp"

#include <algorithm>
#include <array>

#include "engine/platform/message/error.hpp"

namespace foldwise {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kExportRemedy = "export the table as CSV";

struct FormatSignature {
  std::string_view magic;
  std::string_view format;
  std::string_view remedy = kExportRemedy;
  size_t offset = 0;
};

constexpr auto kFormatSignatures = std::to_array<FormatSignature>({
    // The block header, after "BZh" and the block size.
    {"1AY&SY", "compressed with bzip2", "decompress it, as in `bzip2 -dc FILE | foldwise ... -`",
     4},
    {"\xfd\x37zXZ\0"sv, "compressed with xz",
     "decompress it, as in `xz -dc FILE | foldwise ... -`"},
    {"\x28\xb5\x2f\xfd", "compressed with zstd (Zstandard)",
     "decompress it, as in `zstd -dc FILE | foldwise ... -`"},
    {"\x04\x22\x4d\x18", "compressed with LZ4",
     "decompress it, as in `lz4 -dc FILE | foldwise ... -`"},
    {"PK\x03\x04", "a zip archive", "extract the CSV file from it"},
    {"7z\xbc\xaf\x27\x1c", "a 7z archive", "extract the CSV file from it"},
    {"ustar\0"sv, "a tar archive", "extract the CSV file from it", 257},
    {"ustar  \0"sv, "a tar archive", "extract the CSV file from it", 257},
    {"\xd0\xcf\x11\xe0", "an Excel workbook (xls)"},
    {"PAR1\x15", "Parquet"},
    {"ARROW1\0\0"sv, "Feather (Arrow IPC)"},
    {"FEA1\0"sv, "Feather"},
    {"\xff\xff\xff\xff", "an Arrow IPC stream"},
    {"SQLite format 3\0"sv, "an SQLite database"},
    {"\x89HDF\r\n", "HDF5"},
    {"\x93NUMPY", "a NumPy array (npy)"},
});

[[noreturn]] void fail_format(std::string_view format, std::string_view remedy) {
  fail(FW_BAD_DATA, "the file is {}, which is not supported; {}", format, remedy);
}

// Removes `token`, and the JSON whitespace before it, from the start of `text`.
bool consume_json_token(std::string_view& text, char token) {
  const size_t index = text.find_first_not_of(" \t\r\n");
  if (index == std::string_view::npos || text[index] != token) return false;
  text.remove_prefix(index + 1);
  return true;
}

}  // namespace

std::string_view detect_bom_encoding(std::string_view head) {
  if (head.starts_with("\xff\xfe\0\0"sv)) return "UTF-32LE";
  if (head.starts_with("\0\0\xfe\xff"sv)) return "UTF-32BE";
  if (head.starts_with("\xff\xfe")) return "UTF-16LE";
  return head.starts_with("\xfe\xff") ? "UTF-16BE" : "";
}

void reject_binary_format(std::string_view head) {
  if (head.starts_with("PK\x03\x04")) {
    // A zip archive stores its members' names uncompressed.
    if (head.contains("[Content_Types].xml") || head.contains("xl/work") ||
        head.contains("docProps/")) {
      fail_format("an Excel workbook (xlsx, a zip archive)", kExportRemedy);
    }
    if (head.contains("opendocument.spreadsheet"))
      fail_format("an OpenDocument workbook (ods, a zip archive)", kExportRemedy);
  }
  for (const auto& [magic, format, remedy, offset] : kFormatSignatures) {
    if (head.substr(std::min(offset, head.size())).starts_with(magic)) fail_format(format, remedy);
  }
}

void reject_json(std::string_view text) {
  const bool is_array = consume_json_token(text, '[');
  if (!consume_json_token(text, '{')) return;
  const std::string_view first_line = text.substr(0, text.find_first_of("\r\n"));
  if (!consume_json_token(text, '"')) return;
  while (!text.empty() && text[0] != '"')
    text.remove_prefix(std::min<size_t>(text.size(), text[0] == '\\' ? 2 : 1));
  if (!consume_json_token(text, '"') || !consume_json_token(text, ':')) return;
  fail_format(!is_array && first_line.ends_with('}') ? "JSON Lines or JSON" : "JSON",
              kExportRemedy);
}

}  // namespace foldwise
