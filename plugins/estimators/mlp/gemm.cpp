// A register-tiled product for the small matrices of a batch. Eigen's own packs both operands and
// orders a sum by the matrix's shape; this packs at most one and adds the bias on the way.
#include "mlp/gemm.hpp"

#include <algorithm>
#include <array>

namespace foldwise::mlp {
namespace {

constexpr size_t kStripCols = 2 * kLanes;
constexpr size_t kStripDepth = 256;  // so that a strip of b stays in the first-level cache

// One strip of the product: a few columns, and part of the depth.
struct Strip {
  StridedMatrix a;
  const float* b;
  size_t b_stride;
  StridedMatrix start;
  float* out;
  size_t out_stride;
  size_t depth;
};

template <size_t Rows, size_t Registers>
[[gnu::flatten]] void multiply_tile(const Strip& strip, size_t row) {
  std::array<Lanes, Rows * Registers> sums;
  const float* start = strip.start.data + row * strip.start.row_stride;
#pragma GCC unroll 12
  for (size_t s = 0; s < sums.size(); ++s) {
    sums[s] = map_lanes(start + s / Registers * strip.start.row_stride + s % Registers * kLanes);
  }
  const float* a = strip.a.data + row * strip.a.row_stride;
  const float* b = strip.b;
#pragma GCC unroll 2
  for (size_t k = 0; k < strip.depth; ++k, a += strip.a.col_stride, b += strip.b_stride) {
#pragma GCC unroll 12
    for (size_t s = 0; s < sums.size(); ++s) {
      sums[s] += a[s / Registers * strip.a.row_stride] * map_lanes(b + s % Registers * kLanes);
    }
  }
  float* out = strip.out + row * strip.out_stride;
  const size_t out_stride = strip.out_stride;
#pragma GCC unroll 12
  for (size_t s = 0; s < sums.size(); ++s) {
    map_lanes(out + s / Registers * out_stride + s % Registers * kLanes) = sums[s];
  }
}

template <size_t Registers>
void multiply_strip(const Strip& strip, size_t rows) {
  size_t row = 0;
  for (; row + 6 <= rows && rows - row != 8; row += 6) multiply_tile<6, Registers>(strip, row);
  for (; row + 4 <= rows; row += 4) multiply_tile<4, Registers>(strip, row);
  for (; row < rows; ++row) multiply_tile<1, Registers>(strip, row);
}

void pack(StridedMatrix b, size_t depth, size_t cols, float* packed) {
  if (b.col_stride == 1) {
    for (size_t k = 0; k < depth; ++k) {
      for (size_t j = 0; j < cols; j += kLanes) {
        map_lanes(packed + k * kStripCols + j) = map_lanes(b.data + k * b.row_stride + j);
      }
    }
    return;
  }
  for (size_t j = 0; j < cols; ++j) {
    const float* column = b.data + j * b.col_stride;
    for (size_t k = 0; k < depth; ++k) packed[k * kStripCols + j] = column[k * b.row_stride];
  }
}

}  // namespace

void multiply(StridedMatrix a, StridedMatrix b, StridedMatrix start, float* out, size_t rows,
              size_t depth, size_t cols) {
  static constexpr std::array<float, kStripCols> kZeros{};
  alignas(64) std::array<float, kStripDepth * kStripCols> packed;
  const size_t out_stride = pad_count(cols);
  for (size_t k = 0; k == 0 || k < depth; k += kStripDepth) {
    for (size_t j = 0; j < out_stride; j += kStripCols) {
      const size_t width = std::min(kStripCols, out_stride - j);
      Strip strip{{a.data + k * a.col_stride, a.row_stride, a.col_stride},
                  b.data + k * b.row_stride + j * b.col_stride,
                  b.row_stride,
                  start.data != nullptr ? StridedMatrix{start.data + j, start.row_stride}
                                        : StridedMatrix{kZeros.data(), 0},
                  out + j,
                  out_stride,
                  std::min(kStripDepth, depth - k)};
      if (b.col_stride != 1 || (rows > 24 && b.row_stride > kStripCols)) {
        const size_t filled = b.col_stride == 1 ? width : std::min(width, cols - std::min(cols, j));
        if (filled < width) std::fill_n(packed.begin(), strip.depth * kStripCols, 0.0F);
        pack({strip.b, b.row_stride, b.col_stride}, strip.depth, filled, packed.data());
        strip.b = packed.data();
        strip.b_stride = kStripCols;
      }
      if (width == kStripCols) {
        multiply_strip<2>(strip, rows);
      } else {
        multiply_strip<1>(strip, rows);
      }
    }
    start = {out, out_stride};
  }
}

}  // namespace foldwise::mlp
