// The matrices that this plugin works in. A set of vectors is a matrix with one in each row.
#pragma once

#include <Eigen/Core>

#include "linalg/gemm.hpp"

namespace foldwise::decomposition {

using Dense = Eigen::MatrixXd;
using linalg::view;

inline constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

// One entry of each of kPanelWidth vectors, so that one pass over a matrix multiplies them all.
inline constexpr size_t kPanelWidth = 16;
using Panel = Eigen::Array<double, kPanelWidth, 1>;

// The assumed throughput of a dense matrix product.
inline constexpr double kDenseMultipliesPerNanosecond = 16;

// Returns the product a b, or only its lower triangle if `lower` is true.
inline Dense multiply_dense(linalg::View<double> a, linalg::View<double> b,
                            const sdk::Context& context, bool lower = false) {
  context.add_work(static_cast<double>(a.rows * a.cols) * b.cols / kDenseMultipliesPerNanosecond /
                   (lower ? 2 : 1));
  Dense out(a.rows, b.cols);
  linalg::multiply(a, b, {out.data(), a.rows}, context, {.lower = lower, .splits = true});
  return out;
}

}  // namespace foldwise::decomposition
