// Single-precision vectors, and the matrix product that training spends its time in.
#pragma once

#include <Eigen/Core>
#include <vector>

namespace foldwise::mlp {

using Floats = std::vector<float, Eigen::aligned_allocator<float>>;

// Rows are padded to a multiple of this on every CPU, so no loop has a remainder.
inline constexpr size_t kPadding = 8;
constexpr size_t pad_count(size_t count) {
  return (count + kPadding - 1) / kPadding * kPadding;
}

// One register.
inline constexpr size_t kLanes = EIGEN_MAX_STATIC_ALIGN_BYTES >= 32 ? 8 : 4;
using Lanes = Eigen::Array<float, kLanes, 1>;

inline Eigen::Map<Lanes> map_lanes(float* values) {
  return Eigen::Map<Lanes>(values);
}
inline Eigen::Map<const Lanes> map_lanes(const float* values) {
  return Eigen::Map<const Lanes>(values);
}

// Element (i, j) is data[i * row_stride + j * col_stride], so a transpose is a swap of the strides.
struct StridedMatrix {
  const float* data;
  size_t row_stride;
  size_t col_stride = 1;

  [[nodiscard]] StridedMatrix transposed() const { return {data, col_stride, row_stride}; }
};

// out = start + a b, where a is rows x depth and b is depth x cols. `out` has pad_count(cols)
// elements per row, and so must b unless it is transposed. `start` may be `out`, or one row with a
// stride of 0, or null for zero. Each element sums its terms in order, so a row's result does not
// depend on the others.
void multiply(StridedMatrix a, StridedMatrix b, StridedMatrix start, float* out, size_t rows,
              size_t depth, size_t cols);

}  // namespace foldwise::mlp
