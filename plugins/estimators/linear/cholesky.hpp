// Cholesky factors that can gain and lose rows.
#pragma once

#include "linear/dense.hpp"

namespace foldwise::linear {

// If the matrix is singular to working precision, its diagonal is multiplied by 1 + jitter, with
// increasing jitter, until it is not. The jitter is relative, so the result does not depend on the
// scale of the columns. Only lower triangles are read.
class Cholesky {
 public:
  Cholesky() = default;
  Cholesky(const Dense& matrix, const Vector& added_diagonal, double min_jitter,
           const sdk::Context& context);

  // Appends the matrix's next rows. False if they make it singular; the factor is then as it was.
  bool extend(const Dense& rows, const Vector& added_diagonal, const sdk::Context& context);
  // Takes a row and its column out of the matrix.
  void remove(Index row);

  // The matrix's inverse times `rhs`, and the matrix itself times `v`.
  void solve_in_place(Eigen::Ref<Vector> rhs) const;
  [[nodiscard]] Dense solve(Dense rhs, const sdk::Context& context) const;
  [[nodiscard]] Vector multiply(const Vector& v) const;

  [[nodiscard]] Dense lower() const {
    return lower_.topLeftCorner(size_, size_).triangularView<Eigen::Lower>();
  }
  // Multiplies by the inverse of lower()'s transpose.
  void back_substitute(Eigen::Ref<Vector> rhs) const;

  // Estimated nanoseconds of a factorization, and of one solve, product or row removal.
  static double estimate_factor_cost(Index size);
  static double estimate_solve_cost(Index size) {
    return 0.2 * static_cast<double>(size * (size + 100));
  }

 private:
  Dense lower_;  // may be larger than size_, to allow growth
  Index size_ = 0;
  double jitter_ = 0;
};

// True if every eigenvalue exceeds `floor`.
bool eigenvalues_exceed(Dense matrix, double floor, const sdk::Context& context);

// A matrix F of full column rank with F F' = matrix, by Cholesky's method with pivoting. It ends at
// the first pivot that does not exceed `floor`.
Dense factor_with_pivoting(const Dense& matrix, double floor, const sdk::Context& context);

}  // namespace foldwise::linear
