// Parallel loops whose partition into parts does not depend on the thread count.
#pragma once

#include <bit>
#include <foldwise/sdk/context.hpp>
#include <vector>

namespace foldwise::runtime {

// Minimum work per parallel part, in nanoseconds. Smaller inputs run on the calling thread.
inline constexpr size_t kPartWork = 200'000;

// The number of parts for `work` nanoseconds, from 1 to `max_parts`. A power of two balances the
// load for most thread counts.
inline size_t parts_for(size_t work, size_t max_parts) {
  return std::max<size_t>(std::min(std::bit_floor(work / kPartWork), max_parts), 1);
}

// Runs task(part, begin, end) over `parts` near-equal ranges of `count` items.
template <class Task>
void for_each_part(const sdk::Context& context, size_t count, size_t parts, const Task& task) {
  context.parallel_for(parts, [&](size_t part) {
    context.check_stop();
    task(part, count * part / parts, count * (part + 1) / parts);
  });
}

// The element-wise sum, in a fixed order, of the tables that compute_table(part, begin, end)
// returns for `parts` ranges of `count` items. A table has data() and size().
template <class ComputeTable>
auto sum_of_parts(const sdk::Context& context, size_t count, size_t parts,
                  const ComputeTable& compute_table) {
  std::vector<decltype(compute_table(0, 0, 0))> tables(parts);
  for_each_part(context, count, parts, [&](size_t part, size_t begin, size_t end) {
    tables[part] = compute_table(part, begin, end);
  });
  const auto size = static_cast<size_t>(tables[0].size());
  for_each_part(context, size, parts_for(size * (parts - 1), size),
                [&](size_t, size_t begin, size_t end) {
                  auto* const __restrict sums = tables[0].data();
                  for (size_t part = 1; part < parts; ++part) {
                    const auto* const terms = tables[part].data();
                    for (size_t index = begin; index < end; ++index) sums[index] += terms[index];
                  }
                });
  return std::move(tables[0]);
}

// Runs task(begin, end) over `count` items that take about `work` nanoseconds in total, and reports
// that work to `context`.
template <class Task>
void parallel_for_blocks(const sdk::Context& context, size_t count, size_t work, const Task& task) {
  if (count == 0) return;
  context.add_work(static_cast<double>(work));
  for_each_part(context, count, parts_for(work, count),
                [&](size_t, size_t begin, size_t end) { task(begin, end); });
}

// The same for task(index).
template <class Task>
void parallel_for_each(const sdk::Context& context, size_t count, size_t work, const Task& task) {
  parallel_for_blocks(context, count, work, [&](size_t begin, size_t end) {
    for (size_t index = begin; index < end; ++index) task(index);
  });
}

// Runs task(col, begin, end) over row ranges of each column, at `cost` nanoseconds per element.
// Each thread gets long contiguous ranges of a dense matrix, so that threads seldom fault on the
// same page.
template <class Task>
void parallel_for_elements(const sdk::Context& context, size_t rows, size_t cols, size_t cost,
                           const Task& task) {
  constexpr size_t kMaxBlocks = 256;
  const size_t element_count = rows * cols;
  const size_t work = std::min(cost * element_count, kMaxBlocks * kPartWork);
  context.add_work(static_cast<double>(cost * element_count - work));
  parallel_for_blocks(context, element_count, work, [&](size_t begin, size_t end) {
    for (size_t col = begin / rows; col * rows < end; ++col) {
      task(col, std::max(begin, col * rows) - col * rows, std::min(end - col * rows, rows));
    }
  });
}

}  // namespace foldwise::runtime
