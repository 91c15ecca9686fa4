// Sums over the elements of a matrix, in an order that does not depend on the thread count.
#pragma once

#include <array>
#include <foldwise/sdk/data.hpp>
#include <utility>
#include <vector>

#include "runtime/parallel_loops.hpp"

namespace foldwise::columns {

#ifdef __AVX__
inline constexpr size_t kRegisterLanes = 4;
#else
inline constexpr size_t kRegisterLanes = 2;
#endif
using Register = double __attribute__((vector_size(kRegisterLanes * sizeof(double))));

// The sum of term(0) to term(count - 1), in a fixed order that the compiler can vectorise.
template <class Term>
auto sum_of(size_t count, const Term& term) {
  using Total = decltype(term(count));
  constexpr size_t kLanes = sizeof(Total) <= sizeof(double) ? 8 : 4;
  std::array<Total, kLanes> lanes{};
  size_t i = 0;
  if constexpr (std::is_same_v<Total, double>) {
    // Without explicit vector types, the compiler gives each lane a register of its own and
    // shuffles the terms.
    std::array<Register, kLanes / kRegisterLanes> sums{};
    for (; i + kLanes <= count; i += kLanes) {
#pragma GCC unroll 4
      for (size_t r = 0; r < sums.size(); ++r) {
        sums[r] += [&]<size_t... K>(std::index_sequence<K...>) __attribute__((always_inline)) {
          return Register{term(i + r * kRegisterLanes + K)...};
        }(std::make_index_sequence<kRegisterLanes>());
      }
    }
    lanes = std::bit_cast<decltype(lanes)>(sums);
  } else {
    for (; i + kLanes <= count; i += kLanes) {
#pragma GCC unroll 8
      for (size_t k = 0; k < kLanes; ++k) lanes[k] += term(i + k);
    }
  }
  Total sum{};
  for (; i < count; ++i) sum += term(i);
  for (const Total& lane : lanes) sum += lane;
  return sum;
}

// Returns a table of `size` totals. The `count` items, which take about `work` nanoseconds in
// total, are split into parts of at least `min_part_size` items, and add(begin, end, table)
// accumulates one part.
template <class Total, class Add>
std::vector<Total> sum_in_parts(const sdk::Context& context, size_t count, size_t min_part_size,
                                size_t work, size_t size, const Add& add) {
  const size_t max_parts_by_work = work / std::max(runtime::kPartWork, 4 * size * sizeof(Total));
  const size_t parts =
      std::clamp<size_t>(std::min(max_parts_by_work, count / min_part_size), 1, 64);
  context.add_work(static_cast<double>(work));
  return runtime::sum_of_parts(context, count, parts, [&](size_t, size_t begin, size_t end) {
    std::vector<Total> table(size);
    add(begin, end, table.data());
    return table;
  });
}

// For each column of dense `x`, the sum of reduce(col, begin, end) over cache-sized row blocks.
template <class Reduce>
auto reduce_row_blocks(const sdk::Matrix& x, const sdk::Context& context, const Reduce& reduce) {
  constexpr size_t kBlockRows = 16384;
  const size_t block_count = (x.rows() + kBlockRows - 1) / kBlockRows;
  std::vector<decltype(reduce(0, 0, 0))> parts(block_count * x.cols());
  runtime::parallel_for_each(context, parts.size(), x.values().size(), [&](size_t index) {
    parts[index] = reduce(index / block_count, index % block_count * kBlockRows,
                          std::min(x.rows(), (index % block_count + 1) * kBlockRows));
  });
  decltype(parts) columns(x.cols());
  for (size_t index = 0; index < parts.size(); ++index)
    columns[index / block_count] += parts[index];
  return columns;
}

// For each column of sparse `x`, `group_count` sums of term(row, col, value). A row contributes to
// the sum with index get_group(row).
template <class Total, class GetGroup, class Term>
std::vector<Total> sum_sparse_by_group(const sdk::Matrix& x, const sdk::Context& context,
                                       size_t group_count, const GetGroup& get_group,
                                       const Term& term) {
  const auto add = [&](size_t begin, size_t end, Total* __restrict table) {
    for (size_t i = begin; i < end; ++i) {
      const auto [cols, values] = x.row(i);
      const size_t group = get_group(i);
      for (size_t k = 0; k < values.size(); ++k) {
        table[cols[k] * group_count + group] += term(i, cols[k], values[k]);
      }
    }
  };
  return sum_in_parts<Total>(context, x.rows(), 1, 2 * x.values().size(), x.cols() * group_count,
                             add);
}

// For each column, the total of term(row, col, value) over its stored elements.
template <class Total, class Term>
std::vector<Total> tally(const sdk::Matrix& x, const sdk::Context& context, const Term& term) {
  if (x.sparse()) return sum_sparse_by_group<Total>(x, context, 1, [](size_t) { return 0; }, term);
  return reduce_row_blocks(x, context, [&](size_t j, size_t begin, size_t end) {
    const double* const elements = x.column(j).data() + begin;
    return sum_of(end - begin, [&](size_t k) -> Total { return term(begin + k, j, elements[k]); });
  });
}

// Sums term(row, col, value) by column and class, at index col * class count + class.
template <class Term>
std::vector<double> sum_by_class(const sdk::Dataset& train, const sdk::Context& context,
                                 const Term& term) {
  const sdk::Matrix& x = train.x;
  const size_t classes = train.classes.size();
  const auto label = [&](size_t row) { return static_cast<int32_t>(train.y[row]); };
  if (x.sparse()) return sum_sparse_by_group<double>(x, context, classes, label, term);
  // Several columns at once, so that additions to one sum do not wait for each other.
  constexpr size_t kColumnsPerPass = 8;
  const auto add_columns = [&](size_t first, size_t begin, size_t end, double* __restrict table) {
    const size_t count = std::min(kColumnsPerPass, x.cols() - first);
    const size_t row_count = x.rows();
    const double* const elements = x.column(first).data();
    const size_t prefetch_distance = first + 2 * kColumnsPerPass <= x.cols() ? kColumnsPerPass : 0;
    for (size_t i = begin; i < end; ++i) {
      // Short columns end before the hardware prefetcher would start.
      if (prefetch_distance > 0)
        __builtin_prefetch(elements + (prefetch_distance + i % kColumnsPerPass) * row_count + i);
      double* const sums = table + first * classes + label(i);
#pragma GCC unroll 8
      for (size_t c = 0; c < kColumnsPerPass; ++c) {
        if (c < count) sums[c * classes] += term(i, first + c, elements[c * row_count + i]);
      }
    }
  };
  const auto add = [&](size_t begin, size_t end, double* table) {
    const size_t block =
        kColumnsPerPass * (1 + runtime::kPartWork / kColumnsPerPass / (end - begin + 1));
    context.parallel_blocks(x.cols(), block, [&](size_t first, size_t last) {
      for (; first < last; first += kColumnsPerPass) add_columns(first, begin, end, table);
    });
  };
  return sum_in_parts<double>(context, x.rows(), 4096, x.values().size(), x.cols() * classes, add);
}

}  // namespace foldwise::columns
