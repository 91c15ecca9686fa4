// Rounds points to float, and computes their distances one register tile at a time.
#include "svm/float_panels.hpp"

#include <algorithm>
#include <cmath>

#include "svm/simd_types.hpp"

namespace foldwise::svm {
namespace {

using kernels::kPanelSize;
using kernels::kQueryGroupSize;

constexpr size_t kColumnBlockSize = 256;  // a distance is summed in blocks of this size

// Some columns of the queries and of a range of panels.
struct ColumnBlock {
  const float* panels;
  size_t panel_stride;
  size_t columns;
  size_t points;
  bool accumulate;  // add to the output instead of overwriting it
};

// Computes the distances from Rows queries to the points starting at `position`, Vectors SIMD
// vectors at a time, while that many remain. Returns the first unprocessed position.
template <size_t Rows, size_t Vectors>
size_t compute_distance_tiles(const ColumnBlock block, const float* queries, size_t position,
                              float* const* targets) {
  std::array<float*, Rows> out;
  std::copy_n(targets, Rows, out.begin());
  for (; position + Vectors * kFloatLanes <= block.points; position += Vectors * kFloatLanes) {
    const float* elements =
        block.panels + position / kPanelSize * block.panel_stride + position % kPanelSize;
    Floats sums[Rows * Vectors];
#pragma GCC unroll 8
    for (Floats& sum : sums) sum = hn::Zero(kFloats);
    for (size_t col = 0; col < block.columns; ++col, elements += kPanelSize) {
#pragma GCC unroll 8
      for (size_t k = 0; k < Rows * Vectors; ++k) {
        const size_t lane = k % Vectors * kFloatLanes;
        const Floats difference =
            hn::Sub(hn::Set(kFloats, queries[k / Vectors * kColumnBlockSize + col]),
                    hn::Load(kFloats, elements + lane / kPanelSize * block.panel_stride +
                                          lane % kPanelSize));
        sums[k] = hn::MulAdd(difference, difference, sums[k]);
      }
    }
#pragma GCC unroll 8
    for (size_t k = 0; k < Rows * Vectors; ++k) {
      float* to = out[k / Vectors] + position + k % Vectors * kFloatLanes;
      hn::StoreU(block.accumulate ? hn::Add(hn::LoadU(kFloats, to), sums[k]) : sums[k], kFloats,
                 to);
    }
  }
  return position;
}

}  // namespace

// A centre is one of its column's elements, so integers stay exact at any offset.
FloatRounding::FloatRounding(const kernels::Points& points) {
  constexpr size_t kSamples = 7;
  constexpr size_t kMinDenseWidth = 32;  // dense columns that justify a second pass
  if (points.size() == 0 || (!points.values.empty() && points.width < kMinDenseWidth)) return;
  centres = points.compute_median_point(kSamples);
  std::vector<double> max_deviations(points.width);
  for (size_t point = 0; point < points.size(); ++point) {
    const std::span elements = points.dense_part(point);
    for (size_t col = 0; col < elements.size(); ++col) {
      max_deviations[col] = std::max(max_deviations[col], std::abs(elements[col] - centres[col]));
    }
  }
  for (const double farthest : max_deviations) max_deviation = std::max(max_deviation, farthest);
}

FloatPanels::FloatPanels(const kernels::Points& points, std::span<const int32_t> order,
                         std::span<const double> centres)
    : centres_(centres.begin(), centres.end()),
      elements_(kernels::round_up_to_panels(order.size()) * centres.size()),
      sparse_(kernels::Panels::from_sparse_part(points, order, 2)),
      has_sparse_part_(!points.values.empty()) {
  const size_t width = centres.size();
  for (size_t position = 0; position < sparse_.size(); ++position) {
    const std::span elements = points.dense_part(order[std::min(position, order.size() - 1)]);
    float* first = &elements_[position / kPanelSize * kPanelSize * width + position % kPanelSize];
    for (size_t col = 0; col < width; ++col) {
      first[col * kPanelSize] = static_cast<float>(elements[col] - centres[col]);
    }
  }
}

double FloatPanels::cost() const {
  return sparse_.cost() + 0.025 * static_cast<double>(centres_.size());
}

void FloatPanels::compute_distances(const kernels::Points& queries, std::span<const int32_t> group,
                                    size_t begin, size_t end, float* const* out) const {
  const bool sparse = has_sparse_part_ || !queries.values.empty();
  if (sparse) sparse_.compute_distances(queries, group, begin, end, out);
  const size_t width = centres_.size();
  std::array<float, kQueryGroupSize * kColumnBlockSize> rounded;
  for (size_t first = 0; first < width; first += kColumnBlockSize) {
    const ColumnBlock block{elements_.data() + begin * width + first * kPanelSize,
                            kPanelSize * width, std::min(kColumnBlockSize, width - first),
                            end - begin, sparse || first > 0};
    for (size_t r = 0; r < group.size(); ++r) {
      const double* elements = queries.dense_part(group[r]).data() + first;
      for (size_t col = 0; col < block.columns; ++col) {
        rounded[r * kColumnBlockSize + col] =
            static_cast<float>(elements[col] - centres_[first + col]);
      }
    }
    // Eight sums at a time hide the latency of an addition.
    const size_t tail_begin =
        group.size() == kQueryGroupSize
            ? compute_distance_tiles<kQueryGroupSize, 2>(block, rounded.data(), 0, out)
            : 0;
    for (size_t r = 0; r < group.size() && tail_begin < block.points; ++r) {
      const float* query = &rounded[r * kColumnBlockSize];
      compute_distance_tiles<1, 1>(
          block, query, compute_distance_tiles<1, 8>(block, query, tail_begin, out + r), out + r);
    }
  }
}

}  // namespace foldwise::svm
