#include "child.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <system_error>

#include "client.hpp"

namespace foldwise::cli {
namespace {

[[noreturn]] void run_and_exit(int pipe, const std::function<Json()>& work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  // What a plugin prints must not mix with the results.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  Json reply;
  try {
    reply["value"] = work();
  } catch (const std::exception& error) {
    reply["error"] = error.what();
  }
  std::fflush(stdout);
  dprintf(pipe, "%s", dump(reply).c_str());
  _exit(0);
}

// Reads `pipe` to end of file. Returns nothing if `seconds` elapse first.
std::optional<std::string> read_with_timeout(int pipe, double seconds) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  std::string bytes;
  while (std::chrono::duration<double>(Clock::now() - start).count() < seconds) {
    pollfd descriptor{pipe, POLLIN, 0};
    if (poll(&descriptor, 1, 100) <= 0) continue;
    std::array<char, 4096> block{};
    const ssize_t count = read(pipe, block.data(), block.size());
    if (count <= 0) return bytes;
    bytes.append(block.data(), static_cast<size_t>(count));
  }
  return std::nullopt;
}

}  // namespace

Json run_in_child_process(double seconds, const std::function<Json()>& work) {
  std::array<int, 2> pipe_fds{};
  std::fflush(nullptr);
  const pid_t child = pipe2(pipe_fds.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (child == 0) run_and_exit(pipe_fds[1], work);
  close(pipe_fds[1]);
  const std::optional<std::string> text = read_with_timeout(pipe_fds[0], seconds);
  close(pipe_fds[0]);
  // A child that is already ending keeps its own status.
  kill(child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);

  const Json reply = Json::parse(text.value_or(""), nullptr, false);
  if (reply.contains("value")) return reply["value"];
  throw CommandError(
      FW_BAD_PLUGIN,
      reply.contains("error") ? reply["error"].get<std::string>()
      : !text                 ? fmt::format("it hung, or needs more than --seconds {}", seconds)
      : WIFSIGNALED(status)
          ? fmt::format("it crashed: {}", strsignal(WTERMSIG(status)))
          : fmt::format("it ended the process, with status {}", WEXITSTATUS(status)));
}

}  // namespace foldwise::cli
