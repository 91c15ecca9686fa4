// Documents as bags of term ids, and their conversion to a sparse matrix.
#pragma once

#include <foldwise/sdk/context.hpp>
#include <foldwise/sdk/output.hpp>
#include <vector>

namespace foldwise::text {

// One bag for each document of a chunk. The documents are distinct levels of the text column.
struct Bags {
  [[nodiscard]] size_t size() const { return starts.size() - 1; }
  [[nodiscard]] size_t bytes() const { return 8 * (starts.size() + ids.size()); }
  [[nodiscard]] std::span<int32_t> operator[](size_t bag) {
    return std::span(ids).subspan(starts[bag], starts[bag + 1] - starts[bag]);
  }
  // Ends the current bag, which holds the ids appended since the previous call.
  void end_bag() { starts.push_back(ids.size()); }
  // Sorts each bag, whose ids are below `limit`, and replaces repeats with counts.
  void sort_and_count(size_t limit);

  std::vector<size_t> starts{0};
  std::vector<int32_t> ids;
  std::vector<uint32_t> counts;  // parallel to `ids`, after sort_and_count()
};

// How the term ids of sorted and counted bags map to matrix columns.
struct ColumnMapping {
  size_t cols = 0;
  std::span<const int32_t>
      column_by_id;  // each id's, or negative for none; if empty, the id itself
  bool binary = false;
};

// Writes one row of counts for each of `document_indices`, which index the bags of all `chunks` in
// order. A missing value gives an empty row.
sdk::SparseOutput write_counts(std::span<const Bags> chunks,
                               std::span<const double> document_indices,
                               const ColumnMapping& mapping, const sdk::Output& out,
                               const sdk::Context& context);

}  // namespace foldwise::text
