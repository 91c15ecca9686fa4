#include "engine/platform/file/replacement_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "engine/platform/message/error.hpp"

namespace foldwise {
namespace {

// Calls create(name) with names beside `target` until one is unused. Returns an empty path if
// `create` fails for another reason.
template <class Create>
std::filesystem::path create_temporary(const std::filesystem::path& target, const Create& create) {
  for (int64_t number = gettid();; ++number) {
    std::string name = fmt::format("{}.{}.part", target.string(), number);
    if (create(name.c_str())) return name;
    if (errno != EEXIST) return {};
  }
}

}  // namespace

ReplacementFile::ReplacementFile(std::filesystem::path path)
    : path_(std::move(path)), target_(path_) {
  struct stat previous{};
  const bool exists = stat(path_.c_str(), &previous) == 0;
  if (exists && !S_ISREG(previous.st_mode))
    fail(FW_IO_ERROR, "cannot write {}: it exists and is not a regular file", path_.string());
  if (exists) target_ = std::filesystem::canonical(path_);
  // A killed process leaves no unnamed file behind. Naming one needs /proc, and not every file
  // system supports it.
  const std::filesystem::path directory = target_.has_parent_path() ? target_.parent_path() : ".";
  int descriptor = access("/proc/self/fd", X_OK) == 0
                       ? open(directory.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)
                       : -1;
  if (descriptor < 0) {
    temporary_ = create_temporary(target_, [&](const char* name) {
      descriptor = open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
      return descriptor >= 0;
    });
  }
  check_errno(descriptor >= 0);
  // FAT has no permissions, so a failure is ignored.
  if (exists) fchmod(descriptor, previous.st_mode & ALLPERMS);
  file_.reset(fdopen(descriptor, "wb"));
  if (!file_) {
    close(descriptor);
    unlink(temporary_.c_str());
    throw std::bad_alloc();
  }
}

ReplacementFile::~ReplacementFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void ReplacementFile::append(std::string_view bytes) {
  check_errno(std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
}

void ReplacementFile::commit() {
  check_errno(std::fflush(file_.get()) == 0 && fdatasync(fileno(file_.get())) == 0);
  if (temporary_.empty()) {
    const std::string source = fmt::format("/proc/self/fd/{}", fileno(file_.get()));
    temporary_ = create_temporary(target_, [&](const char* name) {
      return linkat(AT_FDCWD, source.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    });
    check_errno(!temporary_.empty());
  }
  // A network file system may report a full disk only on closing.
  check_errno(std::fclose(file_.release()) == 0);
  check_errno(std::rename(temporary_.c_str(), target_.c_str()) == 0);
  temporary_.clear();
}

void ReplacementFile::check_errno(bool succeeded) const {
  if (succeeded) return;
  const std::string cause = std::generic_category().message(errno);
  fail(FW_IO_ERROR, "cannot write {}: {}", path_.string(), cause);
}

}  // namespace foldwise
