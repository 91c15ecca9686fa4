#include "engine/platform/parallel/task_arenas.hpp"

#include <tbb/task_arena.h>
#include <tbb/task_group.h>
#include <unistd.h>

#include <algorithm>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

namespace foldwise {
namespace {

// The idle task arenas of the process. They are reused because oneTBB 2021.8 does not return all
// the memory of one that is destroyed.
class TaskArenaPool {
 public:
  void execute(int thread_count, const std::function<void()>& work) {
    std::list<tbb::task_arena> acquired;
    {
      const std::lock_guard lock(mutex_);
      const auto idle = std::ranges::find(idle_, thread_count, &tbb::task_arena::max_concurrency);
      if (idle != idle_.end()) acquired.splice(acquired.end(), idle_, idle);
    }
    if (acquired.empty()) acquired.emplace_back(thread_count);
    acquired.front().execute(work);
    const std::lock_guard lock(mutex_);
    idle_.splice(idle_.begin(), acquired);
  }

 private:
  std::mutex mutex_;
  std::list<tbb::task_arena> idle_;
};

// After fork, oneTBB still counts the parent's workers and starts no new ones. Every slot of this
// arena is therefore reserved for threads of ours, which steal tasks until `work` returns.
void execute_without_tbb_workers(int thread_count, const std::function<void()>& work) {
  tbb::task_arena arena(thread_count, thread_count);
  arena.initialize();
  std::vector<tbb::task_group> groups(thread_count - 1);
  std::vector<std::jthread> threads;
  // Destroying a group's deferred task ends the wait on that group.
  std::vector<tbb::task_handle> deferred_tasks;
  for (tbb::task_group& group : groups) {
    deferred_tasks.push_back(group.defer([] {}));
    threads.emplace_back([&] { arena.execute([&] { group.wait(); }); });
  }
  arena.execute(work);
}

// The host may have started oneTBB's workers itself, so this is read when the library loads.
const pid_t kLoadingProcess = getpid();

}  // namespace

void execute_in_task_arena(size_t thread_count, const std::function<void()>& work) {
  if (thread_count == 1) return work();
  if (getpid() != kLoadingProcess)
    return execute_without_tbb_workers(static_cast<int>(thread_count), work);
  // Never destroyed, because other threads may still run jobs while the process exits.
  static auto* const pool = new TaskArenaPool;
  pool->execute(static_cast<int>(thread_count), work);
}

}  // namespace foldwise
