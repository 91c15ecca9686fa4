#include "engine/platform/parallel/machine.hpp"

#include <tbb/info.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>
#include <vector>

namespace foldwise {
namespace {

namespace fs = std::filesystem;
constexpr double kNoLimit = std::numeric_limits<double>::infinity();

// The directories of the process's cgroup and of its ancestors, whose limits all apply: those of
// cgroup v2, and those of `controller` in cgroup v1.
std::vector<fs::path> list_cgroup_directories(const fs::path& root, std::string_view controller) {
  const fs::path mount = root / "sys/fs/cgroup";
  std::vector<fs::path> directories;
  std::ifstream list(root / "proc/self/cgroup");
  // Each line is ID:CONTROLLERS:PATH, where CONTROLLERS is empty for v2.
  for (std::string id, names, path;
       std::getline(list, id, ':') && std::getline(list, names, ':') && std::getline(list, path);) {
    if (!names.empty() && !(',' + names + ',').contains(',' + std::string(controller) + ','))
      continue;
    directories.push_back(names.empty() ? mount : mount / controller);
    for (const fs::path& part : fs::path(path).relative_path())
      directories.push_back(directories.back() / part);
  }
  return directories;
}

// The number at `position` in a cgroup file; no limit if it is absent, "max" or negative.
double read_cgroup_limit(const fs::path& file, int position = 0) {
  std::ifstream in(file);
  in.imbue(std::locale::classic());
  double value = 0;
  for (int i = 0; i <= position; ++i) in >> value;
  return in && value > 0 ? value : kNoLimit;
}

double compute_core_limit(double quota, double period) {
  return period == kNoLimit ? kNoLimit : std::ceil(quota / period);
}

}  // namespace

size_t count_available_cores(const fs::path& root) {
  // oneTBB 2021.8 follows the affinity mask but not the CPU quota.
  double cores = tbb::info::default_concurrency();
  for (const fs::path& directory : list_cgroup_directories(root, "cpu")) {
    const fs::path file = directory / "cpu.max";
    cores =
        std::min({cores, compute_core_limit(read_cgroup_limit(file), read_cgroup_limit(file, 1)),
                  compute_core_limit(read_cgroup_limit(directory / "cpu.cfs_quota_us"),
                                     read_cgroup_limit(directory / "cpu.cfs_period_us"))});
  }
  return static_cast<size_t>(cores);
}

size_t get_available_memory(const fs::path& root) {
  auto bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  for (const fs::path& directory : list_cgroup_directories(root, "memory")) {
    bytes = std::min({bytes, read_cgroup_limit(directory / "memory.max"),
                      read_cgroup_limit(directory / "memory.limit_in_bytes")});
  }
  return static_cast<size_t>(bytes);
}

}  // namespace foldwise
