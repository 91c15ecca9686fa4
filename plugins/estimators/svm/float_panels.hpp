// Squared distances in single precision, which take half the time and half the memory.
//
// Each dense element is centered on a median of its column and then rounded to float, so the
// distances are those of slightly moved points and the kernel matrix stays positive definite.
#pragma once

#include "kernels/panels.hpp"
#include "svm/kernel.hpp"

namespace foldwise::svm {

struct FloatRounding {
  FloatRounding() = default;
  explicit FloatRounding(const kernels::Points& points);

  // The centres, if no element moves by more than 3e-5 of the kernel's width; else none. Only the
  // RBF kernel qualifies: the others recover dot products from distances, which magnifies any
  // error.
  [[nodiscard]] std::span<const double> select_centres(const Kernel& kernel) const {
    if (kernel.kind != KernelKind::kRbf || kernel.gamma * max_deviation * max_deviation > 0x1p18)
      return {};
    return centres;
  }

  std::vector<double> centres;  // of the dense columns; none if rounding would not be faster
  double max_deviation = 0;     // maximum distance of an element from its centre
};

// As kernels::Panels for p = 2, with the same guarantee of bitwise reproducible distances.
class FloatPanels {
 public:
  FloatPanels(const kernels::Points& points, std::span<const int32_t> order,
              std::span<const double> centres);

  [[nodiscard]] size_t bytes() const { return elements_.size() * sizeof(float) + sparse_.bytes(); }
  [[nodiscard]] double cost() const;
  [[nodiscard]] std::span<const double> centres() const { return centres_; }
  void compute_distances(const kernels::Points& queries, std::span<const int32_t> group,
                         size_t begin, size_t end, float* const* out) const;

 private:
  std::vector<double> centres_;
  kernels::Aligned<float> elements_;  // panel by panel, then column by column
  kernels::Panels sparse_;
  bool has_sparse_part_;
};

}  // namespace foldwise::svm
