// The eigenpairs of a symmetric positive semi-definite matrix.
//
// Eigen's solver always computes every eigenvector, on one thread, and cannot be cancelled. This
// one computes only the requested ones, which for PCA is most of the saving.
#pragma once

#include <array>
#include <memory>
#include <mutex>

#include "decomposition/dense.hpp"

namespace foldwise::decomposition {

// Eigenvalues in descending order, and the leading eigenvectors, one per row.
struct Spectrum {
  std::vector<double> values;
  Dense vectors;
};

// One QL step: a rotation of rows i and i + 1 for each i from last - 1 down to first.
struct QlSweep {
  size_t first;
  size_t last;
  std::vector<std::array<double, 2>> rotations;  // cosine, sine
};

class Eigenpairs {
 public:
  // Computes all eigenvalues. Reads only the lower triangle of `matrix`.
  Eigenpairs(const Dense& matrix, const sdk::Context& context);

  // The approximate run time of the constructor, in nanoseconds.
  static double estimate_cost(double size) { return size * size * (size / 24 + 15); }

  [[nodiscard]] size_t bytes() const;
  [[nodiscard]] const std::vector<double>& values() const { return values_; }
  // Every value and `count` vectors, none of which depends on `count`.
  [[nodiscard]] Spectrum compute_leading(size_t count, const sdk::Context& context) const;

 private:
  using Vectors = std::shared_ptr<const std::vector<Panel>>;

  [[nodiscard]] Vectors get_vector_panel(size_t panel, const sdk::Context& context) const;
  void back_transform(std::span<Panel> rows, size_t last_index, const sdk::Context& context) const;

  Dense reflections_;  // below the diagonal of column j, the v of the j-th reflection I - v v'
  std::vector<QlSweep> sweeps_;
  std::vector<double> values_;
  std::vector<size_t> diagonal_indices_;  // of each value on the diagonal
  // Eigenvectors that some candidate has requested, by panel. They are computed outside the lock.
  mutable std::vector<Vectors> cached_panels_;
  std::unique_ptr<std::mutex> mutex_ = std::make_unique<std::mutex>();
};

}  // namespace foldwise::decomposition
