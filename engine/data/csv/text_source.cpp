#include "engine/data/csv/text_source.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "engine/data/csv/signatures.hpp"
#include "engine/platform/message/error.hpp"
#include "engine/platform/parallel/blocks.hpp"

namespace foldwise {
namespace {

void read_file_range(std::FILE* file, size_t offset, std::span<char> output) {
  constexpr size_t kReadBytes = size_t{1} << 20;
  parallel_for_blocks(output.size(), kReadBytes, [&](size_t begin, size_t end) {
    while (begin < end) {
      const ssize_t count =
          pread(fileno(file), &output[begin], end - begin, static_cast<off_t>(offset + begin));
      if (count < 0) fail_read();
      if (count == 0) fail(FW_BAD_DATA, "the file shrank while it was being read");
      begin += count;
    }
  });
}

std::string get_temporary_directory() {
  const char* const directory = secure_getenv("TMPDIR");
  return directory != nullptr && *directory != '\0' ? directory : "/tmp";
}

// Returns null on failure. The file has no name, so it disappears when it is closed.
std::FILE* create_temporary_file() {
  std::string path = get_temporary_directory() + "/foldwise-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) return nullptr;
  unlink(path.c_str());
  std::FILE* const file = fdopen(descriptor, "w+b");
  if (file == nullptr) close(descriptor);
  return file;
}

}  // namespace

TextSource TextSource::open_file(const std::string& path, const std::string& encoding) {
  TextSource source;
  source.file_ = path == "-" ? File(stdin, [](std::FILE*) { return 0; })
                             : File(std::fopen(path.c_str(), "rbe"), std::fclose);
  std::FILE* const file = source.file_.get();
  struct stat status{};
  if (file == nullptr || fstat(fileno(file), &status) != 0) fail_read();
  if (const off_t offset = S_ISREG(status.st_mode) ? ftello(file) : -1;
      offset >= 0 && offset < status.st_size) {
    source.file_offset_ = offset;
    source.size_ = status.st_size - offset;
  }
  source.reader_ = make_file_reader(file);
  source.add_decoders(encoding);
  // pread does not advance standard input, which the caller expects to be consumed.
  if (source.size_) fseeko(file, 0, SEEK_END);
  return source;
}

TextSource TextSource::open_memory(std::string_view bytes, const std::string& encoding) {
  TextSource source;
  source.memory_ = bytes;
  source.size_ = bytes.size();
  source.reader_ = make_memory_reader(bytes);
  source.add_decoders(encoding);
  return source;
}

void TextSource::add_decoders(const std::string& encoding) {
  if (reader_->peek().starts_with("\x1f\x8b")) {
    reader_ = make_gzip_reader(std::move(reader_));
    size_.reset();
  }
  reject_binary_format(reader_->peek());
  const std::string_view bom_encoding = detect_bom_encoding(reader_->peek());
  encoding_ = bom_encoding.empty() ? encoding : bom_encoding;
  if (!encoding_.empty()) {
    reader_ = make_utf8_reader(std::move(reader_), encoding_);
    size_.reset();
  }
}

size_t TextSource::read(size_t offset, std::span<char> output) {
  if (size_) {
    output = output.first(std::min(output.size(), *size_ - offset));
    if (!file_) return memory_.copy(output.data(), output.size(), offset);
    read_file_range(file_.get(), file_offset_ + offset, output);
    return output.size();
  }
  const size_t spooled = offset < spool_end_ ? std::min(output.size(), spool_end_ - offset) : 0;
  if (spooled > 0) read_file_range(spool_.get(), offset - spool_begin_, output.first(spooled));
  const size_t fresh = reader_->read(output.subspan(spooled));
  if (fresh > 0 && spooling_) append_to_spool(offset + spooled, output.subspan(spooled, fresh));
  if (fresh > 0 && !spooling_) spool_.reset();
  return spooled + fresh;
}

void TextSource::append_to_spool(size_t offset, std::span<const char> bytes) {
  if (!spool_) {
    spool_ = File(create_temporary_file(), std::fclose);
    spool_begin_ = offset;
  }
  if (!spool_ || std::fwrite(bytes.data(), 1, bytes.size(), spool_.get()) != bytes.size() ||
      std::fflush(spool_.get()) != 0) {
    const std::string cause = std::generic_category().message(errno);
    fail(FW_IO_ERROR,
         "cannot write a temporary file in {} while reading ahead for the notation of a column: "
         "{}; set TMPDIR, or pass --decimal and --day-first or --month-first",
         get_temporary_directory(), cause);
  }
  spool_end_ = offset + bytes.size();
}

}  // namespace foldwise
