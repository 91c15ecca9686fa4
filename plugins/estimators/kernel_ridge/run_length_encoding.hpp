// Lossless run-length coding of stored centres, in which the zeros of one-hot and text columns all
// become the same number.
#pragma once

#include <bit>
#include <cstdint>
#include <foldwise/sdk/archive.hpp>
#include <span>
#include <vector>

namespace foldwise::kernel_ridge {

struct RunLengthEncoding {
  static constexpr size_t kWordBits = 32;

  // `elements.size()` is a multiple of kWordBits.
  static RunLengthEncoding encode(std::span<const float> elements) {
    RunLengthEncoding runs{std::vector<uint32_t>(elements.size() / kWordBits), {}};
    for (size_t i = 0; i < elements.size(); ++i) {
      if (i > 0 && std::bit_cast<uint32_t>(elements[i]) == std::bit_cast<uint32_t>(elements[i - 1]))
        continue;
      runs.starts[i / kWordBits] |= uint32_t{1} << i % kWordBits;
      runs.values.push_back(elements[i]);
    }
    return runs;
  }

  // Throws FW_BAD_MODEL unless there is one value for each run.
  [[nodiscard]] std::vector<float> decode() const {
    size_t run_count = 0;
    for (const uint32_t word : starts) run_count += std::popcount(word);
    sdk::require_state(run_count == values.size() && (starts.empty() || starts.front() % 2 == 1));
    std::vector<float> elements(starts.size() * kWordBits);
    for (size_t i = 0, started = 0; i < elements.size(); ++i) {
      started += starts[i / kWordBits] >> i % kWordBits & 1;
      elements[i] = values[started - 1];
    }
    return elements;
  }

  std::vector<uint32_t> starts;  // a bit for each element, set where a run starts
  std::vector<float> values;     // one for each run
};

}  // namespace foldwise::kernel_ridge
