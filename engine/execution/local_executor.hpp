// Runs work units on this process's threads.
#pragma once

#include <functional>

#include "engine/execution/cache.hpp"
#include "engine/execution/fold_data.hpp"
#include "engine/execution/resources.hpp"
#include "engine/execution/schedule.hpp"
#include "engine/platform/parallel/resident_memory.hpp"

namespace foldwise {

class LocalExecutor {
 public:
  using ResultCallback = std::function<void(const Unit& unit, UnitResult result)>;

  LocalExecutor(const Problem& problem, const Resources& resources);

  // Calls `on_result`, from any thread, for each unit that ends before `stop` is requested. `reuse`
  // means that later calls may need the same folds. Call it inside Arena::run.
  void run(std::span<const Unit* const> units, const CancellationToken& stop, bool reuse,
           const ResultCallback& on_result);

  // Runs `job` in the arena. Meanwhile check_memory also measures the process's resident memory.
  void run_monitored(const std::function<void()>& job);
  // Throws FW_OUT_OF_MEMORY if `bytes` more do not fit in "memory_mb".
  void check_memory(size_t bytes) const;
  // Requires run_monitored to be running.
  [[nodiscard]] const ResidentMemoryMonitor& monitor() const { return *monitor_; }

  // Frees the data cached for later calls.
  void clear_cache() { cache_.clear(); }

  // The memory limit minus the size of the program and the dataset.
  [[nodiscard]] size_t available_bytes() const { return available_bytes_; }
  // Sets how much of available_bytes() the caller holds, or will before the next run ends.
  void set_reserved_bytes(size_t bytes) {
    free_bytes_ = available_bytes_ - std::min(bytes, available_bytes_ / 4 * 3);
  }
  // The memory allowance of a fit that runs with no other.
  [[nodiscard]] size_t exclusive_allowance() const { return free_bytes_ / 2; }

 private:
  class Pass;

  // Runs `units` with at most `max_folds` folds materialized concurrently. If the memory limit
  // cancels a pass, returns the concurrent fold count of that pass.
  std::optional<size_t> run_passes(std::span<const Unit* const> units,
                                   const CancellationToken& stop, bool reuse,
                                   const ResultCallback& on_result, size_t max_folds);

  const Problem& problem_;
  std::shared_ptr<Arena> arena_;
  size_t threads_;
  std::shared_ptr<MemoryPool> memory_;
  const ResidentMemoryMonitor* monitor_ = nullptr;
  size_t resident_bytes_;  // of the program and the problem
  // Set once resident memory has reached the limit with one fold: fits then run one at a time.
  std::atomic<bool> needs_serial_fits_{false};
  size_t available_bytes_;
  size_t free_bytes_;
  Cache cache_;
};

}  // namespace foldwise
