// Versions, errors and buffers.
#include "capi/boundary.hpp"

using namespace foldwise;
using namespace foldwise::capi;

const char* fw_version(void) {
  return FOLDWISE_VERSION;
}

uint32_t fw_abi_version(void) {
  return FW_ABI_VERSION;
}

const char* fw_error_message(const fw_error* error) {
  return error != nullptr ? error->message.c_str() : "no reason was recorded";
}

void fw_error_release(fw_error* error) {
  delete error;
}

const char* fw_buffer_data(const fw_buffer* buffer) {
  return buffer != nullptr ? buffer->bytes.c_str() : "";
}

size_t fw_buffer_length(const fw_buffer* buffer) {
  return buffer != nullptr ? buffer->bytes.size() : 0;
}

void fw_buffer_release(fw_buffer* buffer) {
  delete buffer;
}

fw_status fw_json_check(fw_string text, const char* what, fw_buffer** json, fw_error** error) {
  return return_buffer(json, error, [&] {
    return to_text(parse_json(to_string_view(text, "text"), require_non_null(what, "what")));
  });
}
