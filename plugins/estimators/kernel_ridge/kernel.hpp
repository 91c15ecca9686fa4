// Matérn kernels from one point to many, in single precision.
#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <foldwise/sdk/archive.hpp>
#include <span>
#include <vector>

#include "kernel_ridge/run_length_encoding.hpp"

namespace foldwise::kernel_ridge {

using FloatMatrix = Eigen::MatrixXf;
using Index = Eigen::Index;

enum class KernelType : uint8_t {
  kLaplacian,  // exp(-d)
  kMatern32,   // (1 + d) exp(-d)
  // exp(-d) / d, the factor of the coordinate difference in kLaplacian's gradient; 0 at d = 0.
  kLaplacianGradient,
  kMatern32Gradient = kLaplacian,
};

// Points stored as the kernel reads them: in panels, and within a panel by coordinate.
struct Centres {
  static constexpr size_t kPanel = 32;

  Centres() = default;
  // `points` holds one point per column.
  Centres(const FloatMatrix& points, std::span<const int32_t> chosen);

  [[nodiscard]] size_t padded_count() const { return (count + kPanel - 1) / kPanel * kPanel; }

  // Sets out[k] for each centre k from the panel that holds `first` up to padded_count(). Distances
  // come from differences, so equal points are exactly 0 apart.
  void evaluate_kernel(KernelType kernel_type, const float* point, float* out,
                       size_t first = 0) const;

  template <class Archive>
  void state(Archive& archive) {
    archive(count, width);
    if (archive.version() < 2) return archive(values);
    constexpr bool kLoading = std::is_same_v<Archive, sdk::Reader>;
    RunLengthEncoding runs = kLoading ? RunLengthEncoding() : RunLengthEncoding::encode(values);
    archive(runs.starts, runs.values);
    if constexpr (kLoading) values = runs.decode();
  }

  uint32_t count = 0;
  uint32_t width = 0;
  std::vector<float> values;
};

}  // namespace foldwise::kernel_ridge
