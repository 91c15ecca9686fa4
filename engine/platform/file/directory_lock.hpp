// An exclusive advisory lock on a directory, between processes and within one.
#pragma once

#include <filesystem>

namespace foldwise {

// The kernel releases it when the process ends, however it ends. A forked child does not hold it.
class DirectoryLock {
 public:
  // Creates the directory if necessary. Throws FW_BAD_SPEC if it is already locked.
  explicit DirectoryLock(const std::filesystem::path& directory);
  ~DirectoryLock();
  DirectoryLock(const DirectoryLock&) = delete;
  DirectoryLock& operator=(const DirectoryLock&) = delete;

 private:
  int descriptor_ = -1;  // reset to -1 in a forked child
};

}  // namespace foldwise
