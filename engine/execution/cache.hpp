// Keeps transformed folds and prepared inputs from one batch to the next.
#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "engine/platform/json/digest.hpp"

namespace foldwise {

// Holds only what can be recomputed to the same bits. Thread-safe; nobody waits on an entry.
class Cache {
 public:
  explicit Cache(size_t capacity) : capacity_(capacity) {}

  // A key always has the same type.
  template <class T>
  std::shared_ptr<const T> find(Digest key) {
    return std::static_pointer_cast<const T>(lookup(key));
  }

  // Evicts the least recently used entries until `bytes` fit.
  void store(Digest key, std::shared_ptr<const void> value, size_t bytes);
  void clear();

 private:
  struct Entry {
    Digest key;
    std::shared_ptr<const void> value;
    size_t bytes = 0;
  };

  std::shared_ptr<const void> lookup(Digest key);

  size_t capacity_;
  size_t used_bytes_ = 0;
  std::mutex mutex_;
  std::list<Entry> entries_;  // most recently used first
  std::unordered_map<Digest, std::list<Entry>::iterator, DigestHash> index_;
};

}  // namespace foldwise
