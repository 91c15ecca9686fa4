// Limits the total memory that an engine's concurrent tasks reserve.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <optional>

namespace foldwise {

class MemoryPool {
 public:
  // `is_user_limit` says that `bytes` is a "memory_mb" that the user gave, not the default.
  explicit MemoryPool(size_t bytes, bool is_user_limit = true)
      : capacity_(bytes), is_user_limit_(is_user_limit) {}

  [[nodiscard]] std::optional<size_t> user_limit() const {
    return is_user_limit_ ? std::optional(capacity_) : std::nullopt;
  }
  [[nodiscard]] size_t capacity() const { return capacity_; }

  // Reserves `bytes`, blocking until they fit or no other lease exists. The holder must run only
  // isolated loops: then it never steals a task that blocks here, so it cannot deadlock.
  class Lease {
   public:
    // Calls `check_stop` while it waits, which throws to end the wait.
    Lease(MemoryPool& pool, size_t bytes, const std::function<void()>& check_stop);
    ~Lease();
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;

   private:
    MemoryPool& pool_;
    size_t bytes_;
  };

 private:
  size_t capacity_;
  bool is_user_limit_;
  size_t leased_ = 0;
  std::mutex mutex_;
  std::condition_variable lease_released_;
};

}  // namespace foldwise
