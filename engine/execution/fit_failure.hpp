// Turns a fit's failure into the reason that its trial records.
#pragma once

#include "engine/plugin_host/host/execution_context.hpp"
#include "engine/problem/spec/spec.hpp"

namespace foldwise {

// Adds the warnings of earlier steps to a failure's reason, since they often hold its cause.
std::string append_warnings(std::string reason, const std::vector<Warning>& warnings);

// The error message for `stopped`, if it is the fit's own failure, such as a trial_seconds timeout.
// Otherwise rethrows it.
std::string describe_cancellation(const Failure& stopped, const ExecutionContext& execution,
                                  const Budget& budget);

// Runs `work` and returns its error message, or "" on success. Rethrows FW_CANCELLED.
std::string capture_error(const std::function<void()>& work);

}  // namespace foldwise
