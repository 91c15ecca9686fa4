#include "engine/data/table/string_sort.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <numeric>

#include "engine/platform/parallel/blocks.hpp"
#include "engine/platform/parallel/huge_pages.hpp"

namespace foldwise {
namespace {

// `key` holds eight bytes of the string, so most comparisons do not access its text.
struct KeyedString {
  uint64_t key = 0;
  uint32_t index = 0;
};

// A counting sort by the top 16 bits of the keys. Returns the end offset of each bucket.
std::vector<uint32_t> partition_into_buckets(std::span<KeyedString> items) {
  constexpr int kBits = 16;
  std::vector<uint32_t> ends((size_t{1} << kBits) + 1);
  for (const KeyedString& item : items) ++ends[(item.key >> (64 - kBits)) + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  for (const KeyedString& item : copy_to_large_vector<KeyedString>(items))
    items[ends[item.key >> (64 - kBits)]++] = item;
  ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
  return ends;
}

class StringSorter {
 public:
  explicit StringSorter(std::span<const std::string> names) : names_(names) {}

  // Most significant bytes first: by the keys, and then each run of equal keys by its next bytes.
  void sort(std::span<KeyedString> items, int depth) const {
    constexpr size_t kMaxComparisonSortItems = 8;
    constexpr size_t kMinParallelItems = 30'000;
    constexpr int kMaxDepth = 6;
    if (items.size() <= kMaxComparisonSortItems || depth == kMaxDepth) {
      std::ranges::sort(items, {}, [&](const KeyedString& item) { return get_string(item); });
      return;
    }
    set_keys(items);
    if (items.size() < kMinParallelItems) return sort_by_keys(items, depth);
    const std::vector<uint32_t> ends = partition_into_buckets(items);
    parallel_for_isolated(ends.size(), [&](size_t bucket) {
      sort_by_keys(items.first(ends[bucket]).subspan(bucket == 0 ? 0 : ends[bucket - 1]), depth);
    });
  }

 private:
  [[nodiscard]] std::string_view get_string(const KeyedString& item) const {
    return names_[item.index];
  }

  // Sets each key to the eight bytes after the common prefix of `items`.
  void set_keys(std::span<KeyedString> items) const {
    std::string_view common_prefix = get_string(items[0]);
    for (size_t i = 1; i < items.size() && !common_prefix.empty(); ++i) {
      common_prefix = {common_prefix.begin(),
                       std::ranges::mismatch(common_prefix, get_string(items[i])).in1};
    }
    parallel_for_blocks(items.size(), get_items_per_block(4), [&](size_t begin, size_t end) {
      for (KeyedString& item : items.subspan(begin, end - begin)) {
        const std::string_view rest = get_string(item).substr(common_prefix.size());
        item.key = 0;
        for (size_t offset = 0; offset < sizeof item.key; ++offset) {
          item.key =
              item.key << 8 | (offset < rest.size() ? static_cast<unsigned char>(rest[offset]) : 0);
        }
      }
    });
  }

  void sort_by_keys(std::span<KeyedString> items, int depth) const {
    boost::sort::pdqsort_branchless(
        items.data(), items.data() + items.size(),
        [](const KeyedString& a, const KeyedString& b) { return a.key < b.key; });
    for (size_t begin = 0, end = 0; begin < items.size(); begin = end) {
      while (end < items.size() && items[end].key == items[begin].key) ++end;
      if (end - begin > 1) sort(items.subspan(begin, end - begin), depth + 1);
    }
  }

  std::span<const std::string> names_;
};

}  // namespace

std::vector<uint32_t> argsort_strings(std::span<const std::string> names) {
  std::vector<KeyedString> items;
  reserve_large(items, names.size());
  for (uint32_t i = 0; i < names.size(); ++i) {
    if (!names[i].empty()) items.push_back({0, i});
  }
  StringSorter(names).sort(items, 0);
  std::vector<uint32_t> order(items.size());
  std::ranges::transform(items, order.begin(), &KeyedString::index);
  return order;
}

}  // namespace foldwise
