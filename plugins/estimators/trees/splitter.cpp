// Exact splits: gathers a drawn column's ranks in the node, sorts them and sweeps in from both ends
// towards the zeros, which are never touched.
#include "trees/splitter.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "tree_building/stable_partition.hpp"
#include "trees/entry_sort.hpp"

namespace foldwise::trees {
namespace {

using tree_building::stable_partition_copy;

// The largest float that is not above `value`. It partitions floats exactly as `value` does.
float round_down_to_float(double value) {
  const auto nearest = static_cast<float>(value);
  return decode_float(encode_float(nearest) - uint32_t{nearest > value});
}

float compute_threshold(const RankEncodedColumn& column, const Split& split) {
  if (split.first_right == kMissingCode) return std::numeric_limits<float>::infinity();
  return round_down_to_float(
      (double{column.value(split.last_left)} + column.value(split.first_right)) / 2);
}

}  // namespace

Splitter::Splitter(const RankEncodedMatrix& data, RowPartition& partition, const Settings& settings,
                   const sdk::Context& context)
    : data_(&data),
      partition_(&partition),
      settings_(&settings),
      context_(&context),
      feature_order_(data.columns.size()),
      swap_indices_(data.columns.size()),
      constant_ranges_(data.columns.size()) {
  std::iota(feature_order_.begin(), feature_order_.end(), 0);
}

void Splitter::start_tree() {
  constant_ranges_.assign(feature_order_.size(), {});
  work_ = next_stop_check_ = 0;
}

void Splitter::ensure_capacity(RowRange node) {
  if (entries_.size() > node.size()) return;
  entries_.resize(node.size() + 1);
  scratch_.resize(node.size() + 1);
  goes_right_.resize(node.size());
  indices_.resize(node.size());
}

// The node's entries other than those with zero_code, in index order, from whichever representation
// needs the fewest reads.
std::span<Entry> Splitter::collect_entries(const RankEncodedColumn& column, RowRange node) {
  const std::span<const uint32_t> node_rows = partition_->rows(node);
  Entry* out = entries_.data();
  const uint32_t* codes = column.dense_codes.data();
  if (column.zero_code == kUnusedCode) {
    for (size_t i = 0; i < node_rows.size(); ++i) out[i] = make_entry(codes[node_rows[i]], i);
    return {out, node_rows.size()};
  }
  const size_t cost_per_row = column.nonzero_mask.empty() ? 32 : 1;
  if (column.has_sparse_entries &&
      2 * column.sparse_entries.size() <= cost_per_row * node_rows.size()) {
    const auto make_node_entry = [sparse_entries = column.sparse_entries.data(),
                                  positions = partition_->positions(), node](size_t k) {
      const uint32_t position =
          positions[get_index(sparse_entries[k])].load(std::memory_order_relaxed);
      return make_entry(get_code(sparse_entries[k]), position - node.begin);
    };
    const auto is_in_node = [&](size_t, Entry entry) {
      return get_index(entry) < node_rows.size();
    };
    return {out, stable_partition_copy(column.sparse_entries.size(), make_node_entry, is_in_node,
                                       out, nullptr)};
  }
  if (column.nonzero_mask.empty()) {
    auto next = column.sparse_entries.begin();
    for (size_t i = 0; i < node_rows.size(); ++i) {
      next =
          std::ranges::lower_bound(next, column.sparse_entries.end(), node_rows[i], {}, get_index);
      if (next == column.sparse_entries.end()) break;
      if (get_index(*next) == node_rows[i]) *out++ = make_entry(get_code(*next), i);
    }
    return {entries_.data(), out};
  }
  const auto make_single_code_entry = [code = column.single_nonzero_code](size_t i) {
    return make_entry(code, i);
  };
  const auto is_nonzero = [nonzero_mask = column.nonzero_mask.data(), node_rows](size_t i, Entry) {
    return (nonzero_mask[node_rows[i] / 64] >> (node_rows[i] % 64) & 1) != 0;
  };
  const std::span found(out, stable_partition_copy(node_rows.size(), make_single_code_entry,
                                                   is_nonzero, out, nullptr));
  if (!column.dense_codes.empty()) {
    for (Entry& entry : found)
      entry = make_entry(codes[node_rows[get_index(entry)]], get_index(entry));
  }
  return found;
}

Splitter::NodeColumn Splitter::gather_column(size_t index, RowRange node) {
  const RankEncodedColumn& column = data_->columns[index];
  if (const std::span<Entry> all = partition_->get_sorted_entries(index, node); !all.empty()) {
    const size_t present =
        column.has_missing ? std::ranges::lower_bound(all, kMissingCode, {}, get_code) - all.begin()
                           : all.size();
    const uint32_t high = present > 0 ? get_code(all[present - 1]) : 0;
    return {all.first(present), all.subspan(present), false, get_code(all[0]), high, true};
  }
  const std::span<Entry> all = collect_entries(column, node);
  size_t present = all.size();
  if (column.has_missing) {
    present = stable_partition_copy(
        all.size(), [all](size_t i) { return all[i]; },
        [](size_t, Entry entry) { return get_code(entry) != kMissingCode; }, all.data(),
        scratch_.data());
    std::copy_n(scratch_.begin(), all.size() - present, all.begin() + present);
  }
  uint32_t low = kMissingCode;
  uint32_t high = 0;
  for (const Entry entry : all.first(present)) {
    low = std::min(low, get_code(entry));
    high = std::max(high, get_code(entry));
  }
  return {all.first(present), all.subspan(present), all.size() < node.size(), low, high,
          present == 0};
}

Split Splitter::find_best_threshold(const RankEncodedColumn& column, const NodeColumn& node_column,
                                    Criterion& criterion, double score_to_beat) {
  const std::span<Entry> sorted = node_column.sorted
                                      ? node_column.present
                                      : sort_entries_in_range(node_column.present, node_column.low,
                                                              node_column.high, scratch_.data());
  size_t count_below = sorted.size();
  if (node_column.has_zeros && node_column.high >= column.zero_code) {
    count_below =
        node_column.low > column.zero_code
            ? 0
            : std::ranges::lower_bound(sorted, column.zero_code, {}, get_code) - sorted.begin();
  }
  const std::span<Entry> below = sorted.first(count_below);
  const std::span<Entry> above = sorted.subspan(count_below);
  if (node_column.low != node_column.high) std::reverse(above.begin(), above.end());
  const auto code_after = [&](std::span<Entry> side, size_t prefix_length) {
    if (prefix_length < side.size()) return get_code(side[prefix_length]);
    return node_column.has_zeros ? column.zero_code : kMissingCode;
  };

  // Among equals the lowest threshold wins, and missing values go right.
  Split best{score_to_beat};
  const auto sweep = [&](std::span<Entry> on_left, std::span<Entry> on_right,
                         MissingDirection missing) {
    if (!below.empty()) {
      const auto [score, prefix_length] =
          criterion.find_best_prefix(on_left, below, false, best.score);
      if (score > best.score) {
        best = {score, 0, get_code(below[prefix_length - 1]), code_after(below, prefix_length),
                missing};
      }
    }
    if (!above.empty()) {
      const auto [score, prefix_length] =
          criterion.find_best_prefix(on_right, above, true, best.score);
      if (score > best.score) {
        best = {score, 0, code_after(above, prefix_length), get_code(above[prefix_length - 1]),
                missing};
      }
    }
  };
  if (node_column.missing.empty()) {
    sweep({}, {}, MissingDirection::kLargerChild);
    return best;
  }
  sweep({}, node_column.missing, MissingDirection::kRight);
  if (const double score = criterion.compute_score(node_column.missing); score > best.score) {
    best = {score, 0, kUnusedCode, kMissingCode, MissingDirection::kRight};
  }
  sweep(node_column.missing, {}, MissingDirection::kLeft);
  return best;
}

Split Splitter::draw_random_threshold(const RankEncodedColumn& column,
                                      const NodeColumn& node_column, Criterion& criterion,
                                      sdk::Random& random) {
  const uint32_t low =
      node_column.has_zeros ? std::min(node_column.low, column.zero_code) : node_column.low;
  const uint32_t high =
      node_column.has_zeros ? std::max(node_column.high, column.zero_code) : node_column.high;
  const double min_value = decode_float(low);
  const double drawn = min_value + random.uniform() * (decode_float(high) - min_value);
  uint32_t threshold_code = encode_float(round_down_to_float(drawn));
  if (threshold_code >= high) threshold_code = low;
  Split split{.last_left = threshold_code, .first_right = threshold_code};

  const std::span<Entry> present = node_column.present;
  const size_t left_count = stable_partition_copy(
      present.size(), [present](size_t i) { return present[i]; },
      [threshold_code](size_t, Entry entry) { return get_code(entry) <= threshold_code; },
      scratch_.data(), present.data());
  // The criterion is given the side without the zero_code rows, or else the smaller one.
  const bool scores_right_side =
      node_column.has_zeros ? column.zero_code <= threshold_code : 2 * left_count > present.size();
  Entry* side = scores_right_side ? present.data() : scratch_.data();
  size_t count = scores_right_side ? present.size() - left_count : left_count;
  if (!node_column.missing.empty()) {
    const bool right = low == high || random.below(2) == 0;
    split.missing = right ? MissingDirection::kRight : MissingDirection::kLeft;
    for (size_t i = 0; right == scores_right_side && i < node_column.missing.size(); ++i) {
      side[count++] = node_column.missing[i];
    }
  }
  split.score = criterion.compute_score({side, count});
  return split;
}

// As in scikit-learn, constant columns count towards max_features, but one that varies is needed.
Split Splitter::find_best_split(RowRange node, Criterion& criterion, uint64_t seed) {
  sdk::Random random(seed);
  ensure_capacity(node);
  Split best;
  // Two rows have only one partition, so the first column that varies wins.
  const size_t max_features = node.size() == 2 ? 1 : settings_->max_features;
  size_t drawn_count = 0;
  for (bool found_nonconstant = false;
       drawn_count < feature_order_.size() && (drawn_count < max_features || !found_nonconstant);
       ++drawn_count) {
    swap_indices_[drawn_count] = drawn_count + random.below(feature_order_.size() - drawn_count);
    std::swap(feature_order_[drawn_count], feature_order_[swap_indices_[drawn_count]]);
    const uint32_t index = feature_order_[drawn_count];
    const RankEncodedColumn& column = data_->columns[index];
    work_ +=
        1 + (column.has_sparse_entries ? std::min(column.sparse_entries.size(), node.size()) / 8
                                       : node.size());
    RowRange& constant = constant_ranges_[index];
    if (constant.begin <= node.begin && node.end <= constant.end) continue;
    if (work_ > next_stop_check_) {
      context_->check_stop();
      next_stop_check_ = work_ + 50'000;
    }
    const NodeColumn node_column = gather_column(index, node);
    const int distinct_kinds =
        (node_column.has_zeros ? 1 : 0) + (node_column.missing.empty() ? 0 : 1) +
        (node_column.present.empty() ? 0 : 1) + (node_column.low < node_column.high ? 1 : 0);
    if (distinct_kinds < 2) {
      constant = node;
      continue;
    }
    found_nonconstant = true;
    const Split split = settings_->random_thresholds
                            ? draw_random_threshold(column, node_column, criterion, random)
                            : find_best_threshold(column, node_column, criterion, best.score);
    if (split.score > best.score) {
      best = split;
      best.column = index;
    }
  }
  while (drawn_count-- > 0)
    std::swap(feature_order_[drawn_count], feature_order_[swap_indices_[drawn_count]]);
  return best;
}

std::pair<Payload, uint32_t> Splitter::split_node(RowRange node, const Split& split,
                                                  bool may_split_children) {
  ensure_capacity(node);
  const RankEncodedColumn& column = data_->columns[split.column];
  // Adding 1 turns the missing code from the highest into the lowest.
  const uint32_t shift = split.missing == MissingDirection::kLeft ? 1 : 0;
  const uint32_t last_left = split.last_left + shift;
  uint8_t* flags = goes_right_.data();
  if (const uint32_t* codes = column.dense_codes.data(); !column.dense_codes.empty()) {
    const std::span<const uint32_t> node_rows = partition_->rows(node);
    for (size_t i = 0; i < node_rows.size(); ++i)
      flags[i] = codes[node_rows[i]] + shift > last_left ? 1 : 0;
  } else {
    std::fill_n(flags, node.size(), column.zero_code > split.last_left);
    for (const Entry entry : collect_entries(column, node)) {
      flags[get_index(entry)] = get_code(entry) + shift > last_left ? 1 : 0;
    }
  }
  const uint32_t middle =
      partition_->split_node(node, flags, may_split_children, scratch_.data(), indices_.data());

  const bool missing_left = split.missing == MissingDirection::kLargerChild
                                ? node.end - middle < middle - node.begin
                                : split.missing == MissingDirection::kLeft;
  const uint32_t threshold = encode_float(compute_threshold(column, split));
  return {Payload::make_split(threshold, split.column, missing_left), middle};
}

}  // namespace foldwise::trees
