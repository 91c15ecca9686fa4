#include "engine/execution/cache.hpp"

namespace foldwise {

std::shared_ptr<const void> Cache::lookup(Digest key) {
  const std::lock_guard lock(mutex_);
  const auto found = index_.find(key);
  if (found == index_.end()) return nullptr;
  entries_.splice(entries_.begin(), entries_, found->second);
  return found->second->value;
}

void Cache::store(Digest key, std::shared_ptr<const void> value, size_t bytes) {
  constexpr size_t kEntryOverheadBytes = 1024;
  bytes += kEntryOverheadBytes;
  std::list<Entry> evicted;  // freed after the lock is released
  const std::lock_guard lock(mutex_);
  if (bytes > capacity_ || index_.contains(key)) return;
  while (used_bytes_ + bytes > capacity_) {
    used_bytes_ -= entries_.back().bytes;
    index_.erase(entries_.back().key);
    evicted.splice(evicted.begin(), entries_, std::prev(entries_.end()));
  }
  entries_.push_front({key, std::move(value), bytes});
  index_[key] = entries_.begin();
  used_bytes_ += bytes;
}

void Cache::clear() {
  const std::lock_guard lock(mutex_);
  index_.clear();
  entries_.clear();
  used_bytes_ = 0;
}

}  // namespace foldwise
