// Takes any bytes as a spec and, if it is accepted, runs its search for a moment.
#include <string>

#include "harness.hpp"

using namespace foldwise::fuzz;

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t length) {
  const auto search = obtain(fw_search_release, fw_search_create, engine(), table(),
                             std::string(bytes, length).c_str(), nullptr);
  if (!search) return 0;
  // Cancelled at the first report, so that a timeout means a missing stop check.
  const fw_callbacks callbacks{sizeof(fw_callbacks), nullptr, [](void*, const char*) { return 1; }};
  succeeds(fw_search_run, search.get(), &callbacks);
  return 0;
}
