// Sorts and counts each bag once, however many rows share it.
#include "text/bags.hpp"

#include <bit>
#include <cmath>

#include "columns/cells.hpp"
#include "columns/radix_sort.hpp"

namespace foldwise::text {
namespace {

constexpr size_t kMaxShortBagSize = 48;

// Rank sort: each id's index is the number of smaller ids. Quadratic, but vectorised and
// branch-free. Duplicates get the same index, and the gaps that they leave are filled from the
// left.
void sort_short_bag(std::span<int32_t> ids) {
  std::array<int32_t, kMaxShortBagSize> copy;
  copy.fill(INT32_MAX);
  std::ranges::copy(ids, copy.begin());
  std::ranges::fill(ids, 0);
  const size_t padded = (ids.size() + 7) / 8 * 8;
  for (size_t k = 0; k < ids.size(); ++k) {
    int32_t smaller = 0;
    for (size_t other = 0; other < padded; ++other) smaller += copy[other] < copy[k] ? 1 : 0;
    ids[smaller] = copy[k];
  }
  for (size_t k = 1; k < ids.size(); ++k) ids[k] = std::max(ids[k], ids[k - 1]);
}

// Run-length encodes the sorted `ids` into `distinct_ids`, which may overlap their start, and
// `counts`. Returns the number of distinct ids.
size_t count_runs(std::span<const int32_t> ids, int32_t* distinct_ids, uint32_t* counts) {
  size_t distinct = 0;
  uint32_t run_length = 0;
  int32_t previous = -1;
  for (const int32_t id : ids) {
    const auto repeats = static_cast<uint32_t>(id == previous);
    distinct += 1 - repeats;
    run_length = run_length * repeats + 1;
    distinct_ids[distinct - 1] = previous = id;
    counts[distinct - 1] = run_length;
  }
  return distinct;
}

}  // namespace

void Bags::sort_and_count(size_t limit) {
  counts.resize(ids.size());
  std::vector<int32_t> scratch;
  size_t used = 0;
  for (size_t bag = 0; bag < size(); ++bag) {
    const std::span<int32_t> bag_ids = (*this)[bag];
    if (bag_ids.size() <= kMaxShortBagSize) {
      sort_short_bag(bag_ids);
    } else {
      columns::radix_sort(bag_ids, scratch, (uint64_t{1} << std::bit_width(limit)) - 1,
                          [](int32_t id) { return id; });
    }
    starts[bag] = used;
    used += count_runs(bag_ids, ids.data() + used, counts.data() + used);
  }
  starts.back() = used;
  ids.resize(used);
  counts.resize(used);
}

sdk::SparseOutput write_counts(std::span<const Bags> chunks,
                               std::span<const double> document_indices,
                               const ColumnMapping& mapping, const sdk::Output& out,
                               const sdk::Context& context) {
  struct Bag {
    const int32_t* ids;
    const uint32_t* counts;
    size_t entries;  // of its row
  };
  const auto get_column = [&](int32_t id) {
    return mapping.column_by_id.empty() ? id : mapping.column_by_id[id];
  };
  std::vector<size_t> first_indices{0};
  for (const Bags& chunk : chunks) first_indices.push_back(first_indices.back() + chunk.size());
  std::vector<Bag> bags(first_indices.back() + 1);  // the last is for a missing value
  context.parallel_for(chunks.size(), [&](size_t r) {
    const Bags& chunk = chunks[r];
    for (size_t bag = 0; bag < chunk.size(); ++bag) {
      const auto ids = std::span(chunk.ids).subspan(chunk.starts[bag],
                                                    chunk.starts[bag + 1] - chunk.starts[bag]);
      const size_t entries =
          std::ranges::count_if(ids, [&](int32_t id) { return get_column(id) >= 0; });
      bags[first_indices[r] + bag] = {ids.data(), chunk.counts.data() + chunk.starts[bag], entries};
    }
  });

  const auto get_bag = [&](size_t row) {
    return std::isnan(document_indices[row]) ? bags.back()
                                             : bags[static_cast<size_t>(document_indices[row])];
  };
  size_t entries = 0;
  for (size_t i = 0; i < document_indices.size(); ++i) entries += get_bag(i).entries;
  const sdk::SparseOutput csr = out.sparse(mapping.cols, entries);
  csr.row_starts[0] = 0;
  for (size_t i = 0; i < document_indices.size(); ++i) {
    csr.row_starts[i + 1] = csr.row_starts[i] + static_cast<int64_t>(get_bag(i).entries);
  }
  runtime::parallel_for_each(context, document_indices.size(), 3 * entries, [&](size_t i) {
    const Bag bag = get_bag(i);
    // A term that has no column is overwritten by the next, which avoids a branch.
    for (int64_t k = 0, position = csr.row_starts[i], end = csr.row_starts[i + 1]; position < end;
         ++k) {
      const int32_t col = get_column(bag.ids[k]);
      csr.indices[position] = col;
      csr.values[position] = mapping.binary ? 1 : bag.counts[k];
      position += col >= 0 ? 1 : 0;
    }
  });
  return csr;
}

}  // namespace foldwise::text
