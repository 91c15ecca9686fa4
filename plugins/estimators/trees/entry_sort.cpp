// Two sorts without data-dependent branches: by counting smaller keys, and by radix.
#include "trees/entry_sort.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace foldwise::trees {
namespace {

constexpr int kIndexBits = 6;
constexpr int kMaxDigitBits = 11;

// An entry's sorted position is the number of smaller keys, which vector comparisons count in
// registers.
template <size_t kWidth>
void sort_by_counting(std::span<const Entry> entries, uint32_t low, Entry* out) {
  std::array<int32_t, kWidth> keys{};
  std::array<int32_t, kWidth> indices{};
  const size_t count = entries.size();
  for (size_t i = 0; i < count; ++i) {
    keys[i] = static_cast<int32_t>((get_code(entries[i]) - low) << kIndexBits | i);
  }
  for (size_t j = 0; j < count; ++j) {
    const int32_t key = keys[j];
#pragma GCC unroll 7
    for (size_t i = 0; i < kWidth; ++i) indices[i] += key < keys[i] ? 1 : 0;
  }
  for (size_t i = 0; i < count; ++i) out[indices[i]] = entries[i];
}

void sort_by_digit(std::span<const Entry> entries, uint32_t low, int shift, int bits, Entry* out) {
  const uint32_t mask = (1U << bits) - 1;
  const auto digit = [&](Entry entry) { return (get_code(entry) - low) >> shift & mask; };
  std::array<uint32_t, 1 << kMaxDigitBits> next;
  std::fill_n(next.begin(), mask + 1, 0);
#pragma GCC unroll 4
  for (const Entry entry : entries) ++next[digit(entry)];
  uint32_t sum = 0;
#pragma GCC unroll 4
  for (uint32_t d = 0; d <= mask; ++d) {
    const uint32_t count = next[d];
    next[d] = sum;
    sum += count;
  }
  // Output positions are reserved in batches, so that a reservation does not wait for the address
  // of the previous store.
  const auto scatter = [&]<size_t kCount>(const Entry* first) {
    std::array<uint32_t, kCount> indices;
#pragma GCC unroll 8
    for (size_t k = 0; k < kCount; ++k) indices[k] = digit(first[k]);
#pragma GCC unroll 8
    for (uint32_t& index : indices) index = next[index]++;
#pragma GCC unroll 8
    for (size_t k = 0; k < kCount; ++k) out[indices[k]] = first[k];
  };
  size_t i = 0;
  for (; i + 8 <= entries.size(); i += 8) scatter.operator()<8>(&entries[i]);
  for (; i < entries.size(); ++i) scatter.operator()<1>(&entries[i]);
}

}  // namespace

std::span<Entry> sort_entries_in_range(std::span<Entry> entries, uint32_t low, uint32_t high,
                                       Entry* scratch) {
  const size_t count = entries.size();
  const int bits = static_cast<int>(std::bit_width(high - low));
  if (bits == 0) return entries;
  if (count <= 1 << kIndexBits && bits + kIndexBits < 32) {
    if (count <= 8) {
      sort_by_counting<8>(entries, low, scratch);
    } else if (count <= 32) {
      sort_by_counting<32>(entries, low, scratch);
    } else {
      sort_by_counting<64>(entries, low, scratch);
    }
    return {scratch, count};
  }
  // A pass with many more buckets than entries spends its time on the buckets.
  const int max_digit_bits =
      std::clamp(static_cast<int>(std::bit_width(count)) + 1, 4, kMaxDigitBits);
  const int passes = (bits + max_digit_bits - 1) / max_digit_bits;
  const int digit_bits = (bits + passes - 1) / passes;
  Entry* from = entries.data();
  for (int shift = 0; shift < bits; shift += digit_bits) {
    sort_by_digit({from, count}, low, shift, digit_bits, scratch);
    std::swap(from, scratch);
  }
  return {from, count};
}

void sort_entries(std::vector<Entry>& entries, std::vector<Entry>& scratch) {
  uint32_t low = kMissingCode;
  uint32_t high = 0;
  for (const Entry entry : entries) {
    low = std::min(low, get_code(entry));
    high = std::max(high, get_code(entry));
  }
  if (sort_entries_in_range(entries, low, high, scratch.data()).data() != entries.data())
    entries.swap(scratch);
}

}  // namespace foldwise::trees
