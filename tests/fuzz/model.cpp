// Loads any bytes as a model, their checksum put right, and uses whatever loads. Most mutations go
// to one node's state and keep the file around it sound, so that they reach the plugins.
#include <xxhash.h>

#include <array>
#include <cstring>
#include <foldwise/sdk/archive.hpp>
#include <random>
#include <string>
#include <vector>

#include "harness.hpp"

using namespace foldwise::fuzz;

extern "C" size_t LLVMFuzzerMutate(char* bytes, size_t length, size_t room);

namespace {

// As docs/formats.md defines it.
std::string with_checksum(std::string bytes) {
  constexpr size_t kWidth = sizeof(XXH128_hash_t);
  if (bytes.size() < kWidth) return bytes;
  bytes.resize(bytes.size() - kWidth);
  const std::array<XXH128_hash_t, 2> chained{{{0, 0}, XXH3_128bits(bytes.data(), bytes.size())}};
  const XXH128_hash_t checksum = XXH3_128bits(chained.data(), sizeof(chained));
  return bytes.append(reinterpret_cast<const char*>(&checksum), kWidth);
}

// Finds the nodes' states in a model file.
class StateFinder {
 public:
  explicit StateFinder(std::string_view file) : rest_(file) {}

  // Those that are not empty, up to any damage.
  std::vector<std::string_view> find() && {
    try {
      take(12);
      text();
      for (uint64_t columns = count(); columns > 0; --columns) {
        text();
        take(4);
        texts();
      }
      take(8);
      text();
      texts();
      take(17);
      text();
      text();
      texts();
      for (uint64_t nodes = 1; nodes > 0; nodes += count() - 1) {
        text();
        text();
        take(4);
        if (const std::string_view state = text(); !state.empty()) states_.push_back(state);
      }
    } catch (const foldwise::sdk::Failure&) {  // NOLINT(bugprone-empty-catch): the input ends
    }
    return std::move(states_);
  }

 private:
  std::string_view take(size_t length) {
    foldwise::sdk::require_state(length <= rest_.size());
    rest_.remove_prefix(length);
    return {rest_.data() - length, length};
  }
  uint64_t count() {
    uint64_t number = 0;
    std::memcpy(&number, take(sizeof number).data(), sizeof number);
    return number;
  }
  std::string_view text() { return take(count()); }
  void texts() {
    for (uint64_t left = count(); left > 0; --left) text();
  }

  std::string_view rest_;
  std::vector<std::string_view> states_;
};

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(char* bytes, size_t length, size_t room, unsigned seed) {
  std::mt19937 random(seed);
  const std::vector<std::string_view> states = StateFinder({bytes, length}).find();
  if (states.empty() || length > room || random() % 8 == 0)
    return LLVMFuzzerMutate(bytes, length, room);
  const std::string_view state = states[random() % states.size()];
  // A change of length mostly shifts the fields, which a plugin sees at once.
  const bool resizes = random() % 8 == 0;
  std::string mutated(state);
  mutated.resize(state.size() + (resizes ? room - length : 0));
  const size_t size = LLVMFuzzerMutate(mutated.data(), state.size(), mutated.size());
  if (resizes) mutated.resize(size);
  std::string file(bytes, length);
  const size_t at = state.data() - bytes;
  const uint64_t stored_size = mutated.size();
  std::memcpy(&file[at - sizeof stored_size], &stored_size, sizeof stored_size);
  return file.replace(at, state.size(), mutated).copy(bytes, room);
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t length) {
  const std::string file = with_checksum({bytes, length});
  const auto model =
      obtain(fw_model_release, fw_model_from_bytes, engine(), fw_string{file.data(), file.size()});
  if (!model) return 0;
  obtain(fw_buffer_release, fw_model_describe, model.get(), 1);
  std::vector<double> out(fw_table_rows(table()) * (1 + fw_model_class_count(model.get())));
  for (const fw_response response : {FW_PROBA, FW_DECISION})
    succeeds(fw_model_predict, model.get(), table(), response, out.data(), out.size());
  predict(model.get(), table());
  return 0;
}
