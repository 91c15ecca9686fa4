// The host's side of one call into a plugin.
#pragma once

#include <foldwise/plugin.h>

#include <forward_list>
#include <string_view>

#include "engine/data/split/targets.hpp"
#include "engine/plugin_host/host/execution_context.hpp"

namespace foldwise {

class PluginCallContext {
 public:
  // `component` names the callee in messages. Only a call that has training rows can split them.
  PluginCallContext(std::string_view component, ExecutionContext& execution, uint64_t seed = 0,
                    const Targets* train = nullptr);
  PluginCallContext(const PluginCallContext&) = delete;
  PluginCallContext& operator=(const PluginCallContext&) = delete;

  [[nodiscard]] const fw_context* context() const { return &context_; }
  [[nodiscard]] ExecutionContext& execution() const { return execution_; }

  // Throws unless `status` is FW_OK, with the first error message that the call recorded.
  void check(fw_status status) const;

  // Runs a host service that the plugin called. Records an exception and returns its status.
  template <class Service>
  fw_status run_service(Service&& service) {
    return sdk::guard(service,
                      [this](fw_status, const char* message) { set_error_message(message); });
  }

 private:
  static PluginCallContext& from_abi(const fw_context* context) {
    return *static_cast<PluginCallContext*>(context->host);
  }
  void set_error_message(const char* message) noexcept;
  const fw_split* split(const fw_split_request& request);

  fw_context context_;
  std::string_view component_;
  ExecutionContext& execution_;
  const Targets* train_;
  std::mutex mutex_;
  std::string error_message_;
  std::forward_list<std::pair<std::vector<Split>, std::vector<fw_split>>> splits_;
};

}  // namespace foldwise
