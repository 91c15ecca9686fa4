// The decoded text of a file, of standard input or of a buffer, read by offset.
#pragma once

#include "engine/data/csv/decoding.hpp"

namespace foldwise {

class TextSource {
 public:
  // The path "-" is standard input. A byte-order mark of UTF-16 or UTF-32 overrides `encoding`,
  // which is empty for UTF-8. Both throw FW_BAD_DATA for a binary format other than gzip.
  static TextSource open_file(const std::string& path, const std::string& encoding);
  // `bytes` must outlive the source.
  static TextSource open_memory(std::string_view bytes, const std::string& encoding);

  // The encoding that is converted from; empty for UTF-8.
  [[nodiscard]] const std::string& get_encoding() const { return encoding_; }
  // The size of the text if the source is seekable, which a pipe or a decoder is not.
  [[nodiscard]] std::optional<size_t> get_size() const { return size_; }

  // Returns the number of bytes copied, which is less than `output` holds only at the end. A source
  // that is not seekable is read in order, but repeats the bytes that were read under set_spooling.
  size_t read(size_t offset, std::span<char> output);
  // While it is enabled, a source that is not seekable copies what it reads to a temporary file.
  void set_spooling(bool enabled) { spooling_ = enabled; }

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  void add_decoders(const std::string& encoding);
  void append_to_spool(size_t offset, std::span<const char> bytes);

  File file_{nullptr, nullptr};
  size_t file_offset_ = 0;  // of the text, since standard input may be partly consumed
  std::string_view memory_;
  ChunkReaderPtr reader_;
  std::string encoding_;
  std::optional<size_t> size_;
  bool spooling_ = false;
  File spool_{nullptr, nullptr};
  size_t spool_begin_ = 0;  // the range of the text that spool_ holds
  size_t spool_end_ = 0;
};

}  // namespace foldwise
