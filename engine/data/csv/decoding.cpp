#include "engine/data/csv/decoding.hpp"

#define ZLIB_CONST
#include <iconv.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "engine/data/table/unicode.hpp"
#include "engine/platform/message/error.hpp"

namespace foldwise {
namespace {

constexpr size_t kDecodeBytes = size_t{1} << 16;
// Tables shrink by 3 to 50 times. Deflate's own limit, 1032, takes data that is all one byte.
constexpr size_t kMaxGzipRatio = 500;
constexpr size_t kUncheckedGzipBytes = size_t{64} << 20;

Chunks read_chunks(std::FILE* file) {
  const auto buffer = std::make_unique_for_overwrite<char[]>(kDecodeBytes);
  for (size_t size = kDecodeBytes; size == kDecodeBytes;) {
    size = std::fread(buffer.get(), 1, kDecodeBytes, file);
    if (std::ferror(file) != 0) fail_read();
    if (size > 0) co_yield {buffer.get(), size};
  }
}

Chunks slice_chunks(std::string_view bytes) {
  for (size_t offset = 0; offset < bytes.size(); offset += kDecodeBytes)
    co_yield bytes.substr(offset, kDecodeBytes);
}

// Returns whether any byte follows the zeros.
bool skip_zero_padding(ChunkReader& input) {
  while (input.peek().starts_with('\0'))
    input.consume(std::min(input.peek().find_first_not_of('\0'), input.peek().size()));
  return !input.peek().empty();
}

Chunks inflate_chunks(ChunkReaderPtr input) {
  constexpr size_t kOutputBytes = 4 * kDecodeBytes;
  z_stream stream{};
  if (inflateInit2(&stream, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_streamp)> owner(&stream, inflateEnd);
  const auto buffer = std::make_unique_for_overwrite<char[]>(kOutputBytes);
  size_t input_total = 0;
  size_t output_total = 0;
  for (bool finished = false; !finished;) {
    stream.next_out = reinterpret_cast<Bytef*>(buffer.get());
    stream.avail_out = kOutputBytes;
    while (stream.avail_out > 0 && !finished) {
      const std::string_view compressed = input->peek();
      stream.next_in = reinterpret_cast<const Bytef*>(compressed.data());
      stream.avail_in = compressed.size();
      const int status = inflate(&stream, Z_NO_FLUSH);
      if (status != Z_OK && status != Z_STREAM_END)
        fail(FW_BAD_DATA, "the gzip data is damaged or cut short");
      input->consume(compressed.size() - stream.avail_in);
      input_total += compressed.size() - stream.avail_in;
      if (status == Z_STREAM_END) {
        finished = !skip_zero_padding(*input);
        inflateReset(&stream);
      }
    }
    const size_t size = kOutputBytes - stream.avail_out;
    output_total += size;
    // Compared with the input consumed so far, so that the error precedes the allocation.
    if (output_total > std::max(kUncheckedGzipBytes, input_total * kMaxGzipRatio)) {
      fail(FW_BAD_DATA, "the gzip data grows by more than {} times; unpack it first",
           kMaxGzipRatio);
    }
    if (size > 0) co_yield {buffer.get(), size};
  }
}

using Converter = std::unique_ptr<void, int (*)(iconv_t)>;

Chunks convert_chunks(ChunkReaderPtr input, Converter converter) {
  std::string unconverted;
  std::string buffer(4 * kDecodeBytes, '\0');
  for (bool finished = false; !finished;) {
    // A character may span two chunks, so the unconverted end of one precedes the next.
    const size_t carried = unconverted.size();
    unconverted.resize(kDecodeBytes);
    unconverted.resize(carried + input->read(std::span(unconverted).subspan(carried)));
    const bool at_end = input->peek().empty();
    char* source = unconverted.data();
    size_t source_left = unconverted.size();
    char* target = buffer.data();
    size_t target_left = buffer.size() - 64;  // reserved for the flush
    const size_t result = iconv(converter.get(), &source, &source_left, &target, &target_left);
    const int error = result == static_cast<size_t>(-1) ? errno : 0;
    finished = error == EILSEQ || (at_end && error != E2BIG);
    if (finished) {
      // Converters that compose accents, such as windows-1258's, buffer the last character.
      target_left += 64;
      iconv(converter.get(), nullptr, nullptr, &target, &target_left);
    }
    unconverted.erase(0, unconverted.size() - source_left);
    if (target != buffer.data()) co_yield {buffer.data(), target};
  }
  if (!unconverted.empty()) co_yield "\xff";
}

}  // namespace

std::string_view ChunkReader::peek() {
  if (!remaining_.empty()) return remaining_;
  if (!iterator_) {
    iterator_.emplace(chunks_.begin());
  } else if (*iterator_ != std::default_sentinel) {
    ++*iterator_;
  }
  if (*iterator_ != std::default_sentinel) remaining_ = **iterator_;
  return remaining_;
}

size_t ChunkReader::read(std::span<char> output) {
  size_t total = 0;
  while (total < output.size() && !peek().empty()) {
    const size_t size = remaining_.copy(&output[total], output.size() - total);
    consume(size);
    total += size;
  }
  return total;
}

ChunkReaderPtr make_file_reader(std::FILE* file) {
  return std::make_unique<ChunkReader>(read_chunks(file));
}

ChunkReaderPtr make_memory_reader(std::string_view bytes) {
  return std::make_unique<ChunkReader>(slice_chunks(bytes));
}

ChunkReaderPtr make_gzip_reader(ChunkReaderPtr input) {
  return std::make_unique<ChunkReader>(inflate_chunks(std::move(input)));
}

ChunkReaderPtr make_utf8_reader(ChunkReaderPtr input, const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1) {
    fail(FW_BAD_DATA, "--encoding {} is unknown; `iconv --list` gives the names",
         format_excerpt(encoding));
  }
  return std::make_unique<ChunkReader>(convert_chunks(std::move(input), {converter, iconv_close}));
}

void fail_read() {
  fail(FW_BAD_DATA, "cannot be read: {}", std::generic_category().message(errno));
}

}  // namespace foldwise
