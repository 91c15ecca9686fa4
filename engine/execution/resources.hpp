// The threads and memory that work runs on.
#pragma once

#include <memory>
#include <optional>

#include "engine/platform/parallel/memory_pool.hpp"
#include "engine/platform/parallel/threads.hpp"

namespace foldwise {

struct Resources {
  std::shared_ptr<Arena> arena;
  std::shared_ptr<MemoryPool> memory;
  std::optional<size_t> cache_bytes;  // by default, a part of the memory
};

}  // namespace foldwise
