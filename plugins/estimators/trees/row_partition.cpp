// Partitions a node's rows, and its presorted entries with them, by stable partitions.
#include "trees/row_partition.hpp"

#include <algorithm>
#include <memory>

#include "tree_building/stable_partition.hpp"
#include "trees/entry_sort.hpp"

namespace foldwise::trees {
namespace {

constexpr uint32_t kNoPosition = 0xffffffff;
constexpr uint32_t kRightChildFlag = 0x80000000;  // added to an index
// For smaller nodes, sorting is faster than maintaining the presorted order.
constexpr size_t kMinPresortedRows = 6;
constexpr size_t kElementsPerTask = 1 << 16;

bool can_presort(const RankEncodedColumn& column) {
  return column.zero_code == kUnusedCode;
}

void partition_sorted_entries(std::span<Entry> entries, const uint32_t* indices, Entry* scratch) {
  // A constant column is never read again, except to find it constant.
  if (get_code(entries.front()) == get_code(entries.back())) return;
  const size_t right = tree_building::stable_partition_copy(
      entries.size(),
      [=](size_t i) { return make_entry(get_code(entries[i]), indices[get_index(entries[i])]); },
      [](size_t, Entry entry) { return (entry & kRightChildFlag) != 0; }, scratch, entries.data());
  std::transform(scratch, scratch + right, entries.last(right).begin(),
                 [](Entry entry) { return entry - kRightChildFlag; });
}

}  // namespace

RowPartition::RowPartition(const RankEncodedMatrix& data, bool presort, const sdk::Context& context)
    : data_(&data),
      context_(&context),
      rows_(data.rows + 1),
      positions_(data.any_sparse_entries ? data.rows : 0),
      sorted_(presort ? data.columns.size() : 0) {
  for (uint32_t col = 0; col < sorted_.size(); ++col) {
    if (can_presort(data.columns[col])) presorted_.push_back(col);
  }
}

size_t RowPartition::estimate_presorted_bytes(const RankEncodedMatrix& data) {
  return sizeof(Entry) * data.rows * std::ranges::count_if(data.columns, can_presort);
}

RowRange RowPartition::start_tree(std::span<const double> weights) {
  uint32_t count = 0;
  for (uint32_t row = 0; row < weights.size(); ++row) {
    if (data_->any_sparse_entries) {
      positions_[row].store(weights[row] > 0 ? count : kNoPosition, std::memory_order_relaxed);
    }
    rows_[count] = row;
    count += weights[row] > 0 ? 1 : 0;
  }
  context_->parallel_blocks(
      presorted_.size(), 1 + kElementsPerTask / count, [&](size_t k, size_t end) {
        context_->check_stop();
        std::vector<Entry> scratch(count);
        for (; k < end; ++k) {
          const uint32_t* codes = data_->columns[presorted_[k]].dense_codes.data();
          std::vector<Entry>& entries = sorted_[presorted_[k]];
          entries.resize(count);
          for (size_t i = 0; i < count; ++i) entries[i] = make_entry(codes[rows_[i]], i);
          sort_entries(entries, scratch);
        }
      });
  return {0, count};
}

std::span<Entry> RowPartition::get_sorted_entries(size_t column, RowRange node) {
  if (sorted_.empty() || sorted_[column].empty() || node.size() < kMinPresortedRows) return {};
  return {&sorted_[column][node.begin], node.size()};
}

uint32_t RowPartition::split_node(RowRange node, const uint8_t* flags, bool may_split_children,
                                  Entry* scratch, uint32_t* indices) {
  const size_t count = node.size();
  uint32_t* node_rows = &rows_[node.begin];
  const size_t right_count = tree_building::stable_partition_copy(
      count, [node_rows](size_t i) { return node_rows[i]; },
      [flags](size_t i, uint32_t) { return flags[i] != 0; }, indices, node_rows);
  std::copy_n(indices, right_count, node_rows + (count - right_count));
  for (uint32_t i = node.begin; data_->any_sparse_entries && i < node.end; ++i) {
    positions_[rows_[i]].store(i, std::memory_order_relaxed);
  }
  const auto middle = static_cast<uint32_t>(node.end - right_count);
  if (presorted_.empty() || !may_split_children ||
      std::max(right_count, count - right_count) < kMinPresortedRows) {
    return middle;
  }

  for (uint32_t i = 0, right = 0; i < count; right += flags[i++]) {
    const uint32_t mask = 0 - uint32_t{flags[i]};
    indices[i] = ((right + kRightChildFlag) & mask) | ((i - right) & ~mask);
  }
  // Only a large node is worth several tasks, each with its own scratch buffer.
  const size_t columns = count < kElementsPerTask / 4 ? presorted_.size() : 4;
  context_->parallel_blocks(presorted_.size(), columns, [&](size_t k, size_t end) {
    const auto task_scratch =
        k > 0 ? std::make_unique_for_overwrite<Entry[]>(right_count + 1) : nullptr;
    for (; k < end; ++k) {
      partition_sorted_entries(get_sorted_entries(presorted_[k], node), indices,
                               task_scratch ? task_scratch.get() : scratch);
    }
  });
  return middle;
}

}  // namespace foldwise::trees
