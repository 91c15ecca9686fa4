// Replaces several files of a directory in one atomic step.
//
// The directory itself is never renamed, so it may be the working directory, the target of a
// symbolic link or a mount point, and may contain other files. Instead:
//
//   1. The new files are staged in .foldwise-transaction/new/, and the old ones are hard-linked
//      into old/. The symbolic link `current` points to old/.
//   2. Each NAME becomes a symbolic link to current/NAME, which changes no content.
//   3. One rename points `current` to new/. This is the commit.
//   4. Each link is replaced by its target, which changes no content.
//
// Recovery after a crash is step 4, on either side of the commit.
//
// Where links are unavailable, the commit renames new/ to redo/, whose files are then moved one
// by one. Recovery completes the moves, and the marker file is absent until they are complete.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "engine/platform/file/file.hpp"

namespace foldwise {

// The caller must hold the directory's lock. Every error is FW_IO_ERROR.
class DirectoryTransaction {
 public:
  // `marker_name` is the file whose presence tells readers that the others are consistent.
  DirectoryTransaction(std::filesystem::path directory, std::string marker_name);
  // Rolls back unless committed.
  ~DirectoryTransaction();
  DirectoryTransaction(const DirectoryTransaction&) = delete;
  DirectoryTransaction& operator=(const DirectoryTransaction&) = delete;

  // Thread-safe. `should_sync` is as for write_new_file. Returns the staged file's path.
  std::filesystem::path stage_file(const std::string& name, const ContentWriter& write_content,
                                   const std::function<bool()>& should_sync) const;
  // Stages the directory's file `source_name` as `name`, by a hard link if possible.
  void stage_copy(const std::string& name, const std::string& source_name) const;
  // Publishes the staged files, and removes those of `obsolete_names` that are not staged.
  void commit(std::span<const std::string> obsolete_names) const;

  // Completes or rolls back the transaction of a process that crashed, if there is one.
  static void recover(const std::filesystem::path& directory, const std::string& marker_name);

 private:
  [[nodiscard]] bool create_links(std::span<const std::string> names) const;
  void commit_without_links(std::span<const std::string> names) const;

  std::filesystem::path directory_;
  std::filesystem::path work_directory_;
  std::string marker_name_;
};

}  // namespace foldwise
