// Best-first growth: sums the smaller child of each split and gets the larger by subtraction.
#include "boosting/grower.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "runtime/workspace_loop.hpp"

namespace foldwise::boosting {
namespace {

constexpr size_t kMaxHistogramBuilders = 64;
constexpr size_t kSumBlockRows = 65536;

// Samples `fraction` of `source`, rounded up, preserving order.
void sample_features(const std::vector<uint32_t>& source, double fraction, sdk::Random& random,
                     std::vector<uint32_t>& out) {
  const auto sample_count =
      static_cast<size_t>(std::ceil(fraction * static_cast<double>(source.size())));
  out.clear();
  random.sample(source.size(), sample_count, [&](size_t i) { out.push_back(source[i]); });
}

GradientSums sum_gradients(std::span<const uint32_t> rows, const Gradients& gradients) {
  constexpr size_t kRowsPerWord = 255;
  GradientSums total;
  for (size_t begin = 0; begin < rows.size(); begin += kRowsPerWord) {
    PackedGradient word = 0;
#pragma GCC unroll 4
    for (const uint32_t row : rows.subspan(begin, std::min(kRowsPerWord, rows.size() - begin))) {
      word += gradients.rows[row];
    }
    total += gradients.format.unpack(word);
  }
  return total;
}

}  // namespace

Grower::Grower(const BinnedMatrix& data, const Settings& settings, size_t histogram_bytes,
               const sdk::Context& context)
    : data_(&data),
      settings_(&settings),
      context_(&context),
      max_histograms_(histogram_bytes / Histogram::bytes(data.entry_count + 1)),
      rows_(data.rows, context) {
  const size_t builder_count = std::min(data.panels.size(), kMaxHistogramBuilders);
  for (size_t k = 0; k < builder_count; ++k)
    histogram_builders_.emplace_back(data, 2 * kMaxHistogramBuilders / builder_count);
  for (uint32_t index = 0; index < data.features.size(); ++index) {
    if (data.features[index].max_bin_rows + settings.min_samples_leaf <= data.rows) {
      splittable_.push_back(index);
    }
  }
}

Tree Grower::grow(const Gradients& gradients, std::span<const uint32_t> rows, uint64_t seed,
                  bool track_leaf_rows) {
  gradients_ = gradients;
  splitter_.emplace(*data_, *settings_, gradients.format);
  sdk::Random random(seed);
  sample_columns(random);
  leaves_.clear();
  queue_.clear();
  leaves_.push_back(sample_root(rows, random));
  if (may_split(leaves_[0])) find_best_splits(leaves_[0], nullptr);
  enqueue_leaf(0);

  Tree tree;
  while (!queue_.empty() && leaves_.size() < settings_->max_leaf_nodes) {
    context_->check_stop();
    std::pop_heap(queue_.begin(), queue_.end());
    const size_t index = ~queue_.back().second;
    queue_.pop_back();
    const Split& split = tree.splits.emplace_back(make_split(index, tree));
    const size_t begin = leaves_[index].begin;
    const size_t count = leaves_[index].count;
    Histogram parent_histogram = std::exchange(leaves_[index].histogram, {});
    split_leaf(index);
    Leaf* small = &leaves_[index];
    Leaf* large = &leaves_.back();
    if (small->count > large->count) std::swap(small, large);
    large->histogram = std::move(parent_histogram);

    const bool continues_growth = leaves_.size() < settings_->max_leaf_nodes && may_split(*large);
    if (continues_growth || track_leaf_rows)
      rows_.partition(begin, count, data_->columns(), tree, data_->to_bundle_split(split));
    if (continues_growth) {
      record_work(count, small->count, 2);
      if (!large->histogram.empty()) {
        find_best_splits(*small, large);
      } else {
        if (may_split(*small)) find_best_splits(*small, nullptr);
        find_best_splits(*large, nullptr);
      }
    }
    enqueue_leaf(index);
    enqueue_leaf(leaves_.size() - 1);
  }
  for (Leaf& leaf : leaves_) {
    release_histogram(leaf);
    tree.values.push_back(leaf.output);
  }
  return tree;
}

void Grower::sample_columns(sdk::Random& random) {
  sample_features(splittable_, settings_->colsample_bytree, random, tree_features_);
  if (settings_->colsample_bytree >= 1 && !tree_bundles_.empty()) return;
  tree_bundles_.clear();
  tree_entry_count_ = 0;
  for (const uint32_t index : tree_features_) {
    const Feature& feature = data_->features[index];
    tree_entry_count_ += feature.entry_count();
    if (tree_bundles_.empty() || tree_bundles_.back() != feature.bundle) {
      tree_bundles_.push_back(feature.bundle);
    }
  }
  // Repacking a bundle costs about an eighth of building its histograms for one tree.
  const bool should_repack = 8 * tree_bundles_.size() <= 7 * data_->bundles.size();
  data_->pack(std::span(tree_bundles_).first(should_repack ? tree_bundles_.size() : 0),
              tree_panels_, *context_);
}

Grower::Leaf Grower::sample_root(std::span<const uint32_t> rows, sdk::Random& random) {
  Leaf root;
  root.totals.seed = random.next();
  root.count = rows_.sample(rows, settings_->subsample, random.next());
  std::vector<GradientSums> parts(root.count / kSumBlockRows + 1);
  context_->parallel_blocks(root.count, kSumBlockRows, [&](size_t begin, size_t end) {
    parts[begin / kSumBlockRows] = sum_gradients(rows_.get_range(begin, end - begin), gradients_);
  });
  root.totals.sums = std::accumulate(parts.begin(), parts.end(), GradientSums{});
  record_work(5 * data_->rows, root.count, 1);
  return root;
}

// Counts work as if every parent histogram were cached, so that it does not depend on the memory
// allowance.
void Grower::record_work(size_t partitioned_rows, size_t summed_rows, size_t scans) const {
  context_->add_work(static_cast<double>(partitioned_rows + scans * tree_entry_count_) +
                     0.4 * static_cast<double>(summed_rows * tree_bundles_.size()));
}

bool Grower::may_split(const Leaf& leaf) const {
  return leaf.depth < settings_->max_depth && leaf.count >= 2 * settings_->min_samples_leaf &&
         !splittable_.empty();
}

// Converts the leaf's best split to a test of bins that is true for the right side. If training had
// no missing value, missing values go to the larger child.
Split Grower::make_split(size_t index, Tree& tree) const {
  const Leaf& leaf = leaves_[index];
  const SplitCandidate& best_split = leaf.best_split;
  const Feature& feature = data_->features[best_split.feature];
  const bool is_left_larger = 2 * gradients_.format.count(best_split.left) > leaf.count;
  Split split{.column = best_split.feature, .leaf = static_cast<uint32_t>(index)};
  if (feature.categorical) {
    split.set = static_cast<int32_t>(tree.sets.size());
    ByteSet& right = tree.sets.emplace_back(best_split.left_bins);
    for (size_t bin = 0; bin < feature.bins; ++bin) right.flip(bin);
    if (feature.has_missing || !is_left_larger) right.flip(kMissingBin);
    return split;
  }
  const bool mirrored = best_split.entry >= feature.bins;
  const bool missing_left = feature.has_missing ? mirrored : is_left_larger;
  split.first = 1 + (mirrored ? 2 * feature.bins - 2 - best_split.entry : best_split.entry);
  split.span = kMissingBin - split.first - (missing_left ? 1 : 0);
  return split;
}

// Replaces a leaf by its left child and appends the right one.
void Grower::split_leaf(size_t index) {
  const Leaf parent = std::move(leaves_[index]);
  const auto child = [&](GradientSums sums, size_t begin, uint64_t side) {
    Leaf leaf{begin, gradients_.format.count(sums), parent.depth + 1, parent.totals};
    leaf.totals.sums = sums;
    leaf.totals.value = splitter_->compute_leaf_value(sums, parent.totals);
    leaf.totals.seed = sdk::derive_seed(parent.totals.seed, ~side);
    return leaf;
  };
  Leaf left = child(parent.best_split.left, parent.begin, 0);
  Leaf right = child(parent.totals.sums - parent.best_split.left, parent.begin + left.count, 1);
  const double middle = (left.totals.value + right.totals.value) / 2;
  const int direction = splitter_->get_monotonic_direction(parent.best_split.feature);
  if (direction > 0) left.totals.high = right.totals.low = middle;
  if (direction < 0) left.totals.low = right.totals.high = middle;
  for (Leaf* leaf : {&left, &right}) {
    const double smooth = settings_->path_smooth;
    const double parent_weight = smooth / (smooth + static_cast<double>(leaf->count));
    const double smoothed =
        leaf->totals.value + parent_weight * (parent.output - leaf->totals.value);
    leaf->output = std::clamp(smoothed, leaf->totals.low, leaf->totals.high);
  }
  leaves_[index] = std::move(left);
  leaves_.push_back(std::move(right));
}

// Sums one leaf's histogram and chooses its split. `derived_leaf`, if any, is its sibling and holds
// their parent's histogram.
void Grower::find_best_splits(Leaf& summed_leaf, Leaf* derived_leaf) {
  summed_leaf.histogram = take_histogram();
  const std::array leaves{may_split(summed_leaf) ? &summed_leaf : nullptr, derived_leaf};
  std::array<std::span<const uint32_t>, 2> features{tree_features_, tree_features_};
  for (size_t side = 0; side < 2; ++side) {
    if (leaves[side] == nullptr || settings_->max_features >= 1) continue;
    sdk::Random random(leaves[side]->totals.seed);
    sample_features(tree_features_, settings_->max_features, random, node_features_[side]);
    features[side] = node_features_[side];
  }

  const HistogramTarget target{
      summed_leaf.histogram.get_view(),
      derived_leaf != nullptr ? derived_leaf->histogram.get_view() : CumulativeHistogram{}};
  const bool is_parallel =
      summed_leaf.count * tree_bundles_.size() + 4 * tree_entry_count_ > 50'000;
  const size_t thread_count = is_parallel ? histogram_builders_.size() : 1;
  panel_splits_.resize(2 * panels().size());
  runtime::parallel_for_with_workspace(
      *context_, thread_count, panels().size(), [&](size_t thread_index, size_t p) {
        const Panel& panel = panels()[p];
        const auto select_panel_features = [&](std::span<const uint32_t> feature_indices) {
          return std::span(
              std::ranges::lower_bound(feature_indices,
                                       data_->bundles[panel.bundles.front()].first_feature),
              std::ranges::lower_bound(feature_indices,
                                       data_->bundles[panel.bundles.back()].end_feature));
        };
        histogram_builders_[thread_index].fill_histogram(
            panel, select_panel_features(tree_features_),
            rows_.get_range(summed_leaf.begin, summed_leaf.count), summed_leaf.totals.sums,
            gradients_, target, *context_);
        for (size_t side = 0; side < 2; ++side) {
          if (leaves[side] == nullptr) continue;
          panel_splits_[2 * p + side] =
              splitter_->find_best_split(leaves[side]->totals, leaves[side]->histogram.get_view(),
                                         select_panel_features(features[side]));
        }
      });
  for (size_t k = 0; k < panel_splits_.size(); ++k) {
    Leaf* leaf = leaves[k % 2];
    if (leaf != nullptr && panel_splits_[k].gain > leaf->best_split.gain) {
      leaf->best_split = panel_splits_[k];
    }
  }
}

void Grower::enqueue_leaf(size_t index) {
  Leaf& leaf = leaves_[index];
  if (leaf.best_split.gain <= 0 || live_histograms_ > max_histograms_) release_histogram(leaf);
  if (leaf.best_split.gain <= 0) return;
  queue_.emplace_back(leaf.best_split.gain, ~index);
  std::push_heap(queue_.begin(), queue_.end());
}

Histogram Grower::take_histogram() {
  ++live_histograms_;
  if (free_histograms_.empty()) return Histogram(data_->entry_count);
  Histogram histogram = std::move(free_histograms_.back());
  free_histograms_.pop_back();
  return histogram;
}

void Grower::release_histogram(Leaf& leaf) {
  if (leaf.histogram.empty()) return;
  --live_histograms_;
  free_histograms_.push_back(std::exchange(leaf.histogram, {}));
}

}  // namespace foldwise::boosting
