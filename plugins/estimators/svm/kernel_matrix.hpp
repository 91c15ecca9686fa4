// The rows and columns of a kernel matrix, and the distances between them that chains share.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "svm/float_panels.hpp"
#include "svm/page_buffer.hpp"

namespace foldwise::svm {

using kernels::kBlockSize;
using kernels::kQueryGroupSize;
using kernels::Points;

// A range of complete panels within one class: at most kBlockSize columns, and few enough to stay
// in the CPU cache.
struct Block {
  [[nodiscard]] size_t size() const { return end - begin; }

  size_t index;
  size_t label;
  size_t begin;
  size_t end;
};

// Points in class order. Each class is padded to a multiple of kPanelSize with copies of its last
// point.
struct KernelColumns {
  KernelColumns() = default;
  // `labels` has an entry for each of `all_points`, or none if they form one class. With `centres`,
  // points are centered on them and rounded to float.
  KernelColumns(const Points& all_points, std::span<const int32_t> selected,
                std::span<const int32_t> labels, std::span<const double> centres);

  [[nodiscard]] size_t bytes() const { return rounded ? rounded->bytes() : exact.bytes(); }
  // Estimated nanoseconds that one distance takes.
  [[nodiscard]] double cost() const { return rounded ? rounded->cost() : exact.cost(); }
  [[nodiscard]] std::span<const double> centres() const {
    return rounded ? rounded->centres() : std::span<const double>();
  }
  [[nodiscard]] size_t size() const { return points.size(); }
  // Writes to out[r] the squared distances of rows[group[r]] from the block's columns.
  void compute_distances(const Points& rows, std::span<const int32_t> group, const Block& block,
                         float* const* out) const;
  [[nodiscard]] bool is_padding(size_t column) const {
    return column > 0 && points[column] == points[column - 1];
  }

  std::vector<int32_t> points;  // which point each column is
  std::vector<double> norms;    // squared; zeros if rounded
  std::vector<Block> blocks;
  std::optional<FloatPanels> rounded;
  kernels::Panels exact;  // unless rounded
};

// Squared distances from some points to some columns. Threads fill it as they need it, a block at a
// time, and never wait: one that finds a block being filled computes its own copy. Blocks are
// stored in insertion order, so a cache that is little used touches little memory.
class DistanceCache {
 public:
  DistanceCache(size_t rows, const KernelColumns& columns);

  [[nodiscard]] size_t bytes() const {
    return values_.size() * sizeof(float) + block_states_.size() * sizeof(size_t);
  }
  // Null unless the block has been inserted.
  [[nodiscard]] const float* find(size_t row, const Block& block) const;
  void insert(size_t row, const Block& block, const float* squared) const;

 private:
  static constexpr size_t kEmpty = 0;
  static constexpr size_t kFilling = 1;
  static constexpr size_t kOffsetBase = 2;

  size_t blocks_ = 0;
  PageBuffer values_;
  // Per row and block: kEmpty, kFilling, or kOffsetBase plus its offset in values_.
  mutable std::vector<std::atomic<size_t>> block_states_;
  std::unique_ptr<std::atomic<size_t>> used_ = std::make_unique<std::atomic<size_t>>(0);
};

// A matrix of separations (see kernel.hpp), computed on demand. Its values do not depend on whether
// it has a distance cache.
struct KernelMatrix {
  // Writes to out[r] the separations of rows[group[r]] from the block's columns.
  void fill(std::span<const int32_t> group, const Block& block, float* const* out) const;
  // Estimated nanoseconds that one entry takes without a distance cache.
  [[nodiscard]] double cost() const { return columns.cost() + kernel.cost(); }

  const Kernel& kernel;
  Purpose purpose;
  const Points& rows;
  const KernelColumns& columns;
  const DistanceCache* distance_cache = nullptr;
};

}  // namespace foldwise::svm
