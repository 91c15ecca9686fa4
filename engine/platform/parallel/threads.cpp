#include "engine/platform/parallel/threads.hpp"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <mutex>
#include <optional>
#include <utility>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#include "engine/platform/parallel/machine.hpp"
#include "engine/platform/parallel/task_arenas.hpp"

namespace foldwise {

// What the jobs of one engine share.
struct Arena::Shared {
  size_t thread_count = 1;
  std::atomic<size_t> job_count{0};
  std::optional<tbb::global_control> raised_limit;
};

namespace {

// One call of Arena::run.
class RunningJob {
 public:
  RunningJob(Arena::Shared& shared, size_t max_threads)
      : shared_(shared), max_threads_(max_threads) {
    ++shared_.job_count;
  }
  ~RunningJob() { --shared_.job_count; }
  RunningJob(const RunningJob&) = delete;
  RunningJob& operator=(const RunningJob&) = delete;

  [[nodiscard]] size_t max_threads() const { return max_threads_; }
  // Its equal part of the engine's threads, rounded up.
  [[nodiscard]] size_t get_thread_quota() const {
    const size_t job_count = shared_.job_count.load(std::memory_order_relaxed);
    if (job_count == 1) return max_threads_;
    return std::min(max_threads_, (shared_.thread_count + job_count - 1) / job_count);
  }

  void add_thread() { ++thread_count_; }
  void remove_thread() { --thread_count_; }
  [[nodiscard]] bool is_over_quota() const {
    return thread_count_.load(std::memory_order_relaxed) > get_thread_quota();
  }

 private:
  Arena::Shared& shared_;
  size_t max_threads_;
  std::atomic<size_t> thread_count_{0};
};

// The job that this thread works for. Without one, loops are serial, which keeps a small prediction
// on its caller's thread, and keeps loops out of the host program's own TBB arena.
thread_local RunningJob* current_job = nullptr;

// Makes the calling thread work for a job, in the engine's floating-point mode.
class JobScope {
 public:
  explicit JobScope(RunningJob& job) : job_(job), outer_job_(std::exchange(current_job, &job)) {
    if (is_outermost()) job_.add_thread();
  }
  ~JobScope() {
    if (is_outermost()) job_.remove_thread();
    current_job = outer_job_;
  }
  JobScope(const JobScope&) = delete;
  JobScope& operator=(const JobScope&) = delete;

  // Whether the thread leaves the job when this scope ends.
  [[nodiscard]] bool is_outermost() const { return outer_job_ != &job_; }

 private:
  FloatMode mode_;
  RunningJob& job_;
  RunningJob* outer_job_;
};

// Runners take indices from one counter. Unlike a split range this starts tasks in order, and
// leaves few tasks to steal, so a traversal of a tree stays depth first.
//
// Between two tasks, a worker leaves a job that is over its quota, and oneTBB then moves it to
// another job. The runners that remain replace it when the quota rises again.
class ParallelLoop {
 public:
  ParallelLoop(RunningJob& job, size_t count, const std::function<void(size_t)>& task)
      : job_(job), count_(count), task_(task), failed_index_(count) {}

  void run() {
    run_tasks();
    group_.wait();
    if (error_) std::rethrow_exception(error_);
  }

 private:
  void run_tasks() {
    const JobScope scope(job_);
    while (!scope.is_outermost() || !job_.is_over_quota()) {
      const size_t index = next_index_++;
      if (index >= count_) return;
      add_runners(std::min(count_ - index, job_.get_thread_quota()));
      try {
        task_(index);
      } catch (...) {
        record_error(index);
      }
    }
    --runner_count_;
  }

  void add_runners(size_t target_count) {
    for (size_t count = runner_count_.load(std::memory_order_relaxed); count < target_count;) {
      if (runner_count_.compare_exchange_weak(count, count + 1))
        group_.run([this] { run_tasks(); });
    }
  }

  void record_error(size_t index) {
    next_index_ = count_;
    const std::lock_guard lock(mutex_);
    if (index >= failed_index_) return;
    failed_index_ = index;
    error_ = std::current_exception();
  }

  RunningJob& job_;
  size_t count_;
  const std::function<void(size_t)>& task_;
  std::atomic<size_t> next_index_{0};
  std::atomic<size_t> runner_count_{1};
  std::mutex mutex_;
  size_t failed_index_;
  std::exception_ptr error_;
  tbb::task_group group_;
};

bool runs_serially(size_t count) {
  return count <= 1 || current_job == nullptr || current_job->max_threads() == 1;
}

}  // namespace

#ifdef __SSE2__
FloatMode::FloatMode() : saved_(_mm_getcsr()) {
  constexpr unsigned kMaskAllFlushToZero = 0x9fc0;
  constexpr unsigned kStickyFlags = 0x3f;
  if ((saved_ & ~kStickyFlags) != kMaskAllFlushToZero) _mm_setcsr(kMaskAllFlushToZero);
}

FloatMode::~FloatMode() {
  _mm_setcsr(saved_);
}
#else
FloatMode::FloatMode() : saved_(std::fegetround()) {
  std::fesetround(FE_TONEAREST);
}

FloatMode::~FloatMode() {
  std::fesetround(static_cast<int>(saved_));
}
#endif

Arena::Arena(size_t threads, bool oversubscribe) : shared_(std::make_shared<Shared>()) {
  const size_t cores = count_available_cores();
  threads_ = threads == 0 ? cores : oversubscribe ? threads : std::min(threads, cores);
  shared_->thread_count = threads_;
  if (threads_ > cores)
    shared_->raised_limit.emplace(tbb::global_control::max_allowed_parallelism, threads_);
}

Arena::Arena(const Arena& parent, size_t max_threads)
    : threads_(std::min(parent.threads_, max_threads)), shared_(parent.shared_) {}

void Arena::run(const std::function<void()>& job) {
  RunningJob running(*shared_, threads_);
  // oneTBB uses the system's libstdc++ and this library its own, so no exception passes through it.
  std::exception_ptr error;
  execute_in_task_arena(threads_, [&] {
    const JobScope scope(running);
    try {
      job();
    } catch (...) {
      error = std::current_exception();
    }
  });
  if (error) std::rethrow_exception(error);
}

void parallel_for(size_t count, const std::function<void(size_t)>& task) {
  if (!runs_serially(count)) return ParallelLoop(*current_job, count, task).run();
  for (size_t i = 0; i < count; ++i) task(i);
}

void parallel_for_isolated(size_t count, const std::function<void(size_t)>& task) {
  if (runs_serially(count)) return parallel_for(count, task);
  tbb::this_task_arena::isolate([&] { parallel_for(count, task); });
}

}  // namespace foldwise
