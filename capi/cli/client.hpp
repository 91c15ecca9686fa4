// The C API with C++ ownership and exceptions.
#pragma once

#include <foldwise/foldwise.h>

#include <memory>
#include <stdexcept>

#include "arguments.hpp"

namespace foldwise::cli {

struct CommandError : std::runtime_error {
  CommandError(fw_status code, const std::string& message)
      : std::runtime_error(message), status(code) {}

  fw_status status;
};

template <class T>
using Handle = std::unique_ptr<T, void (*)(T*)>;

// Calls function(arguments..., &error), and throws if it fails.
template <class Function, class... Args>
void call_checked(Function function, Args... arguments) {
  fw_error* raw = nullptr;
  const fw_status status = function(arguments..., &raw);
  const Handle<fw_error> error(raw, fw_error_release);
  if (status != FW_OK) throw CommandError(status, fw_error_message(raw));
}

// For a function whose next argument receives a handle.
template <class T, class Function, class... Args>
Handle<T> create_handle(void (*release)(T*), Function function, Args... arguments) {
  T* raw = nullptr;
  call_checked(function, arguments..., &raw);
  return {raw, release};
}

template <class Function, class... Args>
std::string call_for_text(Function function, Args... arguments) {
  const Handle<fw_buffer> buffer = create_handle(fw_buffer_release, function, arguments...);
  return {fw_buffer_data(buffer.get()), fw_buffer_length(buffer.get())};
}

std::string dump(const Json& json, int indent = -1);
// Serializes `json` for the C API. Rejects text that is not UTF-8, which `dump` would alter.
std::string serialize_for_api(const Json& json);

Handle<fw_engine> open_engine(const Arguments& arguments);
// The spec file, if there is one, with the flags' changes.
Json load_spec(const Arguments& arguments);
// The reading flags override `default_options`.
Handle<fw_table> load_table(const fw_engine* engine, const Arguments& arguments,
                            const Json& default_options);
// The reading options that follow from a spec: its target, which helps to find the header, and its
// memory limit.
Json get_csv_options(const Json& spec);

}  // namespace foldwise::cli
