// The cores and memory that this process may use, with its cgroup's limits applied.
#pragma once

#include <cstddef>
#include <filesystem>

namespace foldwise {

// `root` is the directory that contains proc/ and sys/.
size_t count_available_cores(const std::filesystem::path& root = "/");
size_t get_available_memory(const std::filesystem::path& root = "/");

}  // namespace foldwise
