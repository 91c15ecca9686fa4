// Minkowski distances from a small group of query points to many target points.
//
// A distance here is the Minkowski distance before the p-th root is taken: the sum of
// |difference|^p, or the largest |difference| when p is infinite. Dense columns are subtracted in
// double precision, so nothing is lost far from the origin. A pair's distance has the same bits
// whichever of the two is the query, and whatever else is computed in the same call.
#pragma once

#include <array>

#include "kernels/points.hpp"

namespace foldwise::kernels {

using runtime::Aligned;

inline constexpr size_t kPanelSize = 8;       // points interleaved in one panel
inline constexpr size_t kQueryGroupSize = 4;  // maximum (and fastest) query count per call
inline constexpr size_t kBlockSize = 512;     // targets whose distances to a group fit in L1

template <class T>
using Tile = std::array<std::array<T, kBlockSize>, kQueryGroupSize>;

constexpr size_t round_up_to_panels(size_t count) {
  return (count + kPanelSize - 1) / kPanelSize * kPanelSize;
}

// Whether distances with exponent `p` support points that have a sparse part.
constexpr bool allows_sparse(double p) {
  return p == 1 || p == 2;
}

// Points packed as targets: the dense part in panels, the sparse part as an inverted index.
class Panels {
 public:
  Panels() = default;
  // Position k holds points[order[k]]. The last point is repeated to pad the last panel.
  Panels(const Points& points, std::span<const int32_t> order, double p,
         const sdk::Context& context = runtime::make_serial_context());
  // Like the constructor, but the distances exclude the dense part.
  static Panels from_sparse_part(const Points& points, std::span<const int32_t> order, double p) {
    return {points, order, p, 0, runtime::make_serial_context()};
  }

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] size_t bytes() const;
  // Estimated nanoseconds that one distance takes.
  [[nodiscard]] double cost() const { return cost_; }

  // Sets out[r][k] to the distance from queries[group[r]] to position begin + k. `begin` and `end`
  // are multiples of kPanelSize, and at most kBlockSize apart.
  void compute_distances(const Points& queries, std::span<const int32_t> group, size_t begin,
                         size_t end, Tile<double>& out) const;
  // The same, rounded to float.
  void compute_distances(const Points& queries, std::span<const int32_t> group, size_t begin,
                         size_t end, float* const* out) const;

 private:
  Panels(const Points& points, std::span<const int32_t> order, double p, size_t width,
         const sdk::Context& context);

  [[nodiscard]] bool is_all_dense(const Points& queries) const {
    return origin_distances_.empty() && queries.values.empty();
  }
  void index_sparse_part(const Points& points, std::span<const int32_t> order);
  void add_sparse_part(sdk::SparseRow query, size_t begin, size_t end, double* out) const;

  double p_ = 2;
  double cost_ = 0;
  size_t size_ = 0;
  size_t width_ = 0;
  runtime::UninitializedVector<double> dense_;  // panel by panel, then column by column
  std::vector<double> origin_distances_;  // per position: the distance of its sparse part from zero
  std::vector<size_t> column_starts_;     // per column: its start in positions_ and values_
  std::vector<int32_t> positions_;
  std::vector<double> values_;
};

// The minimum distances from a dense point to each of kPanelSize bounding boxes. For each column,
// `boxes` holds the boxes' lower bounds and then their upper bounds.
std::array<double, kPanelSize> compute_box_distances(std::span<const double> point,
                                                     const double* boxes, double p);

}  // namespace foldwise::kernels
