// The engine's errors and warnings.
#pragma once

#include <fmt/core.h>

#include <foldwise/sdk/failure.hpp>
#include <string>

namespace foldwise {

using sdk::Failure;

// A message says what is wrong, where, and what to do.
template <class... Args>
[[noreturn]] void fail(fw_status status, fmt::format_string<Args...> message, Args&&... args) {
  throw Failure(status, fmt::format(message, std::forward<Args>(args)...));
}

struct Warning {
  template <class Archive>
  void state(Archive& archive) {
    archive(code, message);
  }
  bool operator==(const Warning&) const = default;

  std::string code;
  std::string message;
};

}  // namespace foldwise
