#include "engine/platform/file/file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>
#include <utility>

#include "engine/platform/file/replacement_file.hpp"
#include "engine/platform/parallel/huge_pages.hpp"

namespace foldwise {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using OpenFile = std::unique_ptr<std::FILE, CloseFile>;

std::string describe_errno() {
  return std::generic_category().message(errno);
}

}  // namespace

std::string read_file_contents(const std::filesystem::path& path, fw_status status) {
  const OpenFile file(std::fopen(path.c_str(), "rbe"));
  std::error_code size_error;
  const uintmax_t size = std::filesystem::file_size(path, size_error);
  std::string bytes;
  // A pipe has no size, so the capacity doubles until a read returns fewer bytes than requested.
  for (size_t capacity = size_error ? 1 << 16 : size + 1; file; capacity *= 2) {
    const size_t bytes_read = bytes.size();
    reserve_large(bytes, capacity);
    bytes.resize(capacity);
    bytes.resize(bytes_read + std::fread(&bytes[bytes_read], 1, capacity - bytes_read, file.get()));
    if (bytes.size() < capacity) break;
  }
  if (!file || std::ferror(file.get()) != 0) {
    fail(status, "cannot read {}: {}", path.string(), describe_errno());
  }
  return bytes;
}

bool has_entry(const std::filesystem::path& path) {
  return std::filesystem::exists(std::filesystem::symlink_status(path));
}

void translate_file_errors(const std::filesystem::path& path,
                           const std::function<void()>& operation) {
  try {
    operation();
  } catch (const std::system_error& error) {
    fail(FW_IO_ERROR, "cannot write {}: {}", path.string(), error.code().message());
  }
}

void write_new_file(const std::filesystem::path& path, const ContentWriter& write_content,
                    const std::function<bool()>& should_sync) {
  constexpr size_t kSyncIntervalBytes = size_t{16} << 20;
  const auto check_errno = [](bool succeeded) {
    if (!succeeded) throw std::system_error(errno, std::generic_category());
  };
  OpenFile file(std::fopen(path.c_str(), "wbxe"));
  check_errno(file != nullptr);
  size_t unsynced_bytes = 0;
  const auto flush = [&] {
    if (std::exchange(unsynced_bytes, 0) == 0) return;
    check_errno(std::fflush(file.get()) == 0);
    if (should_sync()) check_errno(fdatasync(fileno(file.get())) == 0);
  };
  try {
    write_content([&](std::string_view bytes) {
      while (!bytes.empty()) {
        const size_t count = std::min(bytes.size(), kSyncIntervalBytes - unsynced_bytes);
        check_errno(std::fwrite(bytes.data(), 1, count, file.get()) == count);
        bytes.remove_prefix(count);
        unsynced_bytes += count;
        if (unsynced_bytes == kSyncIntervalBytes) flush();
      }
    });
    flush();
    // A network file system may report a full disk only here.
    check_errno(std::fclose(file.release()) == 0);
  } catch (...) {
    std::remove(path.c_str());
    throw;
  }
}

void write_file_atomically(const std::filesystem::path& path, std::string_view bytes) {
  ReplacementFile file(path);
  file.append(bytes);
  file.commit();
}

}  // namespace foldwise
