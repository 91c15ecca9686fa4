// Measures the process's resident memory against a limit. It covers what no plugin declares, such
// as a fit's temporary arrays and the allocator's free lists.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <mutex>
#include <optional>

namespace foldwise {

// Every running search or fit holds one, with or without a limit. Thread-safe.
//
// Resident memory belongs to the process, so once two monitors have existed at the same time it can
// be attributed to neither, and both stop reporting.
class ResidentMemoryMonitor {
 public:
  // `own_bytes` of the memory that is resident now count against `limit`. The rest is the host
  // program's, and does not.
  ResidentMemoryMonitor(std::optional<size_t> limit, size_t own_bytes);
  ~ResidentMemoryMonitor();
  ResidentMemoryMonitor(const ResidentMemoryMonitor&) = delete;
  ResidentMemoryMonitor& operator=(const ResidentMemoryMonitor&) = delete;

  // If allocating `extra_bytes` more would not fit, returns a limit under which it would. Calls
  // with a small `extra_bytes` read the process's size at most once a millisecond.
  [[nodiscard]] std::optional<size_t> find_required_limit(size_t extra_bytes) const;

  // Runs `fit`, then returns the memory that saving its model would take: two copies of what stays
  // resident after it. Returns 0 if the monitor does not report.
  [[nodiscard]] size_t fit_and_measure_save_bytes(const std::function<void()>& fit) const;

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] bool is_reporting() const;
  [[nodiscard]] size_t measure_required_limit(size_t extra_bytes) const;

  std::optional<size_t> limit_;
  size_t host_bytes_ = 0;
  size_t serial_number_;
  mutable std::atomic<Clock::time_point> next_sample_time_{};
  mutable std::mutex trim_mutex_;
};

}  // namespace foldwise
