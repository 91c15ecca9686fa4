// Large buffers on huge pages: filling fresh memory 4 KiB at a time costs more than parsing it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <foldwise/sdk/pages.hpp>
#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

namespace foldwise {

// `Items` is a vector or a string.
template <class Items>
void reserve_large(Items& items, size_t count) {
  items.reserve(count);
  sdk::prefer_huge_pages(items.data(), count * sizeof(typename Items::value_type));
}

// A vector of `count` elements, which are copies of `value` if one is passed.
template <class T, class... Value>
std::vector<T> make_large_vector(size_t count, Value... value) {
  std::vector<T> items;
  reserve_large(items, count);
  items.resize(count, value...);
  return items;
}

template <class T>
std::vector<T> copy_to_large_vector(std::span<const T> items) {
  std::vector<T> copy;
  reserve_large(copy, items.size());
  copy.assign(items.begin(), items.end());
  return copy;
}

// The elements are uninitialized.
template <class T>
std::unique_ptr<T[]> make_large_array(size_t count) {
  auto items = std::make_unique_for_overwrite<T[]>(count);
  sdk::prefer_huge_pages(items.get(), count * sizeof(T));
  return items;
}

// A bump allocator that packs many small arrays onto huge pages. Thread-safe.
class PagePool {
 public:
  // The copy lasts as long as the pool.
  template <class T>
  std::span<T> store_copy(const std::vector<T>& items) {
    static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= sizeof(uint64_t));
    auto* copy =
        reinterpret_cast<T*>(allocate_words((items.size() * sizeof(T) + 7) / sizeof(uint64_t)));
    std::uninitialized_copy(items.begin(), items.end(), copy);
    return {copy, items.size()};
  }

 private:
  uint64_t* allocate_words(size_t words) {
    constexpr size_t kMaxBlockWords = size_t{1} << 22;
    const std::lock_guard lock(mutex_);
    if (words > free_words_.size()) {
      const size_t size = std::max(words, std::min(8 * allocated_words_, kMaxBlockWords));
      free_words_ = {blocks_.emplace_back(make_large_array<uint64_t>(size)).get(), size};
    }
    allocated_words_ += words;
    return std::exchange(free_words_, free_words_.subspan(words)).data();
  }

  std::mutex mutex_;
  std::vector<std::unique_ptr<uint64_t[]>> blocks_;
  std::span<uint64_t> free_words_;
  size_t allocated_words_ = 0;
};

}  // namespace foldwise
