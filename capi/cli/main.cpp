// The foldwise command.
#include <malloc.h>

#include <csignal>
#include <foldwise/sdk/pages.hpp>
#include <map>

#include "commands.hpp"
#include "terminal.hpp"

using namespace foldwise::cli;

int main(int argc, char** argv) try {
  // Every fold allocates blocks of the same few sizes. If malloc retains them, they fault in only
  // once.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  // Backs the start of the heap with huge pages: reading a table of some megabytes into small pages
  // takes a third longer. Untouched pages cost nothing.
  constexpr size_t kInitialHeapBytes = 30 << 20;
  foldwise::sdk::prefer_huge_pages(std::make_unique_for_overwrite<char[]>(kInitialHeapBytes).get(),
                                   kInitialHeapBytes);
  // Past a file size limit, a write should fail with a message rather than end the process.
  std::signal(SIGXFSZ, SIG_IGN);

  Arguments arguments;
  if (const std::optional<int> status = parse_arguments(argc, argv, arguments)) return *status;
  const std::map<std::string, void (*)(const Arguments&)> commands{
      {"search", run_search},   {"fit", run_fit},         {"predict", run_predict},
      {"score", run_score},     {"explain", run_explain}, {"show", run_show},
      {"inspect", run_inspect}, {"plugins", run_plugins}, {"check-plugin", run_check_plugin}};
  commands.at(arguments.command)(arguments);
  return 0;
} catch (const CommandError& command_error) {
  print_diagnostic("error", command_error.what());
  const fw_status status = command_error.status;
  return status == FW_BAD_SPEC || status == FW_BAD_DATA || status == FW_BAD_MODEL ? kExitBadInput
                                                                                  : kExitFailure;
} catch (const std::exception& error) {
  print_diagnostic("error", error.what());
  return kExitFailure;
}
