#include "engine/platform/file/directory_lock.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
#include <unistd.h>

#include <mutex>
#include <utility>
#include <vector>

#include "engine/platform/message/error.hpp"

namespace foldwise {
namespace {

// flock belongs to the open file description, which fork shares with the child, and Linux has no
// close-on-fork flag. A fork handler therefore closes the descriptors listed here.
struct LockRegistry {
  std::mutex mutex;
  std::vector<int*> descriptors;
};

// Never destroyed, because a lock may outlive the static destructors.
LockRegistry& get_lock_registry() {
  static LockRegistry* const registry = [] {
    auto* created = new LockRegistry;
    pthread_atfork([] { get_lock_registry().mutex.lock(); },
                   [] { get_lock_registry().mutex.unlock(); },
                   [] {
                     LockRegistry& inherited = get_lock_registry();
                     for (int* descriptor : inherited.descriptors)
                       close(std::exchange(*descriptor, -1));
                     inherited.descriptors.clear();
                     inherited.mutex.unlock();
                   });
    return created;
  }();
  return *registry;
}

}  // namespace

DirectoryLock::DirectoryLock(const std::filesystem::path& directory) {
  std::error_code error;
  std::filesystem::create_directories(directory, error);
  LockRegistry& registry = get_lock_registry();
  const std::lock_guard lock(registry.mutex);
  registry.descriptors.reserve(registry.descriptors.size() + 1);
  if (!error) descriptor_ = open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor_ < 0) {
    fail(FW_IO_ERROR, "cannot use the directory {}: {}", directory.string(),
         error ? error.message() : std::generic_category().message(errno));
  }
  // Any other errno means that the file system does not support flock.
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(descriptor_);
    fail(FW_BAD_SPEC, "another search is running in {}; wait for it or choose another directory",
         directory.string());
  }
  registry.descriptors.push_back(&descriptor_);
}

DirectoryLock::~DirectoryLock() {
  LockRegistry& registry = get_lock_registry();
  const std::lock_guard lock(registry.mutex);
  if (std::erase(registry.descriptors, &descriptor_) == 0) return;
  // A child that has not yet run the fork handler, or exec, still shares the descriptor.
  flock(descriptor_, LOCK_UN);
  close(descriptor_);
}

}  // namespace foldwise
