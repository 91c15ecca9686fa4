// The embedding's passes, a register of columns at a time.
#include "mlp/embedding.hpp"

#include <array>

namespace foldwise::mlp {
namespace {

constexpr size_t kParameterRowsPerFrequency = 2 + Embedding::kOutputs;

struct PeriodicValue {
  Lanes value;
  Lanes derivative;  // with respect to the argument, in cycles
};

// Any smooth periodic function works. This quartic in the offset from the nearest integer is within
// 0.13 of cos(2 pi cycles), has the same extrema, and takes four operations.
PeriodicValue evaluate_periodic(const Lanes& cycles) {
  const Lanes offset = cycles - cycles.rint();
  const Lanes parabola = 1 - 4 * offset.square();
  return {2 * parabola.square() - 1, -32 * parabola * offset};
}

}  // namespace

void Embedding::initialise(float* parameters, double frequency_scale, sdk::Random& random) const {
  const double bound = 1 / std::sqrt(static_cast<double>(frequency_count));
  for (size_t row = 0; row < frequency_count * kParameterRowsPerFrequency; ++row) {
    for (size_t j = 0; j < cols; ++j) {
      const double draw = row % kParameterRowsPerFrequency == 0 ? frequency_scale * random.normal()
                          : row % kParameterRowsPerFrequency == 1
                              ? random.uniform()
                              : bound * (2 * random.uniform() - 1);
      parameters[row * cols + j] = static_cast<float>(draw);
    }
  }
}

[[gnu::flatten]] void Embedding::forward(const float* parameters, float* rows, size_t row_stride,
                                         size_t count) const {
  for (size_t j = 0; j < cols; j += kLanes) {
    for (size_t i = 0; i < count; ++i) {
      float* row = rows + i * row_stride + j;
      const Lanes x = map_lanes(row + width());
      std::array<Lanes, kOutputs> sums;
      sums.fill(Lanes::Zero());
      for (size_t w = 0; w < frequency_count; ++w) {
        const float* frequency_parameters = parameters + w * kParameterRowsPerFrequency * cols + j;
        const Lanes value = evaluate_periodic(map_lanes(frequency_parameters) * x +
                                              map_lanes(frequency_parameters + cols))
                                .value;
#pragma GCC unroll 4
        for (size_t k = 0; k < kOutputs; ++k)
          sums[k] += value * map_lanes(frequency_parameters + (2 + k) * cols);
      }
      for (size_t k = 0; k < kOutputs; ++k) map_lanes(row + k * cols) = sums[k];
    }
  }
}

[[gnu::flatten]] void Embedding::backward(const float* parameters, const float* rows,
                                          size_t row_stride, size_t count, const float* deltas,
                                          float* gradient) const {
  for (size_t j = 0; j < cols; j += kLanes) {
    for (size_t w = 0; w < frequency_count; ++w) {
      const size_t offset = w * kParameterRowsPerFrequency * cols + j;
      const float* frequency_parameters = parameters + offset;
      std::array<Lanes, kParameterRowsPerFrequency> sums;
      sums.fill(Lanes::Zero());
      for (size_t i = 0; i < count; ++i) {
        const Lanes x = map_lanes(rows + i * row_stride + width() + j);
        const PeriodicValue periodic = evaluate_periodic(map_lanes(frequency_parameters) * x +
                                                         map_lanes(frequency_parameters + cols));
        Lanes argument_gradient = Lanes::Zero();
#pragma GCC unroll 4
        for (size_t k = 0; k < kOutputs; ++k) {
          const Lanes derivative = map_lanes(deltas + i * width() + k * cols + j);
          sums[2 + k] += derivative * periodic.value;
          argument_gradient += derivative * map_lanes(frequency_parameters + (2 + k) * cols);
        }
        argument_gradient *= periodic.derivative;
        sums[0] += argument_gradient * x;
        sums[1] += argument_gradient;
      }
      for (size_t k = 0; k < kParameterRowsPerFrequency; ++k)
        map_lanes(gradient + offset + k * cols) += sums[k];
    }
  }
}

}  // namespace foldwise::mlp
