// Sorts each column once and replaces its values by their ranks.
#include "trees/rank_encoded_matrix.hpp"

#include <algorithm>

#include "tree_building/nonzeros.hpp"
#include "trees/entry_sort.hpp"

namespace foldwise::trees {
namespace {

// Replaces encode_float() codes by their ranks, and returns the value of each rank.
std::vector<float> convert_to_ranks(std::vector<uint32_t>& codes) {
  std::vector<Entry> entries(codes.size());
  std::vector<Entry> scratch(codes.size());
  for (size_t i = 0; i < codes.size(); ++i) entries[i] = make_entry(codes[i], i);
  sort_entries(entries, scratch);
  std::vector<float> values;
  uint32_t last = kMissingCode;
  for (const Entry entry : entries) {
    if (get_code(entry) == kMissingCode) break;
    if (get_code(entry) != last) values.push_back(decode_float(last = get_code(entry)));
    codes[get_index(entry)] = values.size() - 1;
  }
  return values;
}

RankEncodedColumn encode_column(const std::vector<tree_building::ColumnEntry>& nonzeros,
                                const sdk::Matrix& x, bool ranked) {
  RankEncodedColumn column;
  std::vector<uint32_t> codes(nonzeros.size() + 1, encode_float(0));  // per nonzero, then for zero
  for (size_t i = 0; i < nonzeros.size(); ++i) {
    codes[i] = encode_float(static_cast<float>(nonzeros[i].value));
    column.has_missing |= codes[i] == kMissingCode;
  }
  if (ranked) column.values = convert_to_ranks(codes);

  const size_t rows = x.rows();
  if (4 * nonzeros.size() <= 3 * rows) column.zero_code = codes.back();
  column.has_sparse_entries = 8 * nonzeros.size() <= rows;
  for (size_t i = 0; column.has_sparse_entries && i < nonzeros.size(); ++i) {
    if (codes[i] != column.zero_code)
      column.sparse_entries.push_back(make_entry(codes[i], nonzeros[i].row));
  }
  if (x.sparse() && 64 * nonzeros.size() < rows) return column;
  if (column.zero_code != kUnusedCode) {
    column.nonzero_mask.resize(rows / 64 + 1);
    for (size_t i = 0; i < nonzeros.size(); ++i) {
      const uint32_t row = nonzeros[i].row;
      if (codes[i] != column.zero_code) column.nonzero_mask[row / 64] |= uint64_t{1} << (row % 64);
    }
    column.single_nonzero_code = codes[0];
    if (std::all_of(codes.begin(), codes.end() - 1, [&](auto code) { return code == codes[0]; })) {
      return column;
    }
  }
  column.dense_codes.assign(rows, codes.back());
  for (size_t i = 0; i < nonzeros.size(); ++i) column.dense_codes[nonzeros[i].row] = codes[i];
  return column;
}

}  // namespace

RankEncodedMatrix::RankEncodedMatrix(const sdk::Matrix& x, bool ranked, const sdk::Context& context)
    : rows(x.rows()), columns(x.cols()) {
  const columns::ByColumn by_column(x);
  context.parallel_blocks(x.cols(), 1 + 8192 / rows, [&](size_t begin, size_t end) {
    context.check_stop();
    for (size_t j = begin; j < end; ++j)
      columns[j] = encode_column(tree_building::collect_nonzeros(by_column[j]), x, ranked);
  });
  any_sparse_entries = std::ranges::any_of(columns, &RankEncodedColumn::has_sparse_entries);
  context.add_work((ranked ? 15.0 : 5.0) * static_cast<double>(x.values().size()));
}

size_t RankEncodedMatrix::bytes() const {
  size_t total = 0;
  for (const RankEncodedColumn& column : columns) {
    total += sizeof column + 4 * (column.values.size() + column.dense_codes.size()) +
             8 * (column.sparse_entries.size() + column.nonzero_mask.size());
  }
  return total;
}

}  // namespace foldwise::trees
