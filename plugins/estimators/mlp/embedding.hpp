// Learned periodic embeddings of numbers, after Gorishniy, Rubachev and Babenko (2022), in the
// small form that Holzmüller, Grinsztajn and Steinwart (2024) give them.
#pragma once

#include <foldwise/sdk/random.hpp>

#include "mlp/gemm.hpp"

namespace foldwise::mlp {

// Each of `cols` inputs x gives kOutputs linear combinations of periodic functions (period 1) of
// frequency * x + phase. For each frequency the parameters are rows of `cols` values: frequency,
// phase and one coefficient per output.
struct Embedding {
  static constexpr size_t kOutputs = 3;

  size_t cols = 0;  // padded
  size_t frequency_count = 0;

  [[nodiscard]] size_t width() const { return kOutputs * cols; }
  [[nodiscard]] size_t parameter_count() const { return frequency_count * (2 + kOutputs) * cols; }

  void initialise(float* parameters, double frequency_scale, sdk::Random& random) const;
  // Each row of `rows` starts with width() values for the embedding, followed by the inputs.
  void forward(const float* parameters, float* rows, size_t row_stride, size_t count) const;
  // Adds to `gradient`, given `deltas`, the loss's derivatives with respect to the embedding's
  // outputs.
  void backward(const float* parameters, const float* rows, size_t row_stride, size_t count,
                const float* deltas, float* gradient) const;
};

}  // namespace foldwise::mlp
