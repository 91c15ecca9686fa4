// Gives each job a oneTBB task arena of its own, so that a waiting thread steals only its job's
// tasks.
#pragma once

#include <cstddef>
#include <functional>

namespace foldwise {

// Runs `work`, which must not throw, on the calling thread. Up to thread_count - 1 more threads run
// the tasks that it spawns.
void execute_in_task_arena(size_t thread_count, const std::function<void()>& work);

}  // namespace foldwise
