// The handles behind the C API, and the boundary at which exceptions become statuses.
#pragma once

#include <foldwise/foldwise.h>

#include "engine/session/session.hpp"

struct fw_error {
  std::string message;
};

struct fw_buffer {
  std::string bytes;
};

struct fw_engine {
  foldwise::Engine engine;
};

struct fw_table {
  std::unique_ptr<const foldwise::Table> table;
};

struct fw_model {
  std::shared_ptr<const foldwise::Model> model;
  std::shared_ptr<foldwise::Arena> arena;
};

namespace foldwise::capi {

template <class Body>
fw_status invoke_api(fw_error** error, Body&& body) noexcept {
  if (error != nullptr) *error = nullptr;
  const auto report = [&](fw_status, const char* message) {
    if (error == nullptr) return;
    sdk::guard([&] { *error = std::make_unique<fw_error>(fw_error{message}).release(); },
               [](fw_status, const char*) {});
  };
  return sdk::guard(body, report, FW_INTERNAL_ERROR);
}

template <class T>
T* require_non_null(T* pointer, const char* name) {
  if (pointer == nullptr) fail(FW_BAD_ARGUMENT, "the argument \"{}\" is NULL", name);
  return pointer;
}

// Validates an output parameter for a new handle, and sets it to NULL until the call succeeds.
template <class T>
T*& reset_output(T** pointer, const char* name) {
  return *require_non_null(pointer, name) = nullptr;
}

inline std::string_view to_string_view(fw_string text, const char* name) {
  return text.length == 0 ? std::string_view()
                          : std::string_view(require_non_null(text.data, name), text.length);
}

inline Json parse_options(const char* text) {
  return text == nullptr ? Json::object() : parse_json(text, "the options");
}

inline Json parse_spec(const char* text) {
  return parse_json(require_non_null(text, "spec"), "the spec");
}

// Implements a call whose result is a buffer that holds make().
template <class Make>
fw_status return_buffer(fw_buffer** buffer, fw_error** error, Make&& make) noexcept {
  return invoke_api(error, [&] {
    fw_buffer*& out = reset_output(buffer, "buffer");
    out = std::make_unique<fw_buffer>(fw_buffer{make()}).release();
  });
}

// Runs `work` on the arena's threads and returns its result.
template <class Work>
auto run_in_arena(Arena& arena, Work&& work) {
  decltype(work()) result;
  arena.run([&] { result = work(); });
  return result;
}

// The number of values in one row's response.
size_t get_response_width(const Model& model, fw_response response);

// The body of fw_model_predict. The batches of one stream share a `history`.
void predict_table(const fw_model* model, const fw_table* table, fw_response response,
                   std::span<double> out, FormatHistory* history = nullptr);

// Describes the caller's buffer `out` as fw_predictions. Throws if `capacity` is too small.
fw_predictions make_prediction_buffers(const Model& model, size_t rows, fw_response response,
                                       double* out, size_t capacity);

}  // namespace foldwise::capi
