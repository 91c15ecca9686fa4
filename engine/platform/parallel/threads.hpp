// Parallel loops, and the sharing of an engine's threads between the jobs that run them.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace foldwise {

// One engine's threads. Jobs that run at the same time get equal parts of them. A job always has
// its caller's thread, which runs no other job's tasks, so it never waits for another job.
class Arena {
 public:
  // `threads` is clamped to the cores available unless `oversubscribe`; 0 means all of them.
  explicit Arena(size_t threads, bool oversubscribe = false);
  // Shares the threads of `parent`, and uses at most `max_threads` of them for one job.
  Arena(const Arena& parent, size_t max_threads);
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  [[nodiscard]] size_t threads() const { return threads_; }

  // Runs `job` so that the loops below use this arena, in the engine's floating-point mode.
  void run(const std::function<void()>& job);

  struct Shared;

 private:
  size_t threads_;
  std::shared_ptr<Shared> shared_;
};

// Round to nearest and flush denormals while it lives; then restores the caller's mode.
class FloatMode {
 public:
  FloatMode();
  ~FloatMode();
  FloatMode(const FloatMode&) = delete;
  FloatMode& operator=(const FloatMode&) = delete;

 private:
  unsigned saved_;
};

// Runs task(0) to task(count - 1), starting them in order, and rethrows the exception of the lowest
// index that threw. Outside Arena::run it runs on the caller's thread. A thread that waits here
// helps with any other work of its job.
void parallel_for(size_t count, const std::function<void(size_t)>& task);

// Like parallel_for, but a waiting thread steals no task from outside this loop. For loops inside a
// fit, which holds memory and is being timed.
void parallel_for_isolated(size_t count, const std::function<void(size_t)>& task);

}  // namespace foldwise
