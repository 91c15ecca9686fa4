// A parallel loop whose tasks reuse a few workspaces.
#pragma once

#include <atomic>
#include <foldwise/sdk/context.hpp>

namespace foldwise::runtime {

// Runs task(workspace, index) for each index below `count`, with workspace < workspace_count. A
// workspace serves one task at a time. Tasks are claimed dynamically, so only as many workspaces
// are used as there are idle threads. Which workspace a task gets depends on timing and must not
// affect the result.
template <class Task>
void parallel_for_with_workspace(const sdk::Context& context, size_t workspace_count, size_t count,
                                 const Task& task) {
  std::atomic<size_t> next{0};
  context.parallel_for(std::clamp<size_t>(count, 1, std::max<size_t>(workspace_count, 1)),
                       [&](size_t workspace) {
                         for (size_t index = next++; index < count; index = next++)
                           task(workspace, index);
                       });
}

}  // namespace foldwise::runtime
