// Finds Euclidean neighbours by a single-precision matrix product with a bound on its error.
//
// The product only rules rows out. The few that it cannot are evaluated by coordinate differences
// in double precision, so a list is as exact as a full scan's.
#pragma once

#include "linalg/gemm.hpp"
#include "neighbors/neighbor_list.hpp"

namespace foldwise::neighbors {

// For points without a sparse part.
class GemmPrefilter {
 public:
  GemmPrefilter(const kernels::Points& points, const sdk::Context& context);

  // Estimated nanoseconds that one distance takes.
  static double estimate_cost(size_t width) { return 0.08 + 0.024 * static_cast<double>(width); }

  // False if a square is too large for single precision.
  [[nodiscard]] bool is_usable() const { return usable_; }
  [[nodiscard]] size_t bytes() const {
    return packed_.bytes() + norm_lower_bounds_.size() * sizeof(float);
  }

  // Fills `lists`, k at a time, for the queries from `first` on.
  void search(const kernels::Points& points, const kernels::Points& queries, size_t first, size_t k,
              std::span<Neighbor> lists, const sdk::Context& context) const;

 private:
  class CandidateSet;

  std::vector<double> center_;  // errors grow with the distance from it
  linalg::Packed packed_;
  float relative_error_;                       // of a squared distance, relative to P + Q
  runtime::Aligned<float> norm_lower_bounds_;  // P (1 - error) per row; padded with NaN
  bool usable_ = true;
};

}  // namespace foldwise::neighbors
