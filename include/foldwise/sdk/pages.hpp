// Asks for huge pages: faulting in a small page takes longer than most ways of filling it.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>

namespace foldwise::sdk {

inline constexpr size_t kHugePage = size_t{2} << 20;

// A hint, for memory that has not been touched yet. It covers the whole huge pages in the range.
inline void prefer_huge_pages(void* data, size_t bytes) {
  const size_t lead = -reinterpret_cast<uintptr_t>(data) % kHugePage;
  if (bytes < lead + kHugePage) return;
  madvise(static_cast<char*>(data) + lead, (bytes - lead) / kHugePage * kHugePage, MADV_HUGEPAGE);
}

}  // namespace foldwise::sdk
