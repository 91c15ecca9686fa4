// Decompresses gzip and converts encodings to UTF-8, one chunk at a time.
#pragma once

#include <cstdio>
#include <generator>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace foldwise {

// Naming the allocator avoids GCC's false -Wmismatched-new-delete for the default one.
using Chunks = std::generator<std::string_view, void, std::allocator<std::byte>>;

// Sequential bytes. The chunks are not empty, and each is valid until the next is requested.
class ChunkReader {
 public:
  explicit ChunkReader(Chunks chunks) : chunks_(std::move(chunks)) {}

  // The unconsumed part of the current chunk; empty only at the end.
  std::string_view peek();
  void consume(size_t size) { remaining_.remove_prefix(size); }
  // Returns the number of bytes copied, which is less than `output` holds only at the end.
  size_t read(std::span<char> output);

 private:
  Chunks chunks_;
  std::optional<std::ranges::iterator_t<Chunks>> iterator_;
  std::string_view remaining_;
};

using ChunkReaderPtr = std::unique_ptr<ChunkReader>;

// The argument must outlive the reader.
ChunkReaderPtr make_file_reader(std::FILE* file);
ChunkReaderPtr make_memory_reader(std::string_view bytes);

// Accepts concatenated members, and zero padding after a member.
ChunkReaderPtr make_gzip_reader(ChunkReaderPtr input);

// Converts from `encoding`. At invalid input the output ends with the byte 0xFF, which is not
// UTF-8, so that the validation of the text reports the line.
ChunkReaderPtr make_utf8_reader(ChunkReaderPtr input, const std::string& encoding);

// Throws FW_BAD_DATA with the description of errno.
[[noreturn]] void fail_read();

}  // namespace foldwise
