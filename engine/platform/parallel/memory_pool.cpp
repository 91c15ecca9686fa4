#include "engine/platform/parallel/memory_pool.hpp"

#include <algorithm>

namespace foldwise {

MemoryPool::Lease::Lease(MemoryPool& pool, size_t bytes, const std::function<void()>& check_stop)
    : pool_(pool), bytes_(std::min(bytes, pool.capacity_)) {
  std::unique_lock lock(pool_.mutex_);
  const auto fits = [&] { return pool_.leased_ + bytes_ <= pool_.capacity_; };
  while (!pool_.lease_released_.wait_for(lock, std::chrono::milliseconds(10), fits)) check_stop();
  pool_.leased_ += bytes_;
}

MemoryPool::Lease::~Lease() {
  const std::lock_guard lock(pool_.mutex_);
  pool_.leased_ -= bytes_;
  pool_.lease_released_.notify_all();
}

}  // namespace foldwise
