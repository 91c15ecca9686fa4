// Writes a file incrementally, and replaces the previous one only when it is complete.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

namespace foldwise {

// Until commit() the file at `path` is unchanged, even if the disk fills or the process is killed.
// Follows a symbolic link, preserves the permissions, and rejects a device or a pipe. Failures are
// FW_IO_ERROR.
class ReplacementFile {
 public:
  explicit ReplacementFile(std::filesystem::path path);
  ~ReplacementFile();
  ReplacementFile(const ReplacementFile&) = delete;
  ReplacementFile& operator=(const ReplacementFile&) = delete;

  void append(std::string_view bytes);
  void commit();

 private:
  void check_errno(bool succeeded) const;

  std::filesystem::path path_;
  std::filesystem::path target_;     // path_ with its links resolved
  std::filesystem::path temporary_;  // empty while the new file has no name
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

}  // namespace foldwise
