#include "engine/data/csv/memory_limit.hpp"

#include <algorithm>
#include <array>

#include "engine/data/csv/dialect.hpp"
#include "engine/platform/message/error.hpp"

namespace foldwise {
namespace {

// The library, its plugins and its threads.
constexpr size_t kProgramBytes = size_t{24} << 20;

}  // namespace

size_t get_table_allowance(size_t memory_limit) {
  // A limit that the program alone exceeds still admits a small table.
  return std::max(memory_limit, kProgramBytes + memory_limit / 4) - kProgramBytes;
}

void fail_memory_limit(size_t required_bytes, size_t memory_limit) {
  fail(FW_OUT_OF_MEMORY,
       "reading the table needs about {} MB of memory, and \"memory_mb\" allows {}; raise "
       "\"memory_mb\" (--memory-mb), or use fewer rows or columns",
       ((required_bytes + kProgramBytes) >> 20) + 1, memory_limit >> 20);
}

size_t count_index_bytes(size_t row_count, size_t field_count) {
  // The scanner holds an offset and a field count for each record.
  return row_count * (sizeof(Record) + 2 * sizeof(uint32_t)) + field_count * sizeof(uint32_t);
}

TableFootprint estimate_footprint(std::string_view text) {
  constexpr size_t kWindowCount = 64;
  constexpr size_t kWindowBytes = 4096;
  std::array<size_t, 256> counts{};
  size_t counted_bytes = 0;
  const size_t stride = std::max(kWindowBytes, text.size() / kWindowCount);
  for (size_t offset = 0; offset < text.size(); offset += stride) {
    const std::string_view window = text.substr(offset, kWindowBytes);
    for (const char byte : window) ++counts[static_cast<unsigned char>(byte)];
    counted_bytes += window.size();
  }
  if (counted_bytes == 0) return {text.size(), 0};
  size_t delimiter_count = 0;
  for (const char delimiter : kDelimiterCandidates)
    delimiter_count = std::max(delimiter_count, counts[static_cast<unsigned char>(delimiter)]);
  const size_t line_count = std::max(counts['\n'], counts['\r']);
  const size_t row_count = line_count * text.size() / counted_bytes;
  const size_t field_count = (line_count + delimiter_count) * text.size() / counted_bytes;
  return {text.size() + count_index_bytes(row_count, field_count), field_count * sizeof(double)};
}

}  // namespace foldwise
