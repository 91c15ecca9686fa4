// Dense matrices, and passes over them in parts that never depend on the number of threads.
#pragma once

#include <Eigen/Core>
#include <foldwise/sdk/context.hpp>
#include <foldwise/sdk/pages.hpp>
#include <foldwise/sdk/weights.hpp>
#include <functional>
#include <numeric>

namespace foldwise::linear {

using Dense = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;
using Index = Eigen::Index;

inline double inner_product(const Dense& a, const Dense& b) {
  return a.cwiseProduct(b).sum();
}

// An uninitialised matrix, in huge pages if it is large.
template <class Matrix = Dense>
Matrix allocate_matrix(Index rows, Index cols) {
  Matrix matrix(rows, cols);
  sdk::prefer_huge_pages(matrix.data(), matrix.size() * sizeof(double));
  return matrix;
}

// Row weights as a column; all 1 if `weights` is empty.
template <class Column = Vector>
Column make_weight_vector(std::span<const double> weights, size_t rows) {
  auto vector = allocate_matrix<Column>(static_cast<Index>(rows), 1);
  vector.setOnes();
  std::ranges::copy(weights, vector.data());
  if (!weights.empty()) sdk::require_weight(vector.sum());
  return vector;
}

Dense allocate_zeros(Index rows, Index cols, const sdk::Context& context);

// Copies one triangle of a square matrix onto the other.
enum class Triangle { kLower, kUpper };
void mirror_triangle(Eigen::Ref<Dense> matrix, Triangle from, const sdk::Context& context);

inline constexpr Index kMaxParts = 256;

// The number of parts into which to split `items` items that take `cost` nanoseconds in total.
Index choose_part_count(double cost, Index items);

// Runs task(part, begin, count) over `parts` near-equal runs of items.
using PartTask = std::function<void(Index, Index, Index)>;
void for_each_part(const sdk::Context& context, Index items, Index parts, const PartTask& task);

// Runs task(index) for each of the items, which take about `cost` nanoseconds in all.
void for_each_item(const sdk::Context& context, Index items, double cost,
                   const std::function<void(Index)>& task);

// Adds up, in a fixed order, what add(part, begin, count, sum) gives for each part of the items.
Dense sum_over_parts(const sdk::Context& context, Index items, double cost, Index rows, Index cols,
                     const std::function<void(Index, Index, Index, Dense&)>& add);

// Eigen orders a sum over memory that it does not own by the address, which varies between runs.
inline double sum_in_order(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

}  // namespace foldwise::linear
