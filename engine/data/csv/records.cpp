#include "engine/data/csv/records.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "engine/data/table/table.hpp"
#include "engine/data/table/unicode.hpp"
#include "engine/platform/parallel/threads.hpp"

namespace foldwise {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr size_t kChunkBytes = size_t{256} << 10;
constexpr size_t kSampleRecords = 200;

bool ends_line(char c) {
  return c == '\n' || c == '\r';
}

// The records that start in one byte range of the text.
struct Chunk {
  struct Span {
    uint32_t offset;  // from `begin`
    uint32_t fields;
  };

  void append_records(const char* text, std::vector<Record>& records) const {
    const uint32_t* next = stored_ends;
    for (const auto [offset, fields] : stored_spans) {
      Record& record = records.emplace_back();
      record.start = text + begin + offset;
      record.ends = std::exchange(next, next + fields);
      record.size = fields;
    }
  }

  size_t begin = 0;
  size_t end = 0;  // where the next record starts
  // `spans` and `ends` are filled during the scan, then copied to the pool as stored_spans and
  // stored_ends.
  std::vector<Span> spans;
  std::vector<uint32_t> ends;
  std::span<const Span> stored_spans;
  const uint32_t* stored_ends = nullptr;
  std::vector<std::string_view>
      escaped_fields;  // fields that hold doubled quotes, from quote to quote
  std::string error;   // in the record that starts at `end`
  size_t error_offset = 0;
  bool ends_in_quote = false;  // the error is a quote that is open at the end of the text
};

// Iterates over the delimiters, quotes and line ends, which it finds 64 bytes at a time.
class StructuralCharIterator {
 public:
  StructuralCharIterator(const char* start, char delimiter) : delimiter_(delimiter) { load(start); }

  const char* next() {
    while (bits_ == 0) load(window_ + kWindow);
    const char* found = window_ + std::countr_zero(bits_);
    bits_ &= bits_ - 1;
    return found;
  }

  // Only forwards.
  void skip_to(const char* position) {
    if (position - window_ >= kWindow) {
      load(position);
    } else {
      bits_ &= ~uint64_t{0} << (position - window_);
    }
  }

 private:
  using Lanes = char __attribute__((vector_size(16)));
  static constexpr int kWindow = 64;

  void load(const char* window) {
    __builtin_prefetch(window + 16 * kWindow);
    window_ = window;
    uint64_t bits = 0;
#pragma GCC unroll 4
    for (int position = 0; position < kWindow; position += sizeof(Lanes)) {
      Lanes bytes;
      std::memcpy(&bytes, window + position, sizeof bytes);
      const auto hits = (bytes == delimiter_) | (bytes == '"') | (bytes == '\n') | (bytes == '\r');
      bits |= extract_top_bits(std::bit_cast<Lanes>(hits)) << position;
    }
    bits_ = bits;
  }

  // The top bit of each byte.
  static uint64_t extract_top_bits(Lanes bytes) {
#ifdef __SSE2__
    return static_cast<unsigned>(_mm_movemask_epi8(std::bit_cast<__m128i>(bytes)));
#else
    const auto gather = [](uint64_t word) {
      return (word & 0x8080808080808080) * 0x0002040810204081 >> 56;
    };
    const auto words = std::bit_cast<std::array<uint64_t, 2> >(bytes);
    return gather(words[0]) | gather(words[1]) << 8;
#endif
  }

  const char* window_ = nullptr;
  uint64_t bits_ = 0;
  char delimiter_;
};

class ChunkScanner {
 public:
  ChunkScanner(std::string_view text, char delimiter, PagePool& pool)
      : text_(text), delimiter_(delimiter), pool_(pool) {}

  // Scans the records that start in [begin, limit), up to `max_records` of them.
  [[nodiscard]] Chunk scan(size_t begin, size_t limit, size_t max_records = SIZE_MAX) const {
    Chunk chunk{begin, begin};
    StructuralCharIterator structural_chars(text_.data() + begin, delimiter_);
    while (chunk.end < limit && chunk.spans.size() < max_records &&
           scan_record(chunk, structural_chars)) {
      if (chunk.spans.size() != 16 || max_records != SIZE_MAX || chunk.end >= limit) continue;
      // Estimates the total capacity from the first 16 records.
      const size_t scale = (limit - begin) * 9 / 8 / (chunk.end - begin) + 1;
      chunk.ends.reserve(chunk.ends.size() * scale);
      chunk.spans.reserve(chunk.spans.size() * scale);
    }
    chunk.stored_spans = pool_.store_copy(std::exchange(chunk.spans, {}));
    chunk.stored_ends = pool_.store_copy(std::exchange(chunk.ends, {})).data();
    return chunk;
  }

  // The start of the line after the one that holds `position`.
  [[nodiscard]] size_t find_next_line(size_t position) const {
    const char* const text = text_.data();
    while (!ends_line(text[position])) ++position;
    return std::min(position + get_line_end_size(text_.substr(position)), text_.size());
  }

 private:
  [[nodiscard]] const char* skip_spaces(const char* position) const {
    while (*position == ' ' && *position != delimiter_) ++position;
    return position;
  }

  // The end of the quoted field that opens at `open`. Returns `open` if the quote turns out to be
  // part of an unquoted field, as in `"Red" Smith`, and null if it runs on over a line end.
  const char* scan_quoted(const char* open, Chunk& chunk) const {
    const char* const end = text_.data() + text_.size();
    bool has_escapes = false;
    const char* close = open + 1;
    while ((close = static_cast<const char*>(std::memchr(close, '"', end - close))) != nullptr) {
      if (close[1] != '"') break;
      has_escapes = true;
      close += 2;
    }
    if (close == nullptr) {
      chunk.ends_in_quote = true;
      return nullptr;
    }
    const char* after = skip_spaces(close + 1);
    if (*after != delimiter_ && !ends_line(*after)) {
      return std::any_of(open, close, ends_line) ? nullptr : open;
    }
    if (has_escapes) chunk.escaped_fields.emplace_back(open, close + 1);
    return after;
  }

  bool scan_record(Chunk& chunk, StructuralCharIterator& structural_chars) const {
    const char* const start = text_.data() + chunk.end;
    const char* position = start;
    size_t fields = 0;
    structural_chars.skip_to(start);
    for (const char* field = start; fields <= kMaxColumns; field = position + 1) {
      uint32_t flag = 0;
      position = structural_chars.next();
      if (*position == '"' && position == skip_spaces(field)) {
        const char* after = scan_quoted(position, chunk);
        if (after == nullptr) {
          chunk.error_offset = position - text_.data();
          chunk.error = fmt::format(
              "the quote that opens cell {} is not closed; write a quote inside a cell twice, and "
              "put the whole cell in quotes",
              fields + 1);
          return false;
        }
        if (after != position) {
          flag = Record::kQuoted;
          structural_chars.skip_to(after);
        }
      }
      while (*position != delimiter_ && !ends_line(*position)) position = structural_chars.next();
      chunk.ends.push_back(static_cast<uint32_t>(position - start) | flag);
      ++fields;
      if (ends_line(*position)) break;
    }
    if (fields > kMaxColumns || static_cast<size_t>(position - start) > kMaxRecordBytes) {
      chunk.error_offset = chunk.end;
      chunk.error = describe_record_limits();
      return false;
    }
    chunk.spans.push_back(
        {static_cast<uint32_t>(chunk.end - chunk.begin), static_cast<uint32_t>(fields)});
    const size_t end = position - text_.data();
    chunk.end = *position == '\n' ? std::min(end + 1, text_.size()) : find_next_line(end);
    return true;
  }

  std::string_view text_;
  char delimiter_;
  PagePool& pool_;
};

// Turns `"a""b"` into `"a"b" `.
void unescape_quotes(char* field, size_t size) {
  const std::string_view text(field, size);
  size_t output_size = 1;
  for (size_t position = 1; position < size;) {
    const size_t length = text.find('"', position) + 1 - position;
    std::memmove(field + output_size, field + position, length);
    output_size += length;
    position += length + 1;
  }
  std::fill(field + output_size, field + size, ' ');
}

}  // namespace

size_t Record::count_used_fields() const {
  size_t fields = size;
  if (fields > 1 && !quoted(fields - 1) &&
      (*this)[fields - 1].find_first_not_of(",;") == std::string_view::npos &&
      trim((*this)[fields - 2]).empty()) {
    --fields;
  }
  while (fields > 0 && trim((*this)[fields - 1]).empty()) --fields;
  return fields;
}

Records sample_records(const PaddedBuffer& bytes, size_t begin, char delimiter) {
  const std::string_view text = bytes.view();
  const size_t limit = std::min(text.size(), begin + 4 * kChunkBytes);
  Records records;
  const Chunk chunk =
      ChunkScanner(text, delimiter, *records.storage).scan(begin, limit, kSampleRecords);
  chunk.append_records(text.data(), records.list);
  records.end_offset = chunk.end;
  records.reached_end = chunk.ends_in_quote || chunk.end == text.size();
  return records;
}

Records split_records(TextBlock& block, size_t begin, char delimiter, bool has_more_text) {
  PaddedBuffer& bytes = block.get_bytes();
  const std::string_view text = bytes.view();
  const size_t end = text.size();
  Records records;
  const ChunkScanner scanner(text, delimiter, *records.storage);
  std::vector<size_t> bounds{begin};
  while (bounds.back() < end) {
    bounds.push_back(scanner.find_next_line(std::min(bounds.back() + kChunkBytes, end)));
  }
  // Each chunk is scanned speculatively, as if its first line began a record. If that line lies
  // inside a quoted field, the chunk is rescanned from the end of the previous one.
  std::vector<Chunk> chunks(bounds.size() - 1);
  parallel_for(chunks.size(),
               [&](size_t i) { chunks[i] = scanner.scan(bounds[i], bounds[i + 1]); });
  size_t count = 0;
  for (size_t i = 0; i < chunks.size(); ++i) {
    Chunk& chunk = chunks[i];
    if (i > 0 && chunk.begin != chunks[i - 1].end) {
      chunk = scanner.scan(chunks[i - 1].end, bounds[i + 1]);
    }
    count += chunk.stored_spans.size();
    if (chunk.error.empty()) continue;
    if (!has_more_text || !chunk.ends_in_quote || end - chunk.end > kMaxRecordBytes) {
      fail(FW_BAD_DATA, "line {}: {}", block.get_line(chunk.error_offset), chunk.error);
    }
    // The incomplete record is scanned again with more text, so its quotes must stay doubled.
    std::erase_if(chunk.escaped_fields,
                  [&](std::string_view field) { return field.data() >= text.data() + chunk.end; });
    chunks.resize(i + 1);
  }
  records.end_offset = chunks.empty() ? begin : chunks.back().end;
  records.reached_end = true;

  parallel_for(chunks.size(), [&](size_t i) {
    for (const std::string_view field : chunks[i].escaped_fields) {
      unescape_quotes(bytes.data() + (field.data() - text.data()), field.size());
    }
  });
  reserve_large(records.list, count);
  for (const Chunk& chunk : chunks) chunk.append_records(text.data(), records.list);
  return records;
}

std::string describe_record_limits() {
  return fmt::format("a row may have at most {} columns and {} MiB", kMaxColumns,
                     kMaxRecordBytes >> 20);
}

void RecordStorage::add_block(std::shared_ptr<const TextBlock> text,
                              std::unique_ptr<PagePool> ends) {
  blocks_.push_back({std::move(text), std::move(ends)});
}

void RecordStorage::add_storage(const RecordStorage& other) {
  blocks_.append_range(other.blocks_);
}

Record RecordStorage::add_copy(const Record& record, size_t line) {
  auto text = std::make_shared<const TextBlock>(
      PaddedBuffer(std::string_view(record.start, record.get_end_offset(record.size - 1))), line);
  auto ends = std::make_unique<PagePool>();
  const Record copy{text->get_text().data(),
                    ends->store_copy(std::vector(record.ends, record.ends + record.size)).data(),
                    record.size};
  add_block(std::move(text), std::move(ends));
  return copy;
}

void RecordStorage::retain_blocks(std::span<const Record> records) {
  std::vector<Block> retained;
  auto record = records.begin();
  for (Block& block : blocks_) {
    const auto first = record;
    while (record != records.end() && block.text->contains(record->start)) ++record;
    if (record != first) retained.push_back(std::move(block));
  }
  blocks_ = std::move(retained);
}

size_t RecordStorage::get_line(const Record& record) const {
  for (const Block& block : blocks_) {
    if (block.text->contains(record.start))
      return block.text->get_line(record.start - block.text->get_text().data());
  }
  fail(FW_INTERNAL_ERROR, "a record lies outside its storage");
}

size_t RecordStorage::count_text_bytes() const {
  size_t total = 0;
  for (const Block& block : blocks_) total += block.text->get_text().size();
  return total;
}

}  // namespace foldwise
