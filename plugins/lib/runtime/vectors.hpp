// Vectors for kernels. They start on a cache line, so that no vector load straddles two, and large
// ones ask for huge pages.
#pragma once

#include <foldwise/sdk/pages.hpp>
#include <new>
#include <vector>

namespace foldwise::runtime {

template <class T>
struct CacheAlignedAllocator {
  using value_type = T;
  static constexpr std::align_val_t kCacheLineAlignment{64};

  CacheAlignedAllocator() = default;
  template <class Other>
  explicit CacheAlignedAllocator(const CacheAlignedAllocator<Other>& /*other*/) {}

  T* allocate(size_t count) {
    void* const items = ::operator new(count * sizeof(T), kCacheLineAlignment);
    sdk::prefer_huge_pages(items, count * sizeof(T));
    return static_cast<T*>(items);
  }
  void deallocate(T* items, size_t /*count*/) { ::operator delete(items, kCacheLineAlignment); }
  bool operator==(const CacheAlignedAllocator&) const = default;
};

template <class T>
struct UninitializedAllocator : CacheAlignedAllocator<T> {
  using CacheAlignedAllocator<T>::CacheAlignedAllocator;

  void construct(T* item) { ::new (item) T; }
};

template <class T>
using Aligned = std::vector<T, CacheAlignedAllocator<T>>;

// Leaves new elements uninitialised, so that the threads that fill them touch their pages first.
template <class T>
using UninitializedVector = std::vector<T, UninitializedAllocator<T>>;

}  // namespace foldwise::runtime
