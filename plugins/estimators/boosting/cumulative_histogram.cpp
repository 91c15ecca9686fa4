// SIMD prefix sums without shuffles: an entry equals the entry one vector length earlier plus the
// bins in between, which come from overlapping loads.
#include "boosting/cumulative_histogram.hpp"

#include <algorithm>
#include <type_traits>

namespace foldwise::boosting {
namespace {

template <class Word>
constexpr size_t kLaneCount = std::is_same_v<Word, WordVector> ? kWindowBins : 1;

// In each lane k, the sum of as many words as there are lanes, the last of which is words[k].
template <class Word>
Word sum_window(const void* words) {
  const auto* last = static_cast<const uint64_t*>(words);
  Word sum = load<Word>(last);
#pragma GCC unroll 4
  for (size_t back = 1; back < kLaneCount<Word>; ++back) sum += load<Word>(last - back);
  return sum;
}

// Continues the prefix sums from entry `begin` while a full Word fits. Returns the first unwritten
// entry.
template <class Word, class GetWindow>
[[gnu::always_inline]] inline size_t extend_prefix_sums(GetWindow get_window, size_t begin,
                                                        size_t end, const HistogramTarget target) {
  constexpr size_t kLanes = kLaneCount<Word>;
  if (begin + kLanes > end) return begin;
  Word gradient = begin > 0 ? load<Word>(target.node.gradients + begin - kLanes) : Word{};
  Word count_hessian = begin > 0 ? load<Word>(target.node.count_hessians + begin - kLanes) : Word{};
  for (; begin + kLanes <= end; begin += kLanes) {
    const auto [gradient_increment, count_hessian_increment] = get_window(Word{}, begin);
    store(gradient += gradient_increment, target.node.gradients + begin);
    store(count_hessian += count_hessian_increment, target.node.count_hessians + begin);
    if (target.parent.gradients == nullptr) continue;
    store(load<Word>(target.parent.gradients + begin) - gradient, target.parent.gradients + begin);
    store(load<Word>(target.parent.count_hessians + begin) - count_hessian,
          target.parent.count_hessians + begin);
  }
  return begin;
}

// get_window(Word{}, bin) gives windows of gradients and of count_hessians.
template <class GetWindow>
void write_running_sums(GetWindow get_window, size_t count, const HistogramTarget& target) {
  size_t processed_count =
      extend_prefix_sums<uint64_t>(get_window, 0, std::min(count, kWindowBins), target);
  processed_count = extend_prefix_sums<WordVector>(get_window, processed_count, count, target);
  extend_prefix_sums<uint64_t>(get_window, processed_count, count, target);
}

void subtract_words(const int64_t* __restrict part, size_t count, int64_t* __restrict totals) {
  for (size_t i = 0; i < count; ++i) totals[i] -= part[i];
}

void subtract_from_parent(const HistogramTarget& target, size_t count) {
  if (target.parent.gradients == nullptr) return;
  subtract_words(target.node.gradients, count, target.parent.gradients);
  subtract_words(target.node.count_hessians, count, target.parent.count_hessians);
}

void mirror_words(const int64_t* __restrict source, size_t count, int64_t added,
                  int64_t* __restrict target) {
  for (size_t k = 0; k < count; ++k) target[k] = source[count - 1 - k] + added;
}

template <class GetWindow>
void write_ordered(const Feature& feature, GetWindow get_window, GradientSums missing,
                   const HistogramTarget& target) {
  const size_t edges = feature.bins - 1;
  write_running_sums(get_window, edges + (feature.has_missing ? 1 : 0), target);
  if (!feature.has_missing) return;
  const HistogramTarget mirrored = target.offset_by(feature.bins);
  mirror_words(target.node.gradients, edges, missing.gradient, mirrored.node.gradients);
  mirror_words(target.node.count_hessians, edges, missing.count_hessian,
               mirrored.node.count_hessians);
  subtract_from_parent(mirrored, edges);
}

}  // namespace

void write_cumulative_sums(const Feature& feature, CumulativeHistogram by_code, GradientSums total,
                           const HistogramTarget& target) {
  const size_t bins = feature.bins;
  const CumulativeHistogram node = by_code.offset_by(feature.first_code);
  const auto get_window = [node]<class Word>(Word, size_t bin) {
    return std::pair(sum_window<Word>(node.gradients + bin),
                     sum_window<Word>(node.count_hessians + bin));
  };
  if (feature.categorical) {
    for (size_t bin = 0; bin < bins; ++bin) target.set(bin, node.at(bin));
    target.set(bins, node.at(kMissingBin));
  } else if (feature.shares_bundle()) {
    if (feature.default_bin > 0) write_running_sums(get_window, feature.default_bin, target);
    for (size_t edge = bins - 1; edge-- > feature.default_bin;) {
      target.set(edge, total = total - node.at(edge));
    }
  } else {
    write_ordered(feature, get_window, node.at(kMissingBin), target);
  }
}

void write_cumulative_sums(const Feature& feature, const FixedPoint& format,
                           const PackedGradient* by_bin, const HistogramTarget& target) {
  const auto get_window = [format, by_bin]<class Word>(Word, size_t bin) {
    return format.extract_fields(sum_window<Word>(by_bin + bin));
  };
  if (feature.is_padded()) {
    extend_prefix_sums<WordVector>(get_window, 0, feature.bins - 1 + kWindowBins - 1, target);
    return;
  }
  write_ordered(feature, get_window, format.unpack(by_bin[kMissingBin]), target);
}

}  // namespace foldwise::boosting
