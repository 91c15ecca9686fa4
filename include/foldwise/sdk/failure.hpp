// The exception that carries a status, and the one place where exceptions become statuses.
#pragma once

#include <foldwise/types.h>

#include <new>
#include <stdexcept>
#include <string>

namespace foldwise::sdk {

class Failure : public std::runtime_error {
 public:
  explicit Failure(const std::string& message) : Failure(FW_FIT_FAILED, message) {}
  Failure(fw_status status, const std::string& message)
      : std::runtime_error(message), status_(status) {}

  [[nodiscard]] fw_status status() const noexcept { return status_; }

 private:
  fw_status status_;
};

// Runs `body`. If it throws, passes the status and message to `report` and returns that status.
template <class Body, class Report>
fw_status guard(Body&& body, Report&& report, fw_status otherwise = FW_FIT_FAILED) noexcept {
  const auto failed = [&](fw_status status, const char* message) {
    report(status, message);
    return status;
  };
  try {
    body();
    return FW_OK;
  } catch (const Failure& failure) {
    return failed(failure.status(), failure.what());
  } catch (const std::bad_alloc&) {
    return failed(FW_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return failed(otherwise, error.what());
  } catch (...) {
    return failed(otherwise, "an unknown exception was thrown");
  }
}

}  // namespace foldwise::sdk
