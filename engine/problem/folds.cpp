#include "engine/problem/folds.hpp"

#include <algorithm>
#include <foldwise/sdk/random.hpp>

#include "engine/data/split/subsample.hpp"

namespace foldwise {
namespace {

// Approximate limits, per candidate, on the retained out-of-fold rows and on their total values.
constexpr double kMaxOofRows = 50'000;
constexpr double kMaxOofValues = 500'000;

// Maps explicit folds from table row indices to dataset row indices, dropping rows without a
// target.
Splitter remap_explicit_folds(Splitter splitter, const Dataset& data) {
  for (Split& split : splitter.predefined_splits) {
    for (Rows* side : {&split.train, &split.test}) {
      Rows rows;
      for (const int32_t row : *side) {
        const auto found = std::lower_bound(data.table_rows.begin(), data.table_rows.end(), row);
        if (static_cast<size_t>(row) >= data.table_size) {
          rows.push_back(row);
        } else if (found != data.table_rows.end() && *found == row) {
          rows.push_back(static_cast<int32_t>(found - data.table_rows.begin()));
        }
      }
      *side = std::move(rows);
    }
  }
  return splitter;
}

// Splits `rows`, a subset of the dataset's rows.
std::vector<Split> split_rows(const Cv& cv, const Dataset& data, const Rows& rows) {
  if (cv.needs_groups && data.targets.groups.empty()) {
    fail(FW_BAD_SPEC, "{}: this splitter needs \"group\" to name a column", cv.path);
  }
  if (cv.needs_classes && !data.targets.classes) {
    fail(FW_BAD_SPEC, "{}: only classes can be stratified, and the task is regression", cv.path);
  }
  std::vector<Split> splits;
  try {
    splits = remap_explicit_folds(cv.splitter, data).split(data.targets.take(rows));
  } catch (const Failure& failure) {
    fail(failure.status(), "{}: {}", cv.path, failure.what());
  }
  for (Split& split : splits) split = {gather(rows, split.train), gather(rows, split.test)};
  return splits;
}

}  // namespace

Folds::Folds(const Dataset& data, const Spec& spec)
    : forward(spec.cv.splitter.scheme == Splitter::Scheme::kForward ||
              !data.targets.times.empty()) {
  const auto add_fold = [&](Split split) {
    all.push_back({std::move(split), {}, sdk::derive_seed(spec.seed, all.size() + 1)});
    return static_cast<uint32_t>(all.size() - 1);
  };
  const auto add_partition = [&](Rows rows, std::optional<uint32_t> outer_fold) {
    std::vector<Split> splits = split_rows(spec.cv, data, rows);
    double test_row_count = 0;
    for (const Split& split : splits) test_row_count += static_cast<double>(split.test.size());
    const auto width = static_cast<double>(std::max<size_t>(1, data.targets.class_count()));
    const double retained_fraction = std::min(kMaxOofRows, kMaxOofValues / width) / test_row_count;
    CvPartition partition{std::move(rows), {}, outer_fold};
    for (Split& split : splits) {
      partition.folds.push_back(add_fold(std::move(split)));
      Fold& fold = all.back();
      for (size_t i = 0; i < fold.rows.test.size(); ++i) {
        if (sdk::Random(sdk::derive_seed(spec.seed, fold.rows.test[i])).uniform() <
            retained_fraction) {
          fold.oof_indices.push_back(static_cast<int32_t>(i));
        }
      }
    }
    partitions.push_back(std::move(partition));
  };

  Rows rows = make_row_range(data.rows());
  if (spec.holdout) {
    // A random holdout would let a forward-chained search train on rows later than the holdout's.
    Cv holdout_cv = *spec.holdout;
    if (forward ||
        (spec.outer_cv && spec.outer_cv->splitter.scheme == Splitter::Scheme::kForward)) {
      holdout_cv.splitter.scheme = Splitter::Scheme::kLatest;
    }
    Split split = std::move(split_rows(holdout_cv, data, rows).front());
    rows = std::move(split.train);
    holdout = std::move(split.test);
  }
  add_partition(rows, std::nullopt);
  if (!spec.outer_cv) return;
  for (Split& outer : split_rows(*spec.outer_cv, data, rows)) {
    Rows train = outer.train;
    if (forward) std::sort(train.begin(), train.end());
    add_partition(std::move(train), add_fold(std::move(outer)));
  }
}

size_t Folds::count_bytes() const {
  size_t index_count = holdout.size();
  for (const Fold& fold : all)
    index_count += fold.rows.train.size() + fold.rows.test.size() + fold.oof_indices.size();
  for (const CvPartition& partition : partitions) index_count += partition.rows.size();
  return index_count * sizeof(Rows::value_type);
}

Rows Folds::subsample(const Dataset& data, const Rows& rows, double fraction, uint64_t seed) const {
  Targets targets = data.targets.take(rows);
  if (forward && targets.times.empty()) targets.times.assign(rows.begin(), rows.end());
  return gather(rows, draw_subsample(targets, fraction, seed));
}

}  // namespace foldwise
