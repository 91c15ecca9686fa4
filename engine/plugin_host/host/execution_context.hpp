// The deadline and memory limit of a fit or prediction, and the work and warnings that it reports.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <functional>
#include <mutex>
#include <tuple>
#include <vector>

#include "engine/platform/message/error.hpp"

namespace foldwise {

// Seconds on a steady clock.
inline double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

constexpr double kNoDeadline = 1e300;

// A cancellation flag and a deadline, both of which any thread may set.
class CancellationToken {
 public:
  CancellationToken() = default;
  // Also expires `grace_seconds` after it first observes that `parent` is cancelled.
  CancellationToken(double deadline, const CancellationToken& parent, double grace_seconds)
      : deadline_(deadline), parent_(&parent), grace_seconds_(grace_seconds) {}

  void set_deadline(double deadline) { deadline_.store(deadline, std::memory_order_relaxed); }
  void cancel() { cancelled_.store(true, std::memory_order_relaxed); }

  [[nodiscard]] double deadline() const {
    const double own_deadline = deadline_.load(std::memory_order_relaxed);
    if (parent_ == nullptr || !parent_->cancelled()) return own_deadline;
    if (grace_deadline_ == kNoDeadline) grace_deadline_ = now() + grace_seconds_;
    return std::min(own_deadline, grace_deadline_.load());
  }
  // Infinite if there is no deadline.
  [[nodiscard]] double seconds_left() const {
    const double end = deadline();
    return end < kNoDeadline ? end - now() : HUGE_VAL;
  }
  [[nodiscard]] bool cancelled() const { return cancelled_.load(std::memory_order_relaxed); }
  [[nodiscard]] bool is_stop_requested() const { return cancelled() || seconds_left() <= 0; }
  // Throws FW_CANCELLED if it is cancelled or its deadline has passed.
  void check() const {
    if (is_stop_requested()) throw Failure(FW_CANCELLED, "stopped");
  }

 private:
  std::atomic<double> deadline_{kNoDeadline};
  std::atomic<bool> cancelled_{false};
  const CancellationToken* parent_ = nullptr;
  double grace_seconds_ = 0;
  mutable std::atomic<double> grace_deadline_{kNoDeadline};
};

// Runs `work`. Returns false if it threw FW_CANCELLED; other errors propagate.
inline bool run_unless_cancelled(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const Failure& failure) {
    if (failure.status() != FW_CANCELLED) throw;
    return false;
  }
}

inline void check_capacity(size_t bytes, size_t capacity) {
  if (bytes <= capacity) return;
  fail(FW_OUT_OF_MEMORY, "it needs at least {} MB of memory, and \"memory_mb\" allows {}",
       (bytes >> 20) + 1, capacity >> 20);
}

// Shared by every plugin call within one fit or prediction, on any thread.
class ExecutionContext {
 public:
  static constexpr size_t kDefaultMemoryAllowance = size_t{256} << 20;

  explicit ExecutionContext(const CancellationToken* cancellation = nullptr,
                            size_t allowance = kDefaultMemoryAllowance)
      : cancellation_(cancellation), allowance_(allowance) {}

  [[nodiscard]] size_t allowance() const { return allowance_; }
  // Sets a deadline for this context only, leaving the shared token unchanged.
  void set_deadline(double deadline) { own_cancellation_.set_deadline(deadline); }
  [[nodiscard]] bool should_stop() const {
    if (cancellation_ != nullptr && cancellation_->is_stop_requested()) interrupted_ = true;
    return interrupted_ || own_cancellation_.is_stop_requested() || is_out_of_memory();
  }
  // Whether the shared token stopped this work. Its deadline may have been extended since.
  [[nodiscard]] bool interrupted() const { return interrupted_; }

  // callback(bytes) runs before each large allocation, and throws to reject it. callback(0) runs in
  // each should_stop(), and throws to stop the work.
  void set_allocation_callback(std::function<void(size_t bytes)> callback) {
    allocation_callback_ = std::move(callback);
  }
  void check_allocation(size_t bytes) const {
    if (allocation_callback_) allocation_callback_(bytes);
  }
  // Rethrows the exception of callback(0), if that is what stopped the work.
  void rethrow_memory_error() const {
    const std::lock_guard lock(mutex_);
    if (memory_error_) std::rethrow_exception(memory_error_);
  }

  // Truncated to an integer, so that the total does not depend on the order of the calls.
  void add_work(double work) {
    work_ += static_cast<uint64_t>(work > 0 ? std::min(work, 1e17) : 0);
  }
  [[nodiscard]] double work() const { return static_cast<double>(work_.load()); }

  void warn(Warning warning) {
    const std::lock_guard lock(mutex_);
    const auto position = std::lower_bound(
        warnings_.begin(), warnings_.end(), warning, [](const Warning& a, const Warning& b) {
          return std::tie(a.code, a.message) < std::tie(b.code, b.message);
        });
    if (position == warnings_.end() || *position != warning)
      warnings_.insert(position, std::move(warning));
  }

  // Distinct, and in an order that does not depend on threads.
  [[nodiscard]] std::vector<Warning> warnings() const {
    const std::lock_guard lock(mutex_);
    return warnings_;
  }

 private:
  [[nodiscard]] bool is_out_of_memory() const noexcept {
    try {
      if (!has_memory_error_) check_allocation(0);
    } catch (...) {
      const std::lock_guard lock(mutex_);
      memory_error_ = std::current_exception();
      has_memory_error_ = true;
    }
    return has_memory_error_;
  }

  const CancellationToken* cancellation_;
  size_t allowance_;
  CancellationToken own_cancellation_;
  mutable std::atomic<bool> interrupted_{false};
  std::function<void(size_t)> allocation_callback_;
  mutable std::atomic<bool> has_memory_error_{false};
  mutable std::exception_ptr memory_error_;
  std::atomic<uint64_t> work_{0};
  mutable std::mutex mutex_;
  std::vector<Warning> warnings_;
};

}  // namespace foldwise
