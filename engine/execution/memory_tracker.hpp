// Counts the bytes of the folds and prepared inputs that one pass over a schedule holds.
#pragma once

#include <atomic>
#include <optional>

#include "engine/plugin_host/host/execution_context.hpp"

namespace foldwise {

// Thread-safe.
class MemoryTracker {
 public:
  // When live bytes exceed `limit`, the pass is cancelled and retried with fewer concurrent folds.
  // A minimal pass has no `limit`, and an allocation that would exceed `capacity` fails.
  MemoryTracker(std::optional<size_t> limit, size_t capacity)
      : limit_(limit), capacity_(capacity) {}

  [[nodiscard]] size_t bytes() const { return bytes_; }
  [[nodiscard]] bool is_over_limit() const { return is_over_limit_; }
  void set_over_limit() { is_over_limit_ = true; }

  // One holder's bytes, counted while it lives.
  class Reservation {
   public:
    explicit Reservation(MemoryTracker& tracker) : tracker_(tracker) {}
    ~Reservation() { tracker_.bytes_ -= bytes_; }
    Reservation(const Reservation&) = delete;
    Reservation& operator=(const Reservation&) = delete;

    // Adds `bytes` before they are allocated. Throws FW_CANCELLED if the tracker is over its limit.
    void claim(size_t bytes) {
      check_capacity(bytes_ + bytes, tracker_.capacity_);
      bytes_ += bytes;
      const size_t total = tracker_.add(bytes);
      if (tracker_.is_over_limit_) throw Failure(FW_CANCELLED, "stopped");
      check_capacity(total, tracker_.capacity_);
    }

    // Sets the reservation to the final size.
    void resize(size_t bytes) {
      tracker_.bytes_ -= bytes_.exchange(bytes);
      tracker_.add(bytes);
    }

   private:
    MemoryTracker& tracker_;
    std::atomic<size_t> bytes_{0};
  };

 private:
  size_t add(size_t bytes) {
    const size_t total = bytes_ += bytes;
    if (limit_ && total > *limit_) is_over_limit_ = true;
    return total;
  }

  std::optional<size_t> limit_;
  size_t capacity_;
  std::atomic<size_t> bytes_{0};
  std::atomic<bool> is_over_limit_{false};
};

}  // namespace foldwise
