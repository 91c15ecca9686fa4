#include "engine/data/table/matrix.hpp"

#include <algorithm>
#include <cstring>

#include "engine/data/matrix/float_range.hpp"

namespace foldwise {
namespace {

using Pair = double __attribute__((vector_size(16)));
using PairBits = uint64_t __attribute__((vector_size(16)));

// Rows per tile: few enough for the hardware prefetcher to track, and one cache line of output.
constexpr ptrdiff_t kTileRows = 8;

template <class T>
double load_as_double(const char* address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return static_cast<double>(value);
}

// Copies `count` elements that are `step` bytes apart, two at a time. An odd last one is loaded
// into both lanes.
template <class T>
[[gnu::always_inline]] inline void copy_run(const char* from, ptrdiff_t step, ptrdiff_t count,
                                            double* to, PairBits& carry_bits) {
  const auto copy_pair = [&](ptrdiff_t first, ptrdiff_t second) {
    const Pair pair{load_as_double<T>(from + first * step),
                    load_as_double<T>(from + second * step)};
    std::memcpy(to + first, &pair, (second - first + 1) * sizeof(double));
    carry_bits |= carry_if_above(kMaxFloat, std::bit_cast<PairBits>(pair));
  };
#pragma GCC unroll 4
  for (ptrdiff_t i = 0; i + 1 < count; i += 2) copy_pair(i, i + 1);
  if (count % 2 != 0) copy_pair(count - 1, count - 1);
}

template <class T>
bool copy_elements(const MatrixView& from, ptrdiff_t rows, double* to, ptrdiff_t stride) {
  constexpr ptrdiff_t kSize = sizeof(T);
  const auto* const data = static_cast<const char*>(from.data);
  const auto cols = static_cast<ptrdiff_t>(from.cols);
  const ptrdiff_t row_stride = from.row_stride;
  const ptrdiff_t col_stride = from.col_stride;
  PairBits carry_bits{};
  if (row_stride == kSize) {
    for (ptrdiff_t col = 0; col < cols; ++col)
      copy_run<T>(data + col * col_stride, kSize, rows, to + col * stride, carry_bits);
    return (carry_bits[0] | carry_bits[1]) >> 63 == 0;
  }
  // The hardware prefetcher misses reads that alternate between short rows, so a later tile is
  // prefetched sequentially. It tracks rows of a page or more as separate streams.
  const ptrdiff_t prefetch_rows =
      std::abs(row_stride) < 4096 ? kTileRows * (1 + 256 / (std::abs(row_stride) + 1)) : 0;
  const ptrdiff_t prefetch_stride =
      prefetch_rows > 0 && row_stride >= cols * kSize ? kTileRows * kSize : 0;
  ptrdiff_t row = 0;
  for (; row + kTileRows <= rows; row += kTileRows) {
    const char* const prefetch_address =
        data + std::min(row + prefetch_rows, rows - kTileRows) * row_stride;
    for (ptrdiff_t col = 0; col < cols; ++col) {
      __builtin_prefetch(prefetch_address + col * prefetch_stride);
      copy_run<T>(data + row * row_stride + col * col_stride, row_stride, kTileRows,
                  to + col * stride + row, carry_bits);
    }
  }
  for (ptrdiff_t col = 0; col < cols && row < rows; ++col)
    copy_run<T>(data + row * row_stride + col * col_stride, row_stride, rows - row,
                to + col * stride + row, carry_bits);
  return (carry_bits[0] | carry_bits[1]) >> 63 == 0;
}

}  // namespace

bool copy_matrix(const MatrixView& from, size_t rows, double* to, size_t stride) {
  return visit_element_type(from.element, [&](auto value) {
    return copy_elements<decltype(value)>(from, static_cast<ptrdiff_t>(rows), to,
                                          static_cast<ptrdiff_t>(stride));
  });
}

}  // namespace foldwise
