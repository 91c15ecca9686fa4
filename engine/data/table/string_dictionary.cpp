#include "engine/data/table/string_dictionary.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <numeric>

#include "engine/platform/message/error.hpp"

namespace foldwise {
namespace {

std::vector<double> allocate_codes(size_t rows) {
  if (rows > std::numeric_limits<int32_t>::max()) {
    fail(FW_BAD_DATA, "a column of words must have fewer than 2^31 rows");
  }
  return make_large_vector<double>(rows);
}

// Most strings are so short that calling memcmp would dominate. Comparing their first and last
// words, which may overlap, covers all their bytes.
[[gnu::always_inline]] inline bool is_same_text(std::string_view a, std::string_view b) {
  const size_t size = a.size();
  if (size != b.size() || size == 0 || size > 16) return a == b;
  const auto same = [&](size_t position, auto word) {
    return std::memcmp(&a[position], &b[position], sizeof word) == 0;
  };
  if (size >= 8) return same(0, uint64_t{}) && same(size - 8, uint64_t{});
  if (size >= 4) return same(0, uint32_t{}) && same(size - 4, uint32_t{});
  return a[0] == b[0] && a[size / 2] == b[size / 2] && a[size - 1] == b[size - 1];
}

// Assigns member by member: a copy through the stack would cause a store-forwarding stall.
[[gnu::always_inline]] inline void append_entry(std::vector<DictionaryEntry>& entries,
                                                const DictionaryEntry& source) {
  DictionaryEntry& added = entries.emplace_back();
  added.text = {source.text.data(), source.text.size()};
  added.first_row = source.first_row;
  added.count = source.count;
}

}  // namespace

void StringDictionary::HashTable::reserve_entries(size_t count) {
  std::vector<uint64_t> larger = make_large_vector<uint64_t>(std::bit_ceil(2 * count));
  reserve_large(entries, count);
  const size_t mask = larger.size() - 1;
  for (const uint64_t slot : slots) {
    if (slot == 0) continue;
    size_t position = slot >> 32 & mask;
    while (larger[position] != 0) position = (position + 1) & mask;
    larger[position] = slot;
  }
  slots = std::move(larger);
}

[[gnu::always_inline]] inline uint32_t StringDictionary::HashTable::insert_or_count(
    const DictionaryEntry& entry, uint32_t hash) {
  const size_t mask = slots.size() - 1;
  for (size_t position = hash & mask;; position = (position + 1) & mask) {
    const uint64_t slot = slots[position];
    if (slot == 0) {
      append_entry(entries, entry);
      slots[position] = uint64_t{hash} << 32 | entries.size();
      return entries.size() - 1;
    }
    const uint32_t entry_index = static_cast<uint32_t>(slot) - 1;
    if (slot >> 32 == hash && is_same_text(entries[entry_index].text, entry.text)) {
      entries[entry_index].count += entry.count;
      return entry_index;
    }
  }
}

StringDictionary::StringDictionary(size_t rows)
    : partition_rows_(compute_partition_rows(rows)), codes_(allocate_codes(rows)) {
  partitions_.resize(std::max<size_t>(1, count_blocks(rows, partition_rows_)));
  if (partitions_.size() > 1) pool_ = std::make_unique<PagePool>();
}

StringDictionary::StringDictionary(std::span<const int32_t> codes,
                                   std::span<const std::string_view> entries)
    : partition_rows_(codes.size()), partitions_(1), codes_(allocate_codes(codes.size())) {
  std::vector<DictionaryEntry>& found = partitions_[0].table.entries;
  std::vector<uint32_t> seen(entries.size() + 1);
  for (uint32_t row = 0; row < codes.size(); ++row) {
    const size_t code = codes[row] < 0 ? entries.size() : codes[row];
    if (seen[code] == 0) {
      found.push_back({code < entries.size() ? entries[code] : "", row, 0});
      seen[code] = found.size();
    }
    ++found[seen[code] - 1].count;
    codes_[row] = seen[code] - 1;
  }
}

size_t StringDictionary::compute_partition_rows(size_t rows) {
  return std::clamp<size_t>(std::bit_floor(rows / 16), 1024, 16384);
}

void StringDictionary::add_texts(size_t first_row, std::span<const std::string_view> texts) {
  // If this many first strings of a partition are all distinct, its hash table is bypassed, and
  // merge_partitions finds any duplicates.
  constexpr size_t kMinUniquePrefix = 512;
  auto& [table, stored_entries, hashes] = partitions_[first_row / partition_rows_];
  const bool all_distinct =
      pool_ && hashes.size() >= kMinUniquePrefix && hashes.size() == first_row % partition_rows_;
  if (all_distinct) {
    table.entries.reserve(partition_rows_);
    hashes.reserve(partition_rows_);
  }
  auto row = static_cast<uint32_t>(first_row);
  for (const std::string_view text : texts) {
    const auto hash = static_cast<uint32_t>(XXH3_64bits(text.data(), text.size()));
    uint32_t code = hashes.size();
    if (all_distinct) {
      append_entry(table.entries, {text, row, 1});
    } else {
      if (hashes.size() * 2 >= table.slots.size()) table.reserve_entries(2 * hashes.size() + 32);
      code = table.insert_or_count({text, row, 1}, hash);
    }
    if (code == hashes.size()) hashes.push_back(hash);
    codes_[row++] = code;
  }
  if (pool_ && (row % partition_rows_ == 0 || row == codes_.size())) {
    stored_entries = pool_->store_copy(table.entries);
    table = {};
  }
}

std::vector<DictionaryEntry>& StringDictionary::get_entries() {
  if (merged_entries_.empty()) merged_entries_ = merge_partitions();
  return merged_entries_;
}

std::vector<DictionaryEntry> StringDictionary::merge_partitions() {
  if (partitions_.size() == 1) {
    Partition& only = partitions_[0];
    only.keys.resize(only.table.entries.size());
    std::iota(only.keys.begin(), only.keys.end(), 0);
    return std::move(only.table.entries);
  }
  constexpr size_t kPrefetchDistance = 16;
  size_t max_entries = 0;
  for (const Partition& partition : partitions_) max_entries += partition.keys.size();
  HashTable all;
  all.reserve_entries(max_entries);
  const size_t mask = all.slots.size() - 1;
  for (auto& [table, stored_entries, keys] : partitions_) {
    for (size_t i = 0; i < keys.size(); ++i) {
      if (i + kPrefetchDistance < keys.size())
        __builtin_prefetch(&all.slots[keys[i + kPrefetchDistance] & mask]);
      keys[i] = all.insert_or_count(stored_entries[i], keys[i]);
    }
  }
  pool_.reset();
  return std::move(all.entries);
}

std::vector<double> StringDictionary::decode(const std::vector<double>& entry_values) && {
  parallel_for_blocks(codes_.size(), partition_rows_, [&](size_t begin, size_t end) {
    const uint32_t* merged_indices =
        partitions_[begin == 0 ? 0 : begin / partition_rows_].keys.data();
    for (double& code : std::span(codes_).subspan(begin, end - begin)) {
      code = entry_values[merged_indices[static_cast<uint32_t>(code)]];
    }
  });
  return std::move(codes_);
}

}  // namespace foldwise
