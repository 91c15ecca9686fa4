// cgroup limits, read from a mock of /proc and /sys.
#include "engine/platform/parallel/machine.hpp"

#include "tests/support/client.hpp"

namespace foldwise::testing {
namespace {

void write_files(const Scratch& root, const std::map<std::string, std::string>& files) {
  for (const auto& [name, content] : files) {
    std::filesystem::create_directories(std::filesystem::path(root.path(name)).parent_path());
    std::ignore = root.write(name, content);
  }
}

TEST(Machine, TheTightestLimitOfNestedVersion1CgroupsApplies) {
  const Scratch root;
  write_files(root, {{"proc/self/cgroup",
                      "5:cpuset:/other\n4:memory:/slurm/job_7/step_0\n"
                      "3:cpuacct,cpu:/slurm/job_7\n"},
                     {"sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"},
                     {"sys/fs/cgroup/memory/slurm/job_7/memory.limit_in_bytes", "3000000\n"},
                     {"sys/fs/cgroup/memory/slurm/job_7/step_0/memory.limit_in_bytes", "5000000\n"},
                     {"sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1000\n"},
                     {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
                     {"sys/fs/cgroup/cpu/slurm/job_7/cpu.cfs_quota_us", "50000\n"},
                     {"sys/fs/cgroup/cpu/slurm/job_7/cpu.cfs_period_us", "100000\n"}});
  EXPECT_EQ(get_available_memory(root.path()), 3'000'000);
  EXPECT_EQ(count_available_cores(root.path()), 1);
}

TEST(Machine, TheTightestLimitOfNestedVersion2CgroupsApplies) {
  const Scratch root;
  write_files(root, {{"proc/self/cgroup", "0::/pod/container\n"},
                     {"sys/fs/cgroup/pod/memory.max", "2000000\n"},
                     {"sys/fs/cgroup/pod/container/memory.max", "max\n"},
                     {"sys/fs/cgroup/pod/cpu.max", "max 100000\n"},
                     {"sys/fs/cgroup/pod/container/cpu.max", "100000 100000\n"}});
  EXPECT_EQ(get_available_memory(root.path()), 2'000'000);
  EXPECT_EQ(count_available_cores(root.path()), 1);
}

// A container mounts its own cgroup as the root, while /proc still gives the host's path.
TEST(Machine, TheLimitOfTheMountsRootApplies) {
  const Scratch root;
  write_files(root, {{"proc/self/cgroup", "4:memory:/docker/abc\n"},
                     {"sys/fs/cgroup/memory/memory.limit_in_bytes", "4000000\n"}});
  EXPECT_EQ(get_available_memory(root.path()), 4'000'000);
}

}  // namespace
}  // namespace foldwise::testing
