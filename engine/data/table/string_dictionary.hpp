// Dictionary encoding of a text column, so that each distinct string is parsed only once.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "engine/platform/parallel/blocks.hpp"
#include "engine/platform/parallel/huge_pages.hpp"

namespace foldwise {

struct DictionaryEntry {
  std::string_view text;
  uint32_t first_row = 0;
  uint32_t count = 0;
};

// Encodes a column's strings, whose bytes must outlive it. The rows are divided into partitions,
// which threads may fill concurrently; within a partition, rows must be added in order.
class StringDictionary {
 public:
  explicit StringDictionary(size_t rows);
  // From a column that is already encoded. A negative code is an empty string.
  StringDictionary(std::span<const int32_t> codes, std::span<const std::string_view> entries);

  static size_t compute_partition_rows(size_t rows);

  // Adds get_text(row) for the rows [begin, end), which must lie in one partition.
  template <class GetText>
  void add(size_t begin, size_t end, const GetText& get_text) {
    std::array<std::string_view, 64> texts;
    for (size_t first = begin; first < end; first += texts.size()) {
      const size_t count = std::min(texts.size(), end - first);
      for (size_t i = 0; i < count; ++i) texts[i] = get_text(first + i);
      add_texts(first, std::span(texts).first(count));
    }
  }

  template <class GetText>
  void add_all(const GetText& get_text) {
    parallel_for_blocks(codes_.size(), partition_rows_,
                        [&](size_t begin, size_t end) { add(begin, end, get_text); });
  }

  // In order of first appearance. Nothing may be added afterwards.
  [[nodiscard]] std::vector<DictionaryEntry>& get_entries();

  // Returns each row's value. `entry_values` has one element for each entry of get_entries().
  [[nodiscard]] std::vector<double> decode(const std::vector<double>& entry_values) &&;

 private:
  // Open addressing, at most half full.
  struct HashTable {
    void reserve_entries(size_t count);
    uint32_t insert_or_count(const DictionaryEntry& entry, uint32_t hash);

    // The high 32 bits are a hash, and the low 32 an index into `entries` plus 1. 0 is empty.
    std::vector<uint64_t> slots;
    std::vector<DictionaryEntry> entries;
  };
  struct Partition {
    HashTable table;
    std::span<const DictionaryEntry> stored_entries;  // the entries, once the partition is complete
    // For each entry: its hash until the partitions are merged, then its index in merged_entries_.
    std::vector<uint32_t> keys;
  };

  void add_texts(size_t first_row, std::span<const std::string_view> texts);
  [[nodiscard]] std::vector<DictionaryEntry> merge_partitions();

  size_t partition_rows_;
  std::vector<Partition> partitions_;
  std::unique_ptr<PagePool> pool_;  // if there are several partitions
  std::vector<DictionaryEntry> merged_entries_;
  std::vector<double> codes_;  // per partition; doubles, so that decode() works in place
};

}  // namespace foldwise
