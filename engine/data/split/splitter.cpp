#include "engine/data/split/splitter.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/data/split/folds.hpp"
#include "engine/data/split/shuffles.hpp"
#include "engine/data/split/timeline.hpp"
#include "engine/platform/message/error.hpp"

namespace foldwise {
namespace {

// Splits are lists of rows, so this bounds their memory at 2 GB.
constexpr double kMaxSplitEntries = 5e8;

void check_split_size(size_t splits, size_t rows) {
  if (static_cast<double>(splits) * static_cast<double>(rows) > kMaxSplitEntries) {
    fail(FW_BAD_DATA,
         "{} splits of {} rows are too many: splits times rows may be at most {:.0f}; use fewer "
         "folds",
         splits, rows, kMaxSplitEntries);
  }
}

SplitSizes compute_split_sizes(const Splitter& splitter, size_t count, std::string_view noun) {
  const auto all = static_cast<double>(count);
  double test = 0;
  double train = 0;
  if (const auto& size = splitter.test_size) {
    test = size->is_fraction ? std::ceil(size->value * all) : size->value;
  }
  if (const auto& size = splitter.train_size) {
    train = size->is_fraction ? std::floor(size->value * all) : size->value;
  }
  if (!splitter.train_size) train = all - test;
  if (!splitter.test_size) test = all - train;
  if (train < 1 || test < 1 || train + test > all) {
    fail(FW_BAD_DATA, "{} {} cannot give {} to train on and {} to test on", count, noun,
         std::max(train, 1.0), std::max(test, 1.0));
  }
  return {static_cast<size_t>(train), static_cast<size_t>(test)};
}

void append_folds(const Rows& fold_of, size_t folds, std::vector<Split>& splits) {
  for (size_t fold = 0; fold < folds; ++fold) {
    Split& split = splits.emplace_back();
    for (size_t row = 0; row < fold_of.size(); ++row) {
      (static_cast<size_t>(fold_of[row]) == fold ? split.test : split.train)
          .push_back(static_cast<int32_t>(row));
    }
  }
}

std::vector<Split> make_k_fold_splits(const Splitter& splitter, const Targets& targets) {
  const DenseRanks groups(targets.groups);
  const bool grouped = groups.distinct > 0;
  const size_t units = grouped ? groups.distinct : targets.rows();
  const bool is_leave_one_out = splitter.scheme == Splitter::Scheme::kLeaveOneOut;
  const size_t folds = is_leave_one_out ? std::max<size_t>(units, 2) : splitter.count;
  if (units < folds) {
    fail(FW_BAD_DATA, "{} folds need at least {} {}, but there are {}; use fewer folds", folds,
         folds, grouped ? "groups" : "rows", units);
  }
  check_split_size(folds * splitter.repeats, targets.rows());
  std::vector<Split> splits;
  if (is_leave_one_out) {
    append_folds(grouped ? groups.by_row : make_row_range(units), folds, splits);
    return splits;
  }
  NumpyRandom generator(splitter.seed);
  NumpyRandom* random = splitter.shuffle ? &generator : nullptr;
  const bool stratified = splitter.stratify && targets.classes;
  for (size_t repeat = 0; repeat < splitter.repeats; ++repeat) {
    append_folds(grouped && stratified
                     ? assign_stratified_group_folds(targets, groups, folds, random)
                 : grouped    ? assign_group_folds(groups, folds, random)
                 : stratified ? assign_stratified_folds(targets, folds, random)
                              : assign_plain_folds(units, folds, random),
                 folds, splits);
  }
  return splits;
}

std::vector<Split> make_shuffle_splits(const Splitter& splitter, const Targets& targets) {
  check_split_size(splitter.count, targets.rows());
  const DenseRanks groups(targets.groups);
  const bool grouped = groups.distinct > 0;
  const size_t units = grouped ? groups.distinct : targets.rows();
  const SplitSizes sizes = compute_split_sizes(splitter, units, grouped ? "groups" : "rows");
  NumpyRandom random(splitter.seed);
  std::vector<Split> splits(splitter.count);
  for (Split& split : splits) {
    split = grouped ? expand_group_split(shuffle_split(units, sizes, random), groups)
            : splitter.stratify && targets.classes
                ? stratified_shuffle_split(targets, sizes, random)
                : shuffle_split(units, sizes, random);
  }
  return splits;
}

std::vector<Split> make_forward_splits(const Splitter& splitter, const Targets& targets) {
  check_split_size(splitter.count, targets.rows());
  const Timeline timeline(targets);
  const size_t timestamp_count = timeline.timestamp_count();
  const auto count_or = [](const std::optional<SplitSize>& size, size_t default_count) {
    return size && !size->is_fraction ? static_cast<size_t>(size->value) : default_count;
  };
  const size_t test = count_or(splitter.test_size, timestamp_count / (splitter.count + 1));
  const size_t max_train_size = count_or(splitter.train_size, timestamp_count);
  if (test == 0 || test > timestamp_count ||
      timestamp_count <= splitter.gap + test * splitter.count) {
    fail(FW_BAD_DATA, "{} distinct times are too few for {} forward folds with a gap of {}",
         timestamp_count, splitter.count, splitter.gap);
  }
  std::vector<Split> splits;
  for (size_t start = timestamp_count - splitter.count * test; start < timestamp_count;
       start += test) {
    const size_t end = start - splitter.gap;
    splits.push_back(timeline.split(end - std::min(end, max_train_size), end, start, start + test));
  }
  return splits;
}

void check_predefined_split(const Split& split, size_t number, const Targets& targets) {
  std::vector<bool> trained(targets.rows());
  const DenseRanks groups(targets.groups);
  std::vector<bool> group_trained(groups.distinct);
  double latest = -std::numeric_limits<double>::infinity();
  for (const Rows* side : {&split.train, &split.test}) {
    for (const int32_t row : *side) {
      if (static_cast<size_t>(row) >= targets.rows()) {
        fail(FW_BAD_DATA, "fold {} names row {}, but there are {} rows, counted from 0", number,
             row, targets.rows());
      }
    }
  }
  for (const int32_t row : split.train) {
    trained[row] = true;
    if (groups.distinct > 0) group_trained[groups.by_row[row]] = true;
    if (!targets.times.empty()) latest = std::max(latest, targets.times[row]);
  }
  for (const int32_t row : split.test) {
    const char* violation = trained[row] ? "it trains on too"
                            : groups.distinct > 0 && group_trained[groups.by_row[row]]
                                ? "belongs to a group that it trains on"
                            : !targets.times.empty() && targets.times[row] <= latest
                                ? "is no later than a row that it trains on"
                                : nullptr;
    if (violation != nullptr)
      fail(FW_BAD_DATA, "fold {} tests row {}, which {}", number, row, violation);
  }
}

std::vector<Split> make_splits(const Splitter& splitter, const Targets& targets) {
  using enum Splitter::Scheme;
  const bool has_times = !targets.times.empty();
  if (splitter.scheme == kPredefined) {
    for (size_t i = 0; i < splitter.predefined_splits.size(); ++i)
      check_predefined_split(splitter.predefined_splits[i], i, targets);
    return splitter.predefined_splits;
  }
  if (splitter.scheme == kLatest ||
      (has_times && splitter.scheme == kShuffles && splitter.count == 1)) {
    return {
        Timeline(targets).split_latest(compute_split_sizes(splitter, targets.rows(), "rows").test)};
  }
  if (splitter.scheme == kForward || has_times) return make_forward_splits(splitter, targets);
  return splitter.scheme == kShuffles ? make_shuffle_splits(splitter, targets)
                                      : make_k_fold_splits(splitter, targets);
}

}  // namespace

std::vector<Split> Splitter::split(const Targets& targets) const {
  std::vector<Split> splits = make_splits(*this, targets);
  for (const Split& split : splits) {
    if (split.train.empty() || split.test.empty()) {
      fail(FW_BAD_DATA, "a split has no rows to {} on{}", split.train.empty() ? "train" : "test",
           !targets.times.empty() && !targets.groups.empty()
               ? ", because every earlier group is also in the period tested; set only one of "
                 "\"group\" and \"time\""
               : "; use fewer folds");
    }
  }
  return splits;
}

}  // namespace foldwise
