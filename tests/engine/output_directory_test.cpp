// The output directory's lock, and the rule by which a rerun replaces the previous run.
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/output/run_summary.hpp"
#include "engine/platform/file/directory_lock.hpp"
#include "tests/engine/stub_plugins.hpp"

namespace foldwise::testing {
namespace {

TEST(DirectoryLock, IsReleasedWhenItsOwnerExitsThoughAForkedChildLives) {
  const Scratch scratch;
  const std::string directory = scratch.path("run");
  std::array<int, 2> sockets{};
  ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets.data()), 0);
  char byte = 0;
  const pid_t owner = fork();
  if (owner == 0) {
    close(sockets[0]);
    const DirectoryLock lock(directory);
    if (fork() != 0) _exit(0);
    // The child reports that it has started, and lives until the test closes its socket.
    _exit(write(sockets[1], &byte, 1) == 1 && read(sockets[1], &byte, 1) == 0 ? 0 : 1);
  }
  close(sockets[1]);
  ASSERT_EQ(read(sockets[0], &byte, 1), 1);
  ASSERT_EQ(waitpid(owner, nullptr, 0), owner);
  EXPECT_NO_THROW(DirectoryLock{directory});
  close(sockets[0]);
}

TEST(DirectoryLock, StaysWithItsOwnerWhenAForkedChildDestroysItsCopy) {
  const Scratch scratch;
  std::optional<DirectoryLock> lock(scratch.path());
  const pid_t child = fork();
  if (child == 0) {
    lock.reset();
    _exit(0);
  }
  ASSERT_EQ(waitpid(child, nullptr, 0), child);
  EXPECT_THROW(DirectoryLock{scratch.path()}, sdk::Failure);
  lock.reset();
  EXPECT_NO_THROW(DirectoryLock{scratch.path()});
}

TEST(DirectoryLock, IsReleasedByASearchWithoutASuccessfulTrial) {
  const Scratch scratch;
  const Json spec = spec_for("KNeighborsRegressor", R"({"space": {"n_neighbors": [5000]}})");
  const auto search = stub_engine().create(counting(20), spec, {{"folder", scratch.path()}});
  EXPECT_EQ(fw_search_run(search.get(), nullptr, nullptr), FW_FIT_FAILED);
  EXPECT_NO_THROW(DirectoryLock{scratch.path()});
}

TEST(Rerun, ReplacesThePreviousRunOnlyIfItIsNoRegression) {
  struct Case {
    const char* name;
    RunSummary previous;
    RunSummary next;
    std::optional<double> time_limit;
    bool replaces;
  };
  const RunSummary finished{"finished", 10, 0.8, 20};
  const RunSummary timed_out{"seconds", 10, 0.8, 20};
  const RunSummary cancelled{"cancelled", 10, 0.8, 20};
  const RunSummary partial{"finished", 10, 0.8, 20, 100};
  const std::vector<Case> cases{
      {"same command", finished, {"finished", 1, 0.8, 20}, {}, true},
      {"more trials, lower score", finished, {"finished", 9, 0.7, 40}, {}, true},
      {"fewer trials, higher score", finished, {"finished", 1, 0.9, 10}, {}, false},
      {"same trials, some now failed", finished, {"finished", 1, 0.7, 20}, {}, false},
      {"more time, lower score", timed_out, {"seconds", 60, 0.7, 40}, 60, true},
      {"more time, fewer and better trials", timed_out, {"seconds", 60, 0.9, 10}, 60, true},
      {"less time, more and worse trials", timed_out, {"seconds", 2, 0.7, 40}, 2, false},
      {"less time, more and better trials", timed_out, {"seconds", 2, 0.9, 40}, 2, true},
      {"cancelled with nothing new", finished, {"cancelled", 1, 0.8, 20}, {}, false},
      {"cancelled with more trials", finished, {"cancelled", 1, 0.8, 30}, {}, true},
      {"cancelled with a lower score", finished, {"cancelled", 1, 0.7, 30}, {}, false},
      {"resumed to its end", cancelled, {"finished", 5, 0.7, 20}, {}, true},
      {"partial model", finished, {"finished", 9, 0.9, 40, 100}, {}, false},
      {"smaller partial model", partial, {"finished", 1, 0.8, 20, 50}, 1, false},
      {"whole model after a partial one", partial, {"seconds", 1, 0.8, 20}, 1, true},
  };
  for (const Case& one : cases)
    EXPECT_EQ(!find_regression(one.previous, one.next, one.time_limit), one.replaces) << one.name;
}

}  // namespace
}  // namespace foldwise::testing
