#include "engine/data/csv/text_buffer.hpp"

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <foldwise/sdk/pages.hpp>
#include <functional>

#include "engine/data/table/unicode.hpp"
#include "engine/platform/message/error.hpp"
#include "engine/platform/parallel/blocks.hpp"

namespace foldwise {
namespace {

// Covers every page of the allocation: advice on a part would split its mapping, which realloc
// could then no longer remap.
void advise_huge_pages(char* allocation) {
  const size_t size = malloc_usable_size(allocation);
  if (size < 2 * sdk::kHugePage) return;
  const size_t page_offset = reinterpret_cast<uintptr_t>(allocation) % getpagesize();
  madvise(allocation - page_offset, size + page_offset, MADV_HUGEPAGE);
}

}  // namespace

PaddedBuffer::PaddedBuffer(size_t size) {
  grow(size);
}

PaddedBuffer::PaddedBuffer(std::string_view content) : PaddedBuffer(content.size()) {
  std::ranges::copy(content, data());
}

void PaddedBuffer::truncate(size_t size) {
  size_ = size;
  std::fill_n(data() + size, kPadding, '\n');
}

void PaddedBuffer::grow(size_t size) {
  char* const previous = data_.release();
  auto* const resized = static_cast<char*>(std::realloc(previous, size + kPadding));
  data_.reset(resized != nullptr ? resized : previous);
  if (resized == nullptr) throw std::bad_alloc();
  advise_huge_pages(resized);
  truncate(size);
}

size_t count_line_ends(std::string_view text) {
  // Branch-free, with a one-byte counter, so that the inner loop is vectorised.
  constexpr size_t kStride = 240;
  const char* const bytes = text.data();
  size_t total = 0;
  for (size_t begin = 0; begin < text.size(); begin += kStride) {
    const size_t end = std::min(text.size(), begin + kStride);
    uint8_t count = 0;
    for (size_t i = begin; i < end; ++i) {
      const int continues =
          (bytes[i + 1] == '\n') | ((bytes[i + 1] == '\r') & (bytes[i + 2] == '\n'));
      count += (bytes[i] == '\n') | ((bytes[i] == '\r') & (continues ^ 1));
    }
    total += count;
  }
  return total;
}

bool TextBlock::contains(const char* position) const {
  const std::string_view text = get_text();
  return std::less_equal()(text.data(), position) &&
         std::less_equal()(position, text.data() + text.size());
}

size_t TextBlock::get_line(size_t offset) const {
  constexpr size_t kCheckpointBytes = size_t{1} << 14;
  const std::string_view text = get_text();
  const size_t checkpoint = offset / kCheckpointBytes;
  const std::lock_guard lock(mutex_);
  if (checkpoint_lines_.empty()) checkpoint_lines_.push_back(first_line_);
  while (checkpoint_lines_.size() <= checkpoint) {
    const size_t begin = (checkpoint_lines_.size() - 1) * kCheckpointBytes;
    checkpoint_lines_.push_back(checkpoint_lines_.back() +
                                count_line_ends(text.substr(begin, kCheckpointBytes)));
  }
  size_t line =
      checkpoint_lines_[checkpoint] +
      count_line_ends(text.substr(checkpoint * kCheckpointBytes, offset % kCheckpointBytes));
  // count_line_ends takes the padding for the LF of a final CR LF or CR CR LF.
  for (size_t i = std::max<size_t>(text.size(), 2) - 2; i < offset && text.ends_with('\r'); ++i) {
    if (text[i] == '\r') ++line;
  }
  return line;
}

void TextBlock::require_utf8(std::string_view source_encoding) const {
  // Small enough to stay in the cache for the second pass, which searches for NUL.
  constexpr size_t kCheckedBytes = size_t{1} << 17;
  const std::string_view text = get_text();
  // A piece starts with a character's first byte, which at most three more follow.
  const auto find_chunk_start = [&](size_t chunk) {
    size_t offset = std::min(text.size(), chunk * kCheckedBytes);
    for (int step = 0;
         chunk > 0 && step < 3 && offset < text.size() && (text[offset] & 0xc0) == 0x80; ++step)
      ++offset;
    return offset;
  };
  parallel_for(count_blocks(text.size(), kCheckedBytes), [&](size_t chunk) {
    const size_t begin = find_chunk_start(chunk);
    const std::string_view part = text.substr(begin, find_chunk_start(chunk + 1) - begin);
    const size_t error_offset = begin + std::min(count_valid_utf8_bytes(part), part.find('\0'));
    if (error_offset == begin + part.size()) return;
    if (text[error_offset] == '\0') {
      fail(FW_BAD_DATA,
           "line {} has a NUL byte; remove it or, if the file is UTF-16 without a byte-order mark, "
           "pass --encoding utf-16le or --encoding utf-16be",
           get_line(error_offset));
    }
    if (!source_encoding.empty()) {
      fail(FW_BAD_DATA, "line {}: the text is not {}; pass another --encoding, such as latin1",
           get_line(error_offset), format_excerpt(source_encoding));
    }
    const size_t line_start = text.find_last_of("\r\n", error_offset) + 1;
    fail(FW_BAD_DATA,
         "line {}, byte {}: 0x{:02X} is not UTF-8 text; save the file as UTF-8, or name its "
         "encoding, as in --encoding windows-1252",
         get_line(error_offset), error_offset - line_start + 1,
         static_cast<unsigned char>(text[error_offset]));
  });
}

}  // namespace foldwise
