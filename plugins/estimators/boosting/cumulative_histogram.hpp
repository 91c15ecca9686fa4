// A node's histogram: the left side of every possible split, made from sums by bin.
#pragma once

#include <array>
#include <vector>

#include "boosting/binned_matrix.hpp"
#include "boosting/fixed_point.hpp"
#include "boosting/vectors.hpp"

namespace foldwise::boosting {

// Sums as two arrays, for vector loads.
struct CumulativeHistogram {
  [[nodiscard]] GradientSums at(size_t entry) const {
    return {gradients[entry], count_hessians[entry]};
  }
  void set(size_t entry, GradientSums sums) const {
    gradients[entry] = sums.gradient;
    count_hessians[entry] = sums.count_hessian;
  }
  [[nodiscard]] CumulativeHistogram offset_by(size_t entry) const {
    return {gradients + entry, count_hessians + entry};
  }

  int64_t* gradients;
  int64_t* count_hessians;
};

// Storage for one feature's histogram entries.
struct FeatureHistogramBuffer {
  CumulativeHistogram get_view() { return {gradients.data(), count_hessians.data()}; }

  alignas(64) std::array<int64_t, 256> gradients;
  std::array<int64_t, 256> count_hessians;
};

// A node's histogram entries, laid out as Feature describes. Each is additive over rows.
class Histogram {
 public:
  Histogram() = default;
  explicit Histogram(size_t entry_count)
      : array_size_((entry_count + 7) / 8 * 8), words_(2 * array_size_ + 8) {}

  static size_t bytes(size_t entry_count) { return entry_count * sizeof(GradientSums); }
  [[nodiscard]] bool empty() const { return words_.empty(); }
  // Both arrays begin on a cache line.
  CumulativeHistogram get_view() {
    int64_t* first = words_.data() + (0 - std::bit_cast<uintptr_t>(words_.data())) % 64 / 8;
    return {first, first + array_size_};
  }

 private:
  size_t array_size_ = 0;
  std::vector<int64_t> words_;
};

// The histogram to write, and the parent's, from which the same sums are subtracted. The parent's
// pointers may be null.
struct HistogramTarget {
  [[nodiscard]] HistogramTarget offset_by(size_t entry) const {
    return {node.offset_by(entry), parent.gradients != nullptr ? parent.offset_by(entry) : parent};
  }
  void set(size_t entry, GradientSums sums) const {
    node.set(entry, sums);
    if (parent.gradients != nullptr) parent.set(entry, parent.at(entry) - sums);
  }

  CumulativeHistogram node;
  CumulativeHistogram parent;
};

// Writes a feature's histogram entries. `total` is the sum over the node.
void write_cumulative_sums(const Feature& feature, CumulativeHistogram by_code, GradientSums total,
                           const HistogramTarget& target);

// A fast path for an ordered feature that is alone in its bundle, directly from packed counters.
// Any kWindowBins adjacent counters together must hold at most 255 rows, and kWindowBins zeros must
// precede the first.
inline constexpr size_t kWindowBins = kVectorBytes / sizeof(PackedGradient);
void write_cumulative_sums(const Feature& feature, const FixedPoint& format,
                           const PackedGradient* by_bin, const HistogramTarget& target);

}  // namespace foldwise::boosting
