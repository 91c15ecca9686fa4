#include "engine/execution/fit_failure.hpp"

namespace foldwise {

std::string append_warnings(std::string reason, const std::vector<Warning>& warnings) {
  for (const Warning& warning : warnings) reason += "; " + warning.message;
  return reason;
}

std::string capture_error(const std::function<void()>& work) {
  std::string reason;
  const fw_status status =
      sdk::guard(work, [&](fw_status, const char* message) { reason = message; });
  if (status == FW_CANCELLED) throw Failure(status, reason);
  return status == FW_OK || !reason.empty() ? reason : "it failed and gave no reason";
}

std::string describe_cancellation(const Failure& stopped, const ExecutionContext& execution,
                                  const Budget& budget) {
  if (stopped.status() != FW_CANCELLED || execution.interrupted()) throw stopped;
  if (!execution.should_stop() || !budget.trial_seconds) return stopped.what();
  return fmt::format("it ran past \"trial_seconds\", which is {}", *budget.trial_seconds);
}

}  // namespace foldwise
