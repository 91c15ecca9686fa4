// Storage for matrices that are filled row by row on demand.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <foldwise/sdk/pages.hpp>
#include <memory>
#include <new>
#include <vector>

namespace foldwise::svm {

// Uninitialised floats. Only the pages that are written take memory.
class PageBuffer {
 public:
  PageBuffer() = default;
  explicit PageBuffer(size_t count) : count_(count) {
    using sdk::kHugePage;
    const size_t alignment = count * sizeof(float) >= 2 * kHugePage ? kHugePage : 64;
    const size_t bytes = (count * sizeof(float) + alignment - 1) / alignment * alignment;
    data_.reset(static_cast<float*>(std::aligned_alloc(alignment, bytes)));
    if (!data_ && bytes > 0) throw std::bad_alloc();
    sdk::prefer_huge_pages(data_.get(), bytes);
  }

  [[nodiscard]] float* data() const { return data_.get(); }
  [[nodiscard]] size_t size() const { return count_; }

 private:
  struct Free {
    void operator()(float* data) const { std::free(data); }
  };
  std::unique_ptr<float, Free> data_;
  size_t count_ = 0;
};

// Allocates rows from chunks that double in size, so a small problem never touches a huge page.
class RowArena {
 public:
  float* allocate(size_t count) {
    constexpr size_t kFirstChunk = size_t{1} << 14;
    for (; chunk_ < chunks_.size(); ++chunk_, used_ = 0) {
      if (used_ + count > chunks_[chunk_].size()) continue;
      used_ += count;
      return chunks_[chunk_].data() + used_ - count;
    }
    const size_t doubled = kFirstChunk << std::min<size_t>(chunks_.size(), 8);
    chunks_.emplace_back(
        std::max(chunks_.empty() ? std::min(doubled, count * count) : doubled, count));
    used_ = count;
    return chunks_.back().data();
  }

  // Releases all rows, and retains the chunks.
  void reset() { chunk_ = used_ = 0; }

 private:
  std::vector<PageBuffer> chunks_;
  size_t chunk_ = 0;
  size_t used_ = 0;
};

}  // namespace foldwise::svm
