// Allocates large matrices and distributes their parts among threads.
#include "linear/dense.hpp"

#include <bit>

#include "runtime/parallel_loops.hpp"

namespace foldwise::linear {

Dense allocate_zeros(Index rows, Index cols, const sdk::Context& context) {
  Dense matrix = allocate_matrix(rows, cols);
  const Index parts = std::min(1 + (matrix.size() >> 19), kMaxParts);
  for_each_part(context, matrix.size(), parts, [&](Index, Index begin, Index count) {
    std::fill_n(matrix.data() + begin, count, 0.0);
  });
  return matrix;
}

void mirror_triangle(Eigen::Ref<Dense> matrix, Triangle from, const sdk::Context& context) {
  constexpr Index kBandSize = 16;
  const Index side = matrix.rows();
  const auto cost = static_cast<double>(matrix.size());
  for_each_item(context, (side + kBandSize - 1) / kBandSize, cost, [&](Index band) {
    for (Index i = band * kBandSize; i < side; ++i) {
      for (Index j = band * kBandSize; j < std::min(i, (band + 1) * kBandSize); ++j) {
        if (from == Triangle::kLower) {
          matrix(j, i) = matrix(i, j);
        } else {
          matrix(i, j) = matrix(j, i);
        }
      }
    }
  });
}

Index choose_part_count(double cost, Index items) {
  return static_cast<Index>(
      runtime::parts_for(static_cast<size_t>(cost), std::min(items, kMaxParts)));
}

void for_each_part(const sdk::Context& context, Index items, Index parts, const PartTask& task) {
  runtime::for_each_part(context, items, parts, [&](Index part, Index begin, Index end) {
    task(part, begin, end - begin);
  });
}

void for_each_item(const sdk::Context& context, Index items, double cost,
                   const std::function<void(Index)>& task) {
  for_each_part(context, items, choose_part_count(cost, items),
                [&](Index, Index begin, Index count) {
                  for (Index item = begin; item < begin + count; ++item) task(item);
                });
}

Dense sum_over_parts(const sdk::Context& context, Index items, double cost, Index rows, Index cols,
                     const std::function<void(Index, Index, Index, Dense&)>& add) {
  // A part's own sum must be a small fraction of its work, and all of them must fit in memory.
  const Index elements = std::max<Index>(rows * cols, 1);
  const auto max_parts_by_cost = static_cast<Index>(cost / static_cast<double>(20 * elements));
  const Index max_parts =
      std::max<Index>(2, std::min(max_parts_by_cost, (Index{1} << 23) / elements));
  const Index parts =
      choose_part_count(cost, std::min<Index>(items, std::bit_floor<size_t>(max_parts)));
  return runtime::sum_of_parts(context, items, parts, [&](Index part, Index begin, Index end) {
    Dense sum = allocate_zeros(rows, cols, context);
    add(part, begin, end - begin, sum);
    return sum;
  });
}

}  // namespace foldwise::linear
