// Sorts many strings.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace foldwise {

// The indices of the non-empty `names`, in lexicographic byte order.
std::vector<uint32_t> argsort_strings(std::span<const std::string> names);

}  // namespace foldwise
