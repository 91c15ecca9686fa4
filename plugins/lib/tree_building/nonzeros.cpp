// Branchless extraction of a column's nonzeros, and their radix sort.
#include "tree_building/nonzeros.hpp"

#include <algorithm>
#include <bit>

#include "columns/radix_sort.hpp"

namespace foldwise::tree_building {
namespace {

// An integer that orders as the value does. Negation, unlike inversion, keeps low zero bits zero.
uint64_t make_sort_key(double value) {
  constexpr uint64_t kSign = uint64_t{1} << 63;
  const auto bits = std::bit_cast<uint64_t>(value);
  const uint64_t negative = 0 - (bits >> 63);
  return kSign + (((bits & ~kSign) ^ negative) - negative);
}

}  // namespace

std::vector<ColumnEntry> collect_nonzeros(const columns::Cells& column) {
  const auto values = column.stored;
  std::vector<ColumnEntry> entries(values.size() - std::count(values.begin(), values.end(), 0.0) +
                                   1);
  size_t count = 0;
  for (uint32_t i = 0; i < values.size(); ++i) {
    entries[count] = {values[i], column.rows.empty() ? i : static_cast<uint32_t>(column.rows[i])};
    count += values[i] != 0 ? 1 : 0;
  }
  entries.pop_back();
  return entries;
}

void sort_by_value(std::vector<ColumnEntry>& entries) {
  const auto less = [](const ColumnEntry& a, const ColumnEntry& b) { return a.value < b.value; };
  if (entries.size() < 128) return std::stable_sort(entries.begin(), entries.end(), less);
  uint64_t differing_bits = 0;
  for (const ColumnEntry& entry : entries)
    differing_bits |= make_sort_key(entry.value) ^ make_sort_key(entries[0].value);
  // The top 40 bits hold all of a float and nearly always determine the order of doubles.
  std::vector<ColumnEntry> scratch;
  const auto sort_on_bits = [&](uint64_t bits) {
    columns::radix_sort(std::span(entries), scratch, bits,
                        [](const ColumnEntry& entry) { return make_sort_key(entry.value); });
  };
  sort_on_bits(differing_bits >> 24 << 24);
  if (!std::is_sorted(entries.begin(), entries.end(), less)) sort_on_bits(differing_bits);
}

}  // namespace foldwise::tree_building
