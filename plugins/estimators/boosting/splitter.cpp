// The second-order gain of Chen and Guestrin (2016), scanned a vector of splits at a time.
#include "boosting/splitter.hpp"

#include <hwy/highway.h>

#include <algorithm>
#include <foldwise/sdk/random.hpp>

namespace foldwise::boosting {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr double kMinDenominator = 1e-15;
constexpr size_t kScoreBlockSize = 256;

// Returns the first entry that maximizes GL²/A + GR²/B, where A and B are the sides' regularized
// hessians, among those that leave each side enough rows and hessian. As A + B is constant within a
// node, that entry also maximizes the score (GL - A·G/(A + B))² / (A·B). Scores are unpredictable,
// so all are computed without a branch. Returns `count` if none exceeds `score_to_beat`, the node's
// best so far.
size_t find_max_gain_entry(CumulativeHistogram left_sums, size_t count, GradientSums total,
                           const FixedPoint& format, const Settings& settings,
                           double& score_to_beat) {
  // Beyond this, regularisation swamps any sum of hessians and would overflow the products.
  const double l2 = std::min(settings.l2_regularization / format.hessian_unit(), 1e100);
  const int64_t hessian_mask = format.hessian_mask();
  const auto hessian = static_cast<double>(total.count_hessian & hessian_mask);
  const double min_child_hessian = std::max(settings.min_child_weight / format.hessian_unit(), 0.5);
  const double total_hessian = hessian + 2 * l2;
  const double slope = static_cast<double>(total.gradient) / total_hessian;
  const int64_t lower_count_bound = format.encode_count(settings.min_samples_leaf) - 1;
  const int64_t upper_count_bound =
      format.encode_count(format.count(total) - settings.min_samples_leaf + 1);

  const auto compute_scores = [=](auto d, size_t entry) __attribute__((always_inline)) {
    const hn::RebindToSigned<decltype(d)> di;
    const auto to_double = [&](auto integers) {
      const auto rounder = hn::Set(d, kRoundingConstant);
      return hn::BitCast(d, integers + hn::BitCast(di, rounder)) - rounder;
    };
    const auto count_hessian = hn::LoadU(di, left_sums.count_hessians + entry);
    const auto left = to_double(hn::And(count_hessian, hn::Set(di, hessian_mask)));
    const auto a = left + hn::Set(d, l2);
    const auto excess =
        hn::NegMulAdd(hn::Set(d, slope), a, to_double(hn::LoadU(di, left_sums.gradients + entry)));
    const auto enough_rows = hn::And(count_hessian > hn::Set(di, lower_count_bound),
                                     count_hessian < hn::Set(di, upper_count_bound));
    const auto enough_hessian =
        hn::Min(left, hn::Set(d, hessian) - left) >= hn::Set(d, min_child_hessian);
    return hn::IfThenElseZero(hn::And(hn::RebindMask(d, enough_rows), enough_hessian),
                              excess * excess / (a * (hn::Set(d, total_hessian) - a)));
  };
  size_t best_entry = count;
  // Scores `run_length` entries, which fill at least one vector. The last vector overlaps the one
  // before.
  const auto visit = [&](auto d, size_t first, size_t run_length) __attribute__((always_inline)) {
    std::array<double, kScoreBlockSize> scores;
    const size_t last = run_length - hn::Lanes(d);
    auto max_scores = compute_scores(d, first + last);
    hn::StoreU(max_scores, d, &scores[last]);
    for (size_t i = 0; i < last; i += hn::Lanes(d)) {
      const auto block_scores = compute_scores(d, first + i);
      hn::StoreU(block_scores, d, &scores[i]);
      max_scores = hn::Max(max_scores, block_scores);
    }
    max_scores = hn::MaxOfLanes(d, max_scores);
    if (hn::GetLane(max_scores) <= score_to_beat) return;
    score_to_beat = hn::GetLane(max_scores);
    size_t i = 0;
    while (i < last && hn::AllFalse(d, hn::LoadU(d, &scores[i]) == max_scores)) i += hn::Lanes(d);
    i = std::min(i, last);
    best_entry = first + i + hn::FindFirstTrue(d, hn::LoadU(d, &scores[i]) == max_scores);
  };
  const hn::CappedTag<double, 4> vector_tag;
  for (size_t first = 0; first < count; first += kScoreBlockSize) {
    const size_t run_length = std::min(kScoreBlockSize, count - first);
    if (run_length >= hn::Lanes(vector_tag)) {
      visit(vector_tag, first, run_length);
    } else {
      visit(hn::CappedTag<double, 1>(), first, run_length);
    }
  }
  return best_entry;
}

}  // namespace

double Splitter::compute_leaf_value(GradientSums sums, const NodeTotals& node) const {
  const double curvature = format_.hessian(sums) + settings_->l2_regularization;
  return std::clamp(-format_.gradient(sums) / (curvature + kMinDenominator), node.low, node.high);
}

double Splitter::compute_gain(const NodeTotals& node, GradientSums left, int direction) const {
  const GradientSums right = node.sums - left;
  const double hessian = std::min(format_.hessian(left), format_.hessian(right));
  if (std::min(format_.count(left), format_.count(right)) < settings_->min_samples_leaf ||
      hessian < settings_->min_child_weight || hessian == 0) {
    return 0;
  }
  const double left_value = compute_leaf_value(left, node);
  const double right_value = compute_leaf_value(right, node);
  if (direction * (right_value - left_value) < 0) return 0;
  const double before = format_.gradient(node.sums) * node.value;
  const double gain =
      before - format_.gradient(left) * left_value - format_.gradient(right) * right_value;
  // Rows with equal steps gain nothing but rounding error.
  return gain > 1e-12 * std::abs(before) ? gain : 0;
}

// Two binary searches without branches, side by side.
std::pair<size_t, size_t> Splitter::find_valid_edges(const NodeTotals& node,
                                                     const int64_t* count_hessians,
                                                     size_t count) const {
  const size_t min_rows = settings_->min_samples_leaf;
  const std::array bounds{format_.encode_count(min_rows),
                          format_.encode_count(format_.count(node.sums) - min_rows + 1)};
  std::array<size_t, 2> below{};
  for (size_t length = count; length > 0; length /= 2) {
    const size_t step = (length + 1) / 2;
#pragma GCC unroll 2
    for (size_t k = 0; k < 2; ++k) {
      below[k] +=
          step & static_cast<size_t>((count_hessians[below[k] + step - 1] - bounds[k]) >> 63);
    }
  }
  return {below[0], std::max(below[0], below[1])};
}

Splitter::ScanResult Splitter::scan_entries(const NodeTotals& node, CumulativeHistogram left_sums,
                                            size_t count, int direction,
                                            double& score_to_beat) const {
  if (direction == 0 && std::isinf(node.low) && std::isinf(node.high)) {
    const size_t entry =
        find_max_gain_entry(left_sums, count, node.sums, format_, *settings_, score_to_beat);
    return {entry < count ? compute_gain(node, left_sums.at(entry), 0) : 0, entry};
  }
  ScanResult best;
  for (size_t entry = 0; entry < count; ++entry) {
    const double found = compute_gain(node, left_sums.at(entry), direction);
    if (found > best.gain) best = {found, entry};
  }
  return best;
}

// One edge at random among those that leave both sides enough rows.
Splitter::ScanResult Splitter::draw_random_split(const NodeTotals& node,
                                                 CumulativeHistogram left_sums,
                                                 size_t index) const {
  const Feature& feature = data_->features[index];
  const auto [first, end] = find_valid_edges(node, left_sums.count_hessians,
                                             feature.bins - (feature.has_missing ? 0 : 1));
  if (first >= end) return {};
  const size_t edge = first + sdk::Random(sdk::derive_seed(node.seed, index)).below(end - first);
  const ScanResult found{compute_gain(node, left_sums.at(edge), get_monotonic_direction(index)),
                         edge};
  if (!feature.has_missing || edge + 1 == feature.bins) return found;
  const size_t mirror = 2 * feature.bins - 2 - edge;
  const double other = compute_gain(node, left_sums.at(mirror), get_monotonic_direction(index));
  return other > found.gain ? ScanResult{other, mirror} : found;
}

// Orders the categories by smoothed step (Fisher, 1958) and tries sending up to half of them, from
// either end, to the left. Categories with little support stay on the right.
void Splitter::find_categorical_split(const NodeTotals& node, CumulativeHistogram bins,
                                      uint32_t index, SplitCandidate& best,
                                      double& score_to_beat) const {
  const Feature& feature = data_->features[index];
  const double smooth = settings_->cat_smooth;
  const double min_hessian =
      smooth * format_.hessian(node.sums) / static_cast<double>(format_.count(node.sums));
  std::array<double, 256> keys;
  std::array<uint8_t, 256> order;
  size_t category_count = 0;
  for (size_t bin = 0; bin <= feature.bins; ++bin) {
    const double hessian = format_.hessian(bins.at(bin));
    keys[bin] = format_.gradient(bins.at(bin)) / (hessian + smooth + kMinDenominator);
    order[category_count] = bin;
    category_count += hessian > 0 && hessian >= min_hessian * (1 - 1e-12) ? 1 : 0;
  }
  if (category_count < 2) return;
  std::sort(order.begin(), order.begin() + category_count,
            [&](uint8_t a, uint8_t b) { return keys[a] != keys[b] ? keys[a] < keys[b] : a < b; });

  const size_t half = (category_count + 1) / 2;
  const size_t split_count = 2 * half - 1;
  const auto bin_at = [&](size_t split_index) {
    return order[split_index < half ? split_index : category_count - 1 - (split_index - half)];
  };
  FeatureHistogramBuffer buffer;
  const CumulativeHistogram left_sums = buffer.get_view();
  GradientSums sum;
  for (size_t split_index = 0; split_index < split_count; ++split_index) {
    if (split_index == half) sum = {};
    left_sums.set(split_index, sum += bins.at(bin_at(split_index)));
  }
  ScanResult found;
  if (settings_->extra_trees) {
    found.entry = sdk::Random(sdk::derive_seed(node.seed, index)).below(split_count);
    found.gain = compute_gain(node, left_sums.at(found.entry), 0);
  } else {
    found = scan_entries(node, left_sums, split_count, 0, score_to_beat);
  }
  if (found.gain <= best.gain) return;
  best = {found.gain, index, 0, left_sums.at(found.entry)};
  for (size_t split_index = found.entry < half ? 0 : half; split_index <= found.entry;
       ++split_index) {
    best.left_bins.flip(bin_at(split_index) == feature.bins ? kMissingBin : bin_at(split_index));
  }
}

SplitCandidate Splitter::find_best_split(const NodeTotals& node, CumulativeHistogram histogram,
                                         std::span<const uint32_t> features) const {
  const std::vector<Feature>& all_features = data_->features;
  // In a small node most of these edges leave one side too few rows.
  const auto needs_trimming = [&](size_t index) {
    return all_features[index].bins > 80 && !all_features[index].has_missing;
  };
  const auto is_plain = [&](size_t index) {
    return !all_features[index].categorical && get_monotonic_direction(index) == 0 &&
           !settings_->extra_trees && !all_features[index].is_padded() && !needs_trimming(index);
  };
  SplitCandidate best;
  double score_to_beat = 0;
  for (size_t k = 0; k < features.size(); ++k) {
    uint32_t index = features[k];
    const CumulativeHistogram entry_count = histogram.offset_by(all_features[index].entry);
    if (all_features[index].categorical) {
      find_categorical_split(node, entry_count, index, best, score_to_beat);
      continue;
    }
    // Neighbouring features are neighbours in the histogram too, so one scan takes them all.
    if (is_plain(index)) {
      while (k + 1 < features.size() && features[k + 1] == features[k] + 1 &&
             is_plain(features[k + 1]))
        ++k;
    }
    const size_t count = all_features[features[k]].entry + all_features[features[k]].entry_count() -
                         all_features[index].entry;
    ScanResult found;
    if (settings_->extra_trees) {
      found = draw_random_split(node, entry_count, index);
    } else {
      const auto [first, end] = needs_trimming(index)
                                    ? find_valid_edges(node, entry_count.count_hessians, count)
                                    : std::pair(size_t{0}, count);
      found = scan_entries(node, entry_count.offset_by(first), end - first,
                           get_monotonic_direction(index), score_to_beat);
      found.entry += first;
    }
    if (found.gain <= best.gain) continue;
    uint32_t entry = found.entry;
    while (entry >= all_features[index].entry_count()) entry -= all_features[index++].entry_count();
    best = {found.gain, index, entry, entry_count.at(found.entry)};
  }
  return best;
}

}  // namespace foldwise::boosting
