#include "engine/platform/file/directory_transaction.hpp"

#include <algorithm>
#include <vector>

#include "engine/platform/file/file.hpp"

namespace foldwise {
namespace {

namespace fs = std::filesystem;

constexpr const char* kWorkDirectoryName = ".foldwise-transaction";

fs::path get_link_target(const std::string& name) {
  return fs::path(kWorkDirectoryName) / "current" / name;
}

std::vector<std::string> list_names(const fs::path& directory) {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory))
    names.push_back(entry.path().filename());
  return names;
}

// Distinguishes a file system or file that cannot be linked from a failure such as a full disk.
bool is_link_unsupported(std::error_code error) {
  using enum std::errc;
  return error == operation_not_permitted || error == operation_not_supported ||
         error == function_not_supported || error == permission_denied ||
         error == cross_device_link || error == too_many_links;
}

void resolve_links(const fs::path& directory) {
  for (const std::string& name : list_names(directory)) {
    const fs::path link = directory / name;
    if (!fs::is_symlink(link) || fs::read_symlink(link) != get_link_target(name)) continue;
    if (const fs::path target = directory / get_link_target(name); has_entry(target)) {
      fs::rename(target, link);
    } else {
      fs::remove(link);
    }
  }
}

// Idempotent. obsolete/ has an empty file for each name that is to be removed.
void apply_redo_log(const fs::path& directory, const std::string& marker_name) {
  const fs::path redo = directory / kWorkDirectoryName / "redo";
  const fs::path obsolete = directory / kWorkDirectoryName / "obsolete";
  std::vector<std::string> names = list_names(redo);
  if (names.empty()) return;
  if (std::erase(names, marker_name) > 0) {
    fs::remove(directory / marker_name);
    names.push_back(marker_name);
  }
  for (const std::string& name : list_names(obsolete)) fs::remove(directory / name);
  for (const std::string& name : names) fs::rename(redo / name, directory / name);
}

}  // namespace

DirectoryTransaction::DirectoryTransaction(fs::path directory, std::string marker_name)
    : directory_(std::move(directory)),
      work_directory_(directory_ / kWorkDirectoryName),
      marker_name_(std::move(marker_name)) {
  recover(directory_, marker_name_);
  translate_file_errors(directory_, [&] { fs::create_directories(work_directory_ / "new"); });
}

DirectoryTransaction::~DirectoryTransaction() {
  // After a failure here the content is still consistent, and the next recovery tries again.
  sdk::guard([&] { recover(directory_, marker_name_); }, [](fw_status, const char*) {});
}

fs::path DirectoryTransaction::stage_file(const std::string& name,
                                          const ContentWriter& write_content,
                                          const std::function<bool()>& should_sync) const {
  fs::path staged = work_directory_ / "new" / name;
  translate_file_errors(directory_ / name,
                        [&] { write_new_file(staged, write_content, should_sync); });
  return staged;
}

void DirectoryTransaction::stage_copy(const std::string& name,
                                      const std::string& source_name) const {
  translate_file_errors(directory_ / name, [&] {
    const fs::path staged = work_directory_ / "new" / name;
    std::error_code error;
    fs::create_hard_link(directory_ / source_name, staged, error);
    if (error) fs::copy(directory_ / source_name, staged, fs::copy_options::copy_symlinks);
  });
}

void DirectoryTransaction::commit(std::span<const std::string> obsolete_names) const {
  translate_file_errors(directory_, [&] {
    std::vector<std::string> names = list_names(work_directory_ / "new");
    for (const std::string& name : obsolete_names) {
      if (!std::ranges::contains(names, name)) names.push_back(name);
    }
    if (!create_links(names)) return commit_without_links(names);
    for (const std::string& name : names) fs::rename(work_directory_ / name, directory_ / name);
    fs::rename(work_directory_ / "next", work_directory_ / "current");
  });
}

// Creates every link that the commit needs, inside the work directory. False if that is impossible.
bool DirectoryTransaction::create_links(std::span<const std::string> names) const try {
  fs::create_directory(work_directory_ / "old");
  fs::create_symlink("old", work_directory_ / "current");
  fs::create_symlink("new", work_directory_ / "next");
  for (const std::string& name : names) {
    const fs::file_status status = fs::symlink_status(directory_ / name);
    // A relative symbolic link would not resolve from old/.
    if (fs::is_symlink(status)) return false;
    if (fs::exists(status)) fs::create_hard_link(directory_ / name, work_directory_ / "old" / name);
    fs::create_symlink(get_link_target(name), work_directory_ / name);
  }
  return true;
} catch (const fs::filesystem_error& error) {
  if (!is_link_unsupported(error.code())) throw;
  return false;
}

void DirectoryTransaction::commit_without_links(std::span<const std::string> names) const {
  fs::create_directory(work_directory_ / "obsolete");
  for (const std::string& name : names) {
    if (!has_entry(work_directory_ / "new" / name))
      write_new_file(
          work_directory_ / "obsolete" / name, [](const ByteSink&) {}, [] { return false; });
  }
  fs::rename(work_directory_ / "new", work_directory_ / "redo");
  apply_redo_log(directory_, marker_name_);
}

void DirectoryTransaction::recover(const fs::path& directory, const std::string& marker_name) {
  translate_file_errors(directory, [&] {
    const fs::path work_directory = directory / kWorkDirectoryName;
    if (!has_entry(work_directory)) return;
    if (has_entry(work_directory / "redo")) apply_redo_log(directory, marker_name);
    resolve_links(directory);
    fs::remove_all(work_directory);
  });
}

}  // namespace foldwise
