// Extension of a Cholesky factor, row removal by Givens rotations, and pivoted factorization.
#include "linear/cholesky.hpp"

#include "linalg/cholesky.hpp"
#include "linalg/gemm.hpp"

namespace foldwise::linear {
namespace {

using linalg::kPanelCols;

// The rows before `from` hold the factor, and those from there to `size` hold the matrix.
bool factor_rows(Dense& lower, Index from, Index size, const sdk::Context& context) {
  const auto subtract = [&](auto to, auto a, auto b) {
    Dense product(to.rows(), to.cols());
    linalg::multiply(linalg::view(a), linalg::view(b).transposed(),
                     {product.data(), static_cast<size_t>(product.rows())}, context);
    to -= product;
  };
  return linalg::factor_rows<Dense>(lower.topLeftCorner(size, size), from, subtract, context);
}

}  // namespace

Cholesky::Cholesky(const Dense& matrix, const Vector& added_diagonal, double min_jitter,
                   const sdk::Context& context)
    : jitter_(min_jitter) {
  while (!extend(matrix, added_diagonal, context)) {
    jitter_ = std::max(100 * jitter_, 1e-14);
    if (jitter_ >= 1e3) {
      throw sdk::Failure("the features or weights are too large to fit; scale them first");
    }
  }
}

bool Cholesky::extend(const Dense& rows, const Vector& added_diagonal,
                      const sdk::Context& context) {
  const Index size = rows.cols();
  if (size > lower_.rows()) {
    const Index capacity = size + size_ / 4;
    Dense larger = allocate_zeros(capacity, capacity, context);
    larger.topLeftCorner(size_, size_) = lower_.topLeftCorner(size_, size_);
    lower_ = std::move(larger);
  }
  for (Index j = 0; j < size; ++j) {
    const Index top = std::max(j, size_);
    lower_.col(j).segment(top, size - top) = rows.col(j).tail(size - top);
    if (j < size_) continue;
    const double pivot = lower_(j, j) + added_diagonal[j - size_];
    lower_(j, j) = pivot > 0 ? pivot * (1 + jitter_) : 1.0;
  }
  if (!factor_rows(lower_, size_, size, context)) return false;
  size_ = size;
  return true;
}

// The removed column's subdiagonal part is rotated into the later columns, which shift up and left.
void Cholesky::remove(Index row) {
  const Index trailing_size = --size_ - row;
  if (trailing_size == 0) return;
  Vector removed_column = lower_.col(row).segment(row + 1, trailing_size);
  for (Index j = 0; j < row; ++j) std::copy_n(&lower_(row + 1, j), trailing_size, &lower_(row, j));
  for (Index j = 0; j < trailing_size; ++j) {
    const double* __restrict from = &lower_(row + j + 1, row + j + 1);
    double* __restrict to = &lower_(row + j, row + j);
    double* __restrict remainder = &removed_column[j];
    const double length = std::sqrt(from[0] * from[0] + remainder[0] * remainder[0]);
    const double cosine = from[0] / length;
    const double sine = remainder[0] / length;
    for (Index i = 0; i < trailing_size - j; ++i) {
      to[i] = cosine * from[i] + sine * remainder[i];
      remainder[i] = cosine * remainder[i] - sine * from[i];
    }
  }
}

void Cholesky::solve_in_place(Eigen::Ref<Vector> rhs) const {
  for (Index j = 0; j < size_; ++j) {
    rhs[j] /= lower_(j, j);
    rhs.tail(size_ - j - 1) -= rhs[j] * lower_.col(j).segment(j + 1, size_ - j - 1);
  }
  back_substitute(rhs);
}

void Cholesky::back_substitute(Eigen::Ref<Vector> rhs) const {
  for (Index j = size_ - 1; j >= 0; --j) {
    const auto below = lower_.col(j).segment(j + 1, size_ - j - 1);
    rhs[j] = (rhs[j] - below.dot(rhs.tail(below.size()))) / lower_(j, j);
  }
}

Dense Cholesky::solve(Dense rhs, const sdk::Context& context) const {
  for_each_item(context, rhs.cols(), estimate_solve_cost(size_) * static_cast<double>(rhs.cols()),
                [&](Index k) { solve_in_place(rhs.col(k)); });
  return rhs;
}

Vector Cholesky::multiply(const Vector& v) const {
  Vector out = Vector::Zero(size_);
  for (Index j = 0; j < size_; ++j) {
    const auto column = lower_.col(j).segment(j, size_ - j);
    out.tail(size_ - j) += column.dot(v.tail(size_ - j)) * column;
  }
  return out;
}

double Cholesky::estimate_factor_cost(Index size) {
  const auto side = static_cast<double>(size);
  return side * side * (2 + side / 80);
}

bool eigenvalues_exceed(Dense matrix, double floor, const sdk::Context& context) {
  matrix.diagonal().array() -= floor;
  return factor_rows(matrix, 0, matrix.rows(), context);
}

// As LAPACK's pstrf: the matrix is brought up to date once for each panel of columns.
Dense factor_with_pivoting(const Dense& matrix, double floor, const sdk::Context& context) {
  const Index size = matrix.rows();
  Dense factor = allocate_matrix(size, size);
  Dense remainder = matrix;
  Vector pivots = matrix.diagonal();
  std::vector<Index> pivot_rows;
  for (Index rank = 0;; ++rank) {
    context.check_stop();
    Index best = 0;
    if (!(pivots.maxCoeff(&best) > floor)) return factor.leftCols(rank);
    const Index first = rank - rank % kPanelCols;
    if (rank == first && rank > 0) {
      const Dense negated = -factor.middleCols(rank - kPanelCols, kPanelCols);
      linalg::multiply(linalg::view(factor.middleCols(rank - kPanelCols, kPanelCols)),
                       linalg::view(negated).transposed(),
                       {remainder.data(), static_cast<size_t>(size)}, context,
                       {.accumulate = true, .lower = true});
    }
    Vector column = remainder.col(best);
    column.head(best) = remainder.row(best).head(best);
    column.noalias() -= factor.middleCols(first, rank - first) *
                        factor.row(best).segment(first, rank - first).transpose();
    for (const Index row : pivot_rows) column[row] = 0;
    factor.col(rank) = column / std::sqrt(pivots[best]);
    pivots -= factor.col(rank).cwiseAbs2();
    pivots[best] = 0;
    pivot_rows.push_back(best);
  }
}

}  // namespace foldwise::linear
