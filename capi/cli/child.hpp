// Runs code that may crash or hang in a process of its own.
#pragma once

#include <functional>

#include "arguments.hpp"

namespace foldwise::cli {

// Returns the result of `work`. Throws a CommandError with the cause if it throws, ends its process
// or takes more than `seconds`. The caller must have no other threads, and so no engine.
Json run_in_child_process(double seconds, const std::function<Json()>& work);

}  // namespace foldwise::cli
