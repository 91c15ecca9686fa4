// A single-threaded, non-cancellable context for calls in which the host passes none, such as
// loading a model.
#pragma once

#include <foldwise/sdk/context.hpp>

namespace foldwise::runtime {

inline sdk::Context make_serial_context() {
  static constexpr fw_context kSerialContext{
      .size = sizeof(fw_context),
      .should_stop = [](const fw_context*) { return 0; },
      .parallel_for =
          [](const fw_context*, size_t count, void (*task)(void*, size_t), void* user) {
            for (size_t index = 0; index < count; ++index) task(user, index);
          },
      .add_work = [](const fw_context*, double) {},
  };
  return sdk::Context(kSerialContext);
}

}  // namespace foldwise::runtime
