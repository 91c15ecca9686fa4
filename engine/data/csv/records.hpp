// Splits text into records and fields, by RFC 4180 with any delimiter and any line end.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/data/csv/text_buffer.hpp"
#include "engine/platform/parallel/huge_pages.hpp"

namespace foldwise {

constexpr size_t kMaxRecordBytes = size_t{64} << 20;

// A view of one record's fields.
struct Record {
  static constexpr uint32_t kQuoted = uint32_t{1} << 31;

  // Without its quotes, if any. Fields past the last are empty.
  [[nodiscard, gnu::always_inline]] std::string_view operator[](size_t index) const {
    if (index >= size) return {};
    const uint32_t begin = index == 0 ? 0 : (ends[index - 1] & ~kQuoted) + 1;
    const std::string_view field(start + begin, (ends[index] & ~kQuoted) - begin);
    if (!quoted(index)) return field;
    size_t open = 0;
    size_t close = field.size() - 1;
    while (field[open] != '"') ++open;
    while (field[close] != '"') --close;
    return {field.data() + open + 1, close - open - 1};
  }
  [[nodiscard]] bool quoted(size_t index) const { return (ends[index] & kQuoted) != 0; }

  // The offset from `start` of a field's end, after any closing quote.
  [[nodiscard]] size_t get_end_offset(size_t index) const { return ends[index] & ~kQuoted; }

  // The number of fields up to the last that holds more than spaces and stray separators.
  [[nodiscard]] size_t count_used_fields() const;

  const char* start = nullptr;
  const uint32_t* ends = nullptr;  // each field's end, from `start`, and whether it is kQuoted
  size_t size = 0;
};

// Records, and the memory behind their `ends`.
struct Records {
  std::vector<Record> list;
  std::unique_ptr<PagePool> storage = std::make_unique<PagePool>();
  size_t end_offset = 0;     // in the text, after the last record
  bool reached_end = false;  // the scan met the end of the text, so more text might add records
};

// The first records from `begin` on, up to any syntax error. Doubled quotes are not unescaped.
Records sample_records(const PaddedBuffer& bytes, size_t begin, char delimiter);

// All records from `begin` on. Unescapes doubled quotes in place, which preserves the offsets of
// lines. If `has_more_text`, a record whose quote is still open at the end is omitted, and is not
// an error.
Records split_records(TextBlock& block, size_t begin, char delimiter, bool has_more_text);

// The message for a record that exceeds kMaxColumns or kMaxRecordBytes.
std::string describe_record_limits();

// Keeps alive the memory that records point into, and knows their lines.
class RecordStorage {
 public:
  void add_block(std::shared_ptr<const TextBlock> text, std::unique_ptr<PagePool> ends);
  // Shares the blocks of `other`.
  void add_storage(const RecordStorage& other);
  // Copies `record`, which starts on `line`, into a block of its own, and returns the copy.
  Record add_copy(const Record& record, size_t line);
  // Releases the blocks that hold none of `records`, which are in file order.
  void retain_blocks(std::span<const Record> records);

  [[nodiscard]] size_t get_line(const Record& record) const;
  [[nodiscard]] size_t count_text_bytes() const;

 private:
  struct Block {
    std::shared_ptr<const TextBlock> text;
    std::shared_ptr<const PagePool> ends;
  };
  std::vector<Block> blocks_;
};

}  // namespace foldwise
