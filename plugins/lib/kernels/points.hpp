// Matrix rows as points: columns with many nonzeros form a dense part, and the others a sparse
// part.
#pragma once

#include <cstdint>
#include <foldwise/sdk/data.hpp>
#include <span>
#include <vector>

#include "runtime/serial_context.hpp"
#include "runtime/vectors.hpp"

namespace foldwise::kernels {

// Which columns are dense. It follows from the values, not from how the host stores them.
struct Layout {
  static constexpr int32_t kSparse = -1;

  static Layout from_density(const sdk::Matrix& x,
                             const sdk::Context& context = runtime::make_serial_context());
  static Layout make_all_dense(size_t cols);

  template <class Archive>
  void state(Archive& archive) {
    archive(dense_indices, width);
  }

  std::vector<int32_t> dense_indices;  // per column: its index in the dense part, or kSparse
  size_t width = 0;                    // of the dense part
};

struct Points {
  Points() = default;
  Points(const sdk::Matrix& x, const Layout& layout,
         const sdk::Context& context = runtime::make_serial_context());

  [[nodiscard]] size_t size() const { return starts.size() - 1; }
  [[nodiscard]] size_t bytes() const;
  [[nodiscard]] std::span<const double> dense_part(size_t point) const {
    return {dense.data() + point * width, width};
  }
  [[nodiscard]] sdk::SparseRow sparse_part(size_t point) const {
    const size_t count = starts[point + 1] - starts[point];
    return {{columns.data() + starts[point], count}, {values.data() + starts[point], count}};
  }
  [[nodiscard]] double compute_squared_norm(size_t point) const;
  // The per-column medians of the dense part over `sample_count` evenly spaced points: a center
  // that is robust to outliers.
  [[nodiscard]] std::vector<double> compute_median_point(size_t sample_count) const;
  [[nodiscard]] Points subset(std::span<const int32_t> point_indices) const;

  // Scales every point but the origin to length 1.
  void normalize(const sdk::Context& context);
  // Throws if loaded points are inconsistent with `layout`, or `layout` with the column count
  // `cols`.
  void check(const Layout& layout, size_t cols) const;

  template <class Archive>
  void state(Archive& archive) {
    archive(width, dense, starts, columns, values);
  }

  size_t width = 0;
  runtime::UninitializedVector<double> dense;  // point by point
  std::vector<size_t> starts{0};               // the sparse part, as CSR without zeros
  std::vector<int32_t> columns;
  std::vector<double> values;
};

}  // namespace foldwise::kernels
