// How jobs share an engine's threads and memory. A timeout here only turns a hang into a failure.
#include "engine/platform/parallel/threads.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <fstream>
#include <future>
#include <thread>

#include "engine/platform/parallel/memory_pool.hpp"

namespace foldwise {
namespace {

using namespace std::chrono_literals;

bool wait_until(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + 20s;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(1ms);
  }
  return true;
}

// Whether `count` tasks of one loop all run at the same time.
bool runs_concurrently(size_t count) {
  std::atomic<size_t> started_count{0};
  std::atomic<bool> all_met{true};
  parallel_for(count, [&](size_t) {
    ++started_count;
    if (!wait_until([&] { return started_count == count; })) all_met = false;
  });
  return all_met;
}

TEST(Threads, AJobEndsWhileAnotherOccupiesEveryThread) {
  Arena arena(4, true);
  std::atomic<size_t> blocked_count{0};
  std::atomic<bool> released{false};
  const std::jthread blocker([&] {
    arena.run([&] {
      parallel_for(100, [&](size_t) {
        ++blocked_count;
        EXPECT_TRUE(wait_until([&] { return released.load(); }));
      });
    });
  });
  EXPECT_TRUE(wait_until([&] { return blocked_count == 4; }));
  std::atomic<size_t> sum{0};
  arena.run(
      [&] { parallel_for(10, [&](size_t i) { parallel_for(10, [&](size_t) { sum += i; }); }); });
  EXPECT_EQ(sum, 450);
  EXPECT_EQ(blocked_count, 4);
  released = true;
}

TEST(Threads, ARunningJobYieldsHalfOfItsThreadsAndRegainsThem) {
  Arena arena(4, true);
  std::atomic<size_t> running_count{0};
  std::atomic<bool> done{false};
  const std::jthread first([&] {
    arena.run([&] {
      parallel_for(100'000, [&](size_t) {
        if (done) return;
        ++running_count;
        std::this_thread::sleep_for(2ms);
        --running_count;
      });
    });
  });
  EXPECT_TRUE(wait_until([&] { return running_count == 4; }));
  arena.run([&] { EXPECT_TRUE(runs_concurrently(2)); });
  EXPECT_TRUE(wait_until([&] { return running_count == 4; }));
  done = true;
}

TEST(Threads, AForkedChildHasAllItsThreads) {
  Arena inherited(3, true);
  inherited.run([] { EXPECT_TRUE(runs_concurrently(3)); });
  const auto run_in_child = [&] {
    bool concurrent = true;
    for (int i = 0; i < 20; ++i) {
      inherited.run([&] { concurrent &= runs_concurrently(3); });
      Arena(3, true).run([&] { concurrent &= runs_concurrently(3); });
    }
    _exit(concurrent ? 0 : 1);
  };
  EXPECT_EXIT(run_in_child(), ::testing::ExitedWithCode(0), "");
}

TEST(Threads, ArenasThatComeAndGoReuseOneTaskArena) {
  const auto measure_growth = [](int cycle_count) {
    const auto read_resident_pages = [] {
      ptrdiff_t total = 0;
      ptrdiff_t resident = 0;
      std::ifstream("/proc/self/statm") >> total >> resident;
      return resident;
    };
    const ptrdiff_t before = read_resident_pages();
    for (int i = 0; i < cycle_count; ++i) Arena(2).run([] { parallel_for(2, [](size_t) {}); });
    return (read_resident_pages() - before) * sysconf(_SC_PAGESIZE);
  };
#if __has_feature(address_sanitizer)
  GTEST_SKIP() << "the sanitizer's quarantine would count";
#endif
  measure_growth(200);
  EXPECT_LT(measure_growth(2000), 2000 * 1000);
}

TEST(MemoryPool, AWaitForMemoryEndsWhenItsWorkIsStopped) {
  MemoryPool pool(100);
  const MemoryPool::Lease held(pool, 80, [] {});
  EXPECT_THROW(MemoryPool::Lease(pool, 80, [] { throw std::runtime_error("stopped"); }),
               std::runtime_error);
  const MemoryPool::Lease rest(pool, 20, [] { throw std::runtime_error("waited"); });
}

}  // namespace
}  // namespace foldwise
