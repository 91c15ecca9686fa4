// Text in memory: its padded buffer, its line numbers and its validation as UTF-8.
#pragma once

#include <cstdlib>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

namespace foldwise {

// A byte buffer followed by 64 line feeds, so that a scan needs no bounds check.
class PaddedBuffer {
 public:
  // The content is uninitialized.
  explicit PaddedBuffer(size_t size);
  explicit PaddedBuffer(std::string_view content);

  [[nodiscard]] char* data() { return data_.get(); }
  [[nodiscard]] std::string_view view() const { return {data_.get(), size_}; }
  void truncate(size_t size);
  // The added bytes are uninitialized. A large buffer is remapped, so it is never held twice.
  void grow(size_t size);

 private:
  struct Deleter {
    void operator()(char* data) const { std::free(data); }
  };
  static constexpr size_t kPadding = 64;
  std::unique_ptr<char, Deleter> data_;
  size_t size_ = 0;
};

// The size of the line end that `text` starts with: LF, CR, CRLF, or the CR CR LF that comes of
// converting line ends twice.
inline size_t get_line_end_size(std::string_view text) {
  if (text.starts_with("\r\r\n")) return 3;
  return text.starts_with("\r\n") ? 2 : 1;
}

// The number of line ends whose last byte lies in `text`, which is a part of a PaddedBuffer.
size_t count_line_ends(std::string_view text);

// Consecutive lines of a file. The const functions are thread-safe.
class TextBlock {
 public:
  TextBlock(PaddedBuffer bytes, size_t first_line)
      : bytes_(std::move(bytes)), first_line_(first_line) {}

  [[nodiscard]] PaddedBuffer& get_bytes() { return bytes_; }
  [[nodiscard]] std::string_view get_text() const { return bytes_.view(); }
  [[nodiscard]] bool contains(const char* position) const;
  // The line of the file, from 1, that holds the byte at `offset`.
  [[nodiscard]] size_t get_line(size_t offset) const;

  // Throws FW_BAD_DATA unless the text is UTF-8 without NUL. `source_encoding` names the encoding
  // that it was converted from, or is empty.
  void require_utf8(std::string_view source_encoding) const;

 private:
  PaddedBuffer bytes_;
  size_t first_line_;
  mutable std::mutex mutex_;
  mutable std::vector<size_t> checkpoint_lines_;  // at equal intervals, counted on demand
};

}  // namespace foldwise
