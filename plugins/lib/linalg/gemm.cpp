// Goto and van de Geijn's blocked GEMM (2008): a block of the left operand is packed to stay in the
// L2 cache, and is multiplied by a few columns of the right operand, which stay in L1.
#include "linalg/gemm.hpp"

#include <hwy/highway.h>

#include <array>
#include <bit>

namespace foldwise::linalg {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::CappedTag<T, 32 / sizeof(T)>;

// A tile of two registers by six columns fills AVX2's registers and hides the latency of its sums.
template <class T>
constexpr size_t kTileRows = 2 * hn::MaxLanes(Tag<T>());
constexpr size_t kTileCols = 6;
constexpr size_t kBlockRows = 128;
constexpr size_t kMaxTaskSide = 528;  // a multiple of both tile dimensions
constexpr size_t kTaskWork = size_t{1} << 21;

constexpr size_t divide_round_up(size_t count, size_t divisor) {
  return (count + divisor - 1) / divisor;
}

constexpr size_t round_up(size_t count, size_t multiple) {
  return divide_round_up(count, multiple) * multiple;
}

// Packs `source` into column-major panels of Width rows, `panel_stride` apart. The last panel is
// zero-padded. `source` has at most kMaxTaskSide rows.
template <size_t Width, class T>
void pack_panels(View<double> source, T* __restrict destination, size_t panel_stride) {
  static constexpr std::array<double, kMaxTaskSide> kNoShift{};
  const double* const shifts = source.row_shift != nullptr ? source.row_shift : kNoShift.data();
  const auto copy = [&](size_t first, size_t count, size_t k, size_t stride) {
    const double* const elements = source.data + first * stride + k * source.col_stride;
    const double shift = source.col_shift != nullptr ? source.col_shift[k] : 0;
    T* const panel = destination + first / Width * panel_stride + k * Width;
    // All loads come before the stores, because the compiler cannot rule out aliasing.
    std::array<T, Width> staged;
#pragma GCC unroll 16
    for (size_t r = 0; r < Width; ++r) {
      staged[r] = r < count ? static_cast<T>(elements[r * stride] - shifts[first + r] - shift) : 0;
    }
#pragma GCC unroll 16
    for (size_t r = 0; r < Width; ++r) panel[r] = staged[r];
  };
  const size_t full_panel_rows = source.rows / Width * Width;
  // The contiguous runs are too short for the hardware prefetcher.
  constexpr size_t kPrefetchDistance = 8;
  if (source.row_stride == 1) {
    for (size_t k = 0; k < source.cols; ++k) {
      const double* const prefetch_address =
          source.data + std::min(k + kPrefetchDistance, source.cols - 1) * source.col_stride;
      for (size_t i = 0; i < source.rows; i += 8) __builtin_prefetch(prefetch_address + i);
      for (size_t first = 0; first < full_panel_rows; first += Width) copy(first, Width, k, 1);
    }
  } else {
    for (size_t first = 0; first < full_panel_rows; first += Width) {
      for (size_t k = 0; k < source.cols; ++k) {
        // A cache line holds eight elements, so eight iterations prefetch one line of each row of
        // the next panel.
        for (size_t r = first + Width + k % 8; r < std::min(first + 2 * Width, source.rows);
             r += 8) {
          __builtin_prefetch(source.data + r * source.row_stride + k * source.col_stride);
        }
        copy(first, Width, k, source.row_stride);
      }
    }
  }
  for (size_t k = 0; k < source.cols && full_panel_rows < source.rows; ++k) {
    copy(full_panel_rows, source.rows - full_panel_rows, k, source.row_stride);
  }
}

// Packed rows of the left operand, up to kTileCols columns of the right, and the output block.
template <class T>
struct Strip {
  const T* panels;
  size_t panel_stride;
  size_t rows;
  View<T> b;
  Target<T> out;
  bool accumulate;
};

template <size_t Cols, class T>
[[gnu::noinline]] void multiply_columns(const Strip<T> strip) {
  constexpr Tag<T> kTag;
  constexpr size_t kRows = kTileRows<T>;
  constexpr size_t kLanes = kRows / 2;
  for (size_t first = 0; first < strip.rows; first += kRows) {
    T* const out = strip.out.data + first;
    hn::Vec<Tag<T>> sums[2 * Cols];
#pragma GCC unroll 12
    for (size_t s = 0; s < 2 * Cols; ++s) {
      sums[s] = hn::Zero(kTag);
      __builtin_prefetch(out + s / 2 * strip.out.col_stride + s % 2 * (kRows - 1));
    }
    const T* a = strip.panels + first / kRows * strip.panel_stride;
    const T* b = strip.b.data;
#pragma GCC unroll 2
    for (size_t k = 0; k < strip.b.rows; ++k, a += kRows, b += strip.b.row_stride) {
#pragma GCC unroll 12
      for (size_t s = 0; s < 2 * Cols; ++s) {
        sums[s] = hn::MulAdd(hn::Load(kTag, a + s % 2 * kLanes),
                             hn::Set(kTag, b[s / 2 * strip.b.col_stride]), sums[s]);
      }
    }
    if (first + kRows <= strip.rows) {
#pragma GCC unroll 12
      for (size_t s = 0; s < 2 * Cols; ++s) {
        T* const elements = out + s / 2 * strip.out.col_stride + s % 2 * kLanes;
        hn::StoreU(strip.accumulate ? hn::Add(hn::LoadU(kTag, elements), sums[s]) : sums[s], kTag,
                   elements);
      }
      continue;
    }
    alignas(64) T tile[Cols * kRows];
#pragma GCC unroll 12
    for (size_t s = 0; s < 2 * Cols; ++s) hn::Store(sums[s], kTag, tile + s * kLanes);
    for (size_t j = 0; j < Cols; ++j) {
      T* const elements = out + j * strip.out.col_stride;
      for (size_t r = 0; r < strip.rows - first; ++r) {
        elements[r] = strip.accumulate ? elements[r] + tile[j * kRows + r] : tile[j * kRows + r];
      }
    }
  }
}

template <class T>
void multiply_strip(const Strip<T>& strip) {
  static constexpr std::array kKernelsByWidth{multiply_columns<1, T>, multiply_columns<2, T>,
                                              multiply_columns<3, T>, multiply_columns<4, T>,
                                              multiply_columns<5, T>, multiply_columns<6, T>};
  kKernelsByWidth[strip.b.cols - 1](strip);
}

// One task, of at most kMaxTaskSide columns. Column j is required only from row j + `diagonal` on.
void multiply_task(View<double> a, View<double> b, Target<double> out, bool accumulate,
                   ptrdiff_t diagonal, const sdk::Context& context) {
  constexpr size_t kRows = kTileRows<double>;
  const bool in_place = b.row_stride == 1 && b.row_shift == nullptr && b.col_shift == nullptr;
  const size_t max_depth = std::min(kDepthBlock, a.cols);
  const size_t left_size = round_up(std::min(kBlockRows, a.rows), kRows) * max_depth;
  runtime::UninitializedVector<double> buffer(
      left_size + (in_place ? 0 : round_up(b.cols, kTileCols) * max_depth));
  double* const left = buffer.data();
  double* const right = left + left_size;
  for (size_t k = 0; k == 0 || k < a.cols; k += kDepthBlock) {
    context.check_stop();
    const size_t depth = std::min(kDepthBlock, a.cols - k);
    if (!in_place)
      pack_panels<kTileCols>(b.slice_rows(k, depth).transposed(), right, kTileCols * depth);
    for (size_t i = 0; i < a.rows; i += kBlockRows) {
      const size_t rows = std::min(kBlockRows, a.rows - i);
      pack_panels<kRows>(a.slice_rows(i, rows).slice_cols(k, depth), left, kRows * depth);
      for (size_t j = 0; j < b.cols; j += kTileCols) {
        const ptrdiff_t rows_above_diagonal =
            diagonal + static_cast<ptrdiff_t>(j) - static_cast<ptrdiff_t>(i);
        const size_t skipped = std::max<ptrdiff_t>(rows_above_diagonal, 0) / kRows * kRows;
        if (skipped >= rows) break;
        const size_t cols = std::min(kTileCols, b.cols - j);
        const View<double> columns =
            in_place ? b.slice_rows(k, depth).slice_cols(j, cols)
                     : View<double>{right + j * depth, depth, cols, kTileCols, 1};
        multiply_strip<double>({left + skipped * depth,
                                kRows * depth,
                                rows - skipped,
                                columns,
                                {out.data + j * out.col_stride + i + skipped, out.col_stride},
                                accumulate || k > 0});
      }
    }
  }
}

// Complete panels of packed rows, and the same rows of a few columns of another matrix.
struct TransposedProduct {
  const float* panels;
  size_t depth;
  size_t rows;
  const float* b;
  size_t b_stride;
  double factor;
  Target<double> out;
};

constexpr size_t kDotColumns = 4;

// Adds the dot products of Cols columns of `b` with up to kDotColumns packed columns, starting at
// column k.
template <size_t Cols>
void add_dot_products(const TransposedProduct& product, size_t k) {
  constexpr Tag<float> kTag;
  constexpr size_t kRows = kTileRows<float>;
  const size_t width = std::min(kDotColumns, product.depth - k);
  hn::Vec<Tag<float>> sums[kDotColumns * Cols];
  size_t offsets[kDotColumns];
#pragma GCC unroll 12
  for (size_t s = 0; s < kDotColumns * Cols; ++s) {
    sums[s] = hn::Zero(kTag);
    offsets[s / Cols] = (k + std::min(s / Cols, width - 1)) * kRows;
  }
  for (size_t i = 0; i < product.rows; i += kRows / 2) {
    const float* a = product.panels + i / kRows * kRows * product.depth + i % kRows;
#pragma GCC unroll 12
    for (size_t s = 0; s < kDotColumns * Cols; ++s) {
      sums[s] = hn::MulAdd(hn::Load(kTag, a + offsets[s / Cols]),
                           hn::LoadU(kTag, product.b + s % Cols * product.b_stride + i), sums[s]);
    }
  }
#pragma GCC unroll 12
  for (size_t s = 0; s < kDotColumns * Cols; ++s) {
    if (s / Cols >= width) continue;
    product.out.data[(k + s / Cols) * product.out.col_stride + s % Cols] +=
        product.factor * hn::GetLane(hn::SumOfLanes(kTag, sums[s]));
  }
}

// The length of equal parts of `count` that are at most `max_side`, rounded up to a multiple of
// both tile dimensions.
size_t compute_task_side(size_t count, size_t max_side) {
  constexpr size_t kTileMultiple = 48;
  return round_up(divide_round_up(count, divide_round_up(count, max_side)), kTileMultiple);
}

}  // namespace

void multiply(View<double> a, View<double> b, Target<double> out, const sdk::Context& context,
              Options options) {
  constexpr size_t kTargetTaskCount = 64;
  constexpr size_t kMaxPartialElements = size_t{1} << 22;
  const size_t output_size = a.rows * b.cols;
  if (output_size == 0) return;
  // Packing a row costs as much as a few more columns would.
  const size_t row_work = std::max<size_t>(a.cols, 1) * (std::min(b.cols, kMaxTaskSide) + 8);
  const size_t height = compute_task_side(a.rows, std::max(kMaxTaskSide, kTaskWork / row_work));
  const size_t width = compute_task_side(b.cols, kMaxTaskSide);
  const size_t row_tile_count = divide_round_up(a.rows, height);
  const size_t tiles = row_tile_count * divide_round_up(b.cols, width);
  const size_t max_parts = std::min(
      {divide_round_up(kTargetTaskCount, tiles), 1 + kMaxPartialElements / output_size,
       1 + std::min(height, a.rows) * row_work / kTaskWork, 1 + a.cols / (4 * kDepthBlock)});
  const size_t part_depth = round_up(
      divide_round_up(a.cols + 1, options.splits ? std::bit_floor(max_parts) : 1), kDepthBlock);
  const size_t parts = std::max<size_t>(divide_round_up(a.cols, part_depth), 1);
  runtime::UninitializedVector<double> partial((parts - 1) * output_size);

  context.parallel_for(tiles * parts, [&](size_t task) {
    const size_t part = task % parts;
    const size_t i = task / parts % row_tile_count * height;
    const size_t j = task / parts / row_tile_count * width;
    const size_t rows = std::min(height, a.rows - i);
    if (options.lower && j >= i + rows) return;
    const size_t depth = std::min(part_depth, a.cols - part * part_depth);
    const Target<double> destination =
        part == 0 ? out : Target<double>{&partial[(part - 1) * output_size], a.rows};
    multiply_task(a.slice_rows(i, rows).slice_cols(part * part_depth, depth),
                  b.slice_rows(part * part_depth, depth).slice_cols(j, std::min(width, b.cols - j)),
                  {destination.data + j * destination.col_stride + i, destination.col_stride},
                  options.accumulate && part == 0,
                  static_cast<ptrdiff_t>(options.lower ? j - i : -width), context);
  });
  if (parts == 1) return;
  context.parallel_blocks(b.cols, 1 + kTaskWork / 16 / (parts * a.rows), [&](size_t j, size_t end) {
    for (; j < end; ++j) {
      for (size_t part = 1; part < parts; ++part) {
        const double* const source = &partial[(part - 1) * output_size + j * a.rows];
        double* const __restrict destination = out.data + j * out.col_stride;
        for (size_t i = options.lower ? j : 0; i < a.rows; ++i) destination[i] += source[i];
      }
    }
  });
}

Packed::Packed(View<double> a, const sdk::Context& context)
    : depth_(a.cols), panels_(round_up(a.rows, kRowUnit) * depth_) {
  context.parallel_blocks(a.rows, kMaxTaskSide, [&](size_t begin, size_t end) {
    pack_panels<kTileRows<float>>(a.slice_rows(begin, end - begin), panels_.data() + begin * depth_,
                                  kTileRows<float> * depth_);
  });
}

void Packed::multiply(size_t first, size_t count, View<float> b, Target<float> out) const {
  constexpr size_t kRows = kTileRows<float>;
  for (size_t k = 0; k == 0 || k < depth_; k += kDepthBlock) {
    const View<float> b_block = b.slice_rows(k, std::min(kDepthBlock, depth_ - k));
    for (size_t j = 0; j < b.cols; j += kTileCols) {
      multiply_strip<float>({panels_.data() + first * depth_ + k * kRows,
                             kRows * depth_,
                             count,
                             b_block.slice_cols(j, std::min(kTileCols, b.cols - j)),
                             {out.data + j * out.col_stride, out.col_stride},
                             k > 0});
    }
  }
}

void Packed::add_transposed_product(size_t first, View<float> b, double factor,
                                    Target<double> out) const {
  static constexpr std::array kKernelsByWidth{add_dot_products<1>, add_dot_products<2>,
                                              add_dot_products<3>};
  const size_t rows = round_up(b.rows, kTileRows<float>);
  std::vector<float> padded(rows == b.rows ? 0 : rows * b.cols);
  if (!padded.empty()) {
    for (size_t j = 0; j < b.cols; ++j)
      std::copy_n(b.data + j * b.col_stride, b.rows, &padded[j * rows]);
    b = by_column(padded.data(), rows, b.cols);
  }
  for (size_t k = 0; k < depth_; k += kDotColumns) {
    for (size_t j = 0; j < b.cols; j += kKernelsByWidth.size()) {
      kKernelsByWidth[std::min(kKernelsByWidth.size(), b.cols - j) - 1](
          {&panels_[first * depth_],
           depth_,
           rows,
           b.data + j * b.col_stride,
           b.col_stride,
           factor,
           {out.data + j, out.col_stride}},
          k);
    }
  }
}

}  // namespace foldwise::linalg
