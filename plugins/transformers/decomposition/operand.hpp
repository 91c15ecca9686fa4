// The matrix to decompose, minus its column means, transposed if necessary so that it has no more
// rows than columns.
//
// Call that matrix T. Its leading left singular vectors are the eigenvectors of T T', the smaller
// of the two Gram matrices. T is never formed: dense input is centred as it is multiplied, and
// sparse input is corrected afterwards.
#pragma once

#include <optional>

#include "columns/cells.hpp"
#include "decomposition/dense.hpp"

namespace foldwise::decomposition {

// Dense `x` less the column means `mean`.
linalg::View<double> centered_view(const sdk::Matrix& x, std::span<const double> mean);

class Operand {
 public:
  // `mean` holds the column means, or zeros if `centered` is false.
  Operand(const sdk::Matrix& x, std::span<const double> mean, bool centered,
          const sdk::Context& context);

  // Whether the input has more columns than rows, so that T is not transposed.
  [[nodiscard]] bool is_wide() const { return x_.cols() > x_.rows(); }
  [[nodiscard]] size_t size() const { return std::min(x_.rows(), x_.cols()); }

  [[nodiscard]] bool sparse() const { return x_.sparse(); }
  // T, for a dense input.
  [[nodiscard]] linalg::View<double> dense() const;

  // The approximate nanoseconds of gram(), and of multiply_by_gram() for `count` vectors.
  [[nodiscard]] double estimate_gram_cost() const;
  [[nodiscard]] double estimate_pass_cost(size_t count) const;

  // T T'; only its lower triangle is meaningful.
  [[nodiscard]] Dense gram() const;
  // vectors T T'
  [[nodiscard]] Dense multiply_by_gram(const Dense& vectors) const;
  // vectors T, for an input that is wide or dense.
  [[nodiscard]] Dense multiply_by_operand(const Dense& vectors) const;

 private:
  [[nodiscard]] size_t long_dimension() const { return std::max(x_.rows(), x_.cols()); }
  [[nodiscard]] Dense compute_sparse_gram() const;
  // A column of sparse T, before centring.
  [[nodiscard]] sdk::SparseRow get_sparse_column(size_t index) const;
  // Makes each of `vectors` sum to zero if the input is wide and centred.
  [[nodiscard]] Dense center_vectors(Dense vectors) const;

  sdk::Matrix x_;
  std::span<const double> mean_;
  bool centered_;
  sdk::Context context_;
  std::optional<columns::ByColumn> by_column_;
};

// A dense operand in single precision, whose passes take less than half the time.
class SinglePrecisionOperand {
 public:
  SinglePrecisionOperand(const Operand& operand, const sdk::Context& context);

  [[nodiscard]] Dense multiply_by_gram(const Dense& vectors) const;

 private:
  linalg::Packed packed_;            // T
  linalg::Packed packed_transpose_;  // T'
  size_t long_dimension_;
  sdk::Context context_;
};

}  // namespace foldwise::decomposition
