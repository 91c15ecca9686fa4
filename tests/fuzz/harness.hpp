// What the fuzzers share: an engine, a table, and the rule that any input is taken or refused.
#pragma once

#include <foldwise/foldwise.h>

#include <cstdio>
#include <cstdlib>
#include <memory>

namespace foldwise::fuzz {

// Calls function(arguments..., &error). A refusal must be deliberate and have a reason.
template <class Function, class... Args>
bool succeeds(Function function, Args... arguments) {
  fw_error* error = nullptr;
  const fw_status status = function(arguments..., &error);
  if (status == FW_INTERNAL_ERROR || (status != FW_OK && *fw_error_message(error) == '\0')) {
    std::fprintf(stderr, "status %d: %s\n", status, fw_error_message(error));
    std::abort();
  }
  fw_error_release(error);
  return status == FW_OK;
}

// For a function whose next argument receives a handle. Null if it refuses.
template <class T, class Function, class... Args>
std::unique_ptr<T, void (*)(T*)> obtain(void (*release)(T*), Function function, Args... arguments) {
  T* handle = nullptr;
  succeeds(function, arguments..., &handle);
  return {handle, release};
}

inline void predict(const fw_model* model, const fw_table* rows) {
  fw_buffer* csv = nullptr;
  succeeds(fw_model_predict_csv, model, rows, nullptr, &csv, nullptr);
  fw_buffer_release(csv);
}

inline const fw_engine* engine() {
  static const auto made =
      obtain(fw_engine_release, fw_engine_create, R"({"threads": 1, "memory_mb": 256})");
  return made.get();
}

// The table that the stored models were fitted on.
inline const fw_table* table() {
  static const auto read =
      obtain(fw_table_release, fw_table_read_csv, engine(),
             FOLDWISE_SOURCE_DIR "/tests/compatibility/formats/format1/rows.csv", nullptr);
  if (!read) std::abort();
  return read.get();
}

}  // namespace foldwise::fuzz

// Loads the plugins before fuzzing starts, so that their coverage counts from the first input.
// NOLINTNEXTLINE(misc-definitions-in-headers): each fuzzer is one translation unit
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  foldwise::fuzz::table();
  return 0;
}
