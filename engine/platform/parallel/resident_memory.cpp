#include "engine/platform/parallel/resident_memory.hpp"

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace foldwise {
namespace {

// Fits allocate between two samples, so 1/kHeadroomDivisor of the memory in use is kept free.
constexpr size_t kHeadroomDivisor = 12;
constexpr size_t kMinHeadroomBytes = size_t{4} << 20;  // a page fault can add a huge page
// Below this, the program's code and stacks would leave almost nothing to the fits.
constexpr size_t kMinResidentLimit = size_t{64} << 20;
constexpr size_t kSmallAllocationBytes = size_t{1} << 20;

std::atomic<size_t> live_monitor_count{0};
std::atomic<size_t> created_monitor_count{0};

size_t read_resident_bytes() {
  std::ifstream in("/proc/self/statm");
  in.imbue(std::locale::classic());
  size_t total_pages = 0;
  size_t resident_pages = 0;
  in >> total_pages >> resident_pages;
  return resident_pages * static_cast<size_t>(sysconf(_SC_PAGESIZE));
}

}  // namespace

ResidentMemoryMonitor::ResidentMemoryMonitor(std::optional<size_t> limit, size_t own_bytes)
    : limit_(limit), serial_number_(++created_monitor_count) {
  if (++live_monitor_count > 1) limit_.reset();
  if (!limit_) return;
  limit_ = std::max(*limit_, kMinResidentLimit);
  host_bytes_ = std::max(read_resident_bytes(), own_bytes) - own_bytes;
}

ResidentMemoryMonitor::~ResidentMemoryMonitor() {
  --live_monitor_count;
}

bool ResidentMemoryMonitor::is_reporting() const {
  return limit_ && created_monitor_count == serial_number_;
}

size_t ResidentMemoryMonitor::fit_and_measure_save_bytes(const std::function<void()>& fit) const {
  const auto measure_live_bytes = [&]() -> size_t {
    if (!is_reporting()) return 0;
    malloc_trim(0);
    return read_resident_bytes();
  };
  const size_t bytes_before = measure_live_bytes();
  fit();
  return 2 * (std::max(measure_live_bytes(), bytes_before) - bytes_before);
}

size_t ResidentMemoryMonitor::measure_required_limit(size_t extra_bytes) const {
  const size_t bytes = std::max(read_resident_bytes(), host_bytes_) - host_bytes_ + extra_bytes;
  return bytes + bytes / kHeadroomDivisor + kMinHeadroomBytes;
}

std::optional<size_t> ResidentMemoryMonitor::find_required_limit(size_t extra_bytes) const {
  if (!is_reporting()) return std::nullopt;
  const Clock::time_point time = Clock::now();
  if (extra_bytes < kSmallAllocationBytes && time < next_sample_time_.load()) return std::nullopt;
  if (measure_required_limit(extra_bytes) > *limit_) {
    // Other threads now sample too, and so wait here and allocate nothing.
    next_sample_time_ = time;
    const std::lock_guard lock(trim_mutex_);
    malloc_trim(0);
    if (const size_t required = measure_required_limit(extra_bytes); required > *limit_)
      return required;
  }
  next_sample_time_ = time + std::chrono::milliseconds(1);
  return std::nullopt;
}

}  // namespace foldwise
