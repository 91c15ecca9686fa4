#include "engine/data/split/folds.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace foldwise {
namespace {

double sum_values(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

double compute_std_dev(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  const double mean = sum_values(values) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / count);
}

using ClassCounts = std::vector<double>;

// The standard deviation over folds of each class's fraction, averaged over the classes, if `group`
// were added to `fold`.
double compute_imbalance(const std::vector<ClassCounts>& folds, size_t fold,
                         const ClassCounts& group, const std::vector<size_t>& class_sizes) {
  std::vector<double> fractions(folds.size());
  std::vector<double> deviations;
  for (size_t c = 0; c < class_sizes.size(); ++c) {
    if (class_sizes[c] == 0) continue;
    for (size_t f = 0; f < folds.size(); ++f) {
      fractions[f] =
          (folds[f][c] + (f == fold ? group[c] : 0)) / static_cast<double>(class_sizes[c]);
    }
    deviations.push_back(compute_std_dev(fractions));
  }
  return sum_values(deviations) / static_cast<double>(deviations.size());
}

}  // namespace

Rows assign_plain_folds(size_t rows, size_t folds, NumpyRandom* random) {
  const Rows order = random != nullptr ? random->permutation(rows) : make_row_range(rows);
  Rows fold_of(rows);
  size_t next = 0;
  for (size_t fold = 0; fold < folds; ++fold) {
    const size_t end = next + rows / folds + (fold < rows % folds ? 1 : 0);
    while (next < end) fold_of[order[next++]] = static_cast<int32_t>(fold);
  }
  return fold_of;
}

Rows assign_stratified_folds(const Targets& targets, size_t folds, NumpyRandom* random) {
  std::vector<Rows> members(targets.class_count());
  std::vector<size_t> by_appearance;
  for (size_t row = 0; row < targets.rows(); ++row) {
    if (members[targets.label(row)].empty()) by_appearance.push_back(targets.label(row));
    members[targets.label(row)].push_back(static_cast<int32_t>(row));
  }
  // Round-robin assignment, class by class, determines how many rows of each class a fold gets.
  Rows fold_of(targets.rows());
  size_t assigned_count = 0;
  for (const size_t label : by_appearance) {
    Rows assignments(members[label].size());
    for (int32_t& assignment : assignments)
      assignment = static_cast<int32_t>(assigned_count++ % folds);
    std::sort(assignments.begin(), assignments.end());
    if (random != nullptr) random->shuffle(assignments);
    for (size_t i = 0; i < assignments.size(); ++i) fold_of[members[label][i]] = assignments[i];
  }
  return fold_of;
}

Rows assign_group_folds(const DenseRanks& groups, size_t folds, NumpyRandom* random) {
  if (random != nullptr)
    return gather(assign_plain_folds(groups.distinct, folds, random), groups.by_row);
  std::vector<size_t> sizes(groups.distinct);
  for (const int32_t group : groups.by_row) ++sizes[group];
  Rows order = make_row_range(groups.distinct);
  std::sort(order.begin(), order.end(),
            [&](int32_t a, int32_t b) { return std::pair(sizes[a], a) > std::pair(sizes[b], b); });
  std::vector<size_t> fold_sizes(folds);
  Rows fold_of(groups.distinct);
  for (const int32_t group : order) {
    const auto smallest_fold = std::min_element(fold_sizes.begin(), fold_sizes.end());
    *smallest_fold += sizes[group];
    fold_of[group] = static_cast<int32_t>(smallest_fold - fold_sizes.begin());
  }
  return gather(fold_of, groups.by_row);
}

Rows assign_stratified_group_folds(const Targets& targets, const DenseRanks& groups, size_t folds,
                                   NumpyRandom* random) {
  const std::vector<size_t> class_sizes = targets.class_sizes();
  std::vector<ClassCounts> counts(groups.distinct, ClassCounts(class_sizes.size()));
  for (size_t row = 0; row < targets.rows(); ++row)
    ++counts[groups.by_row[row]][targets.label(row)];
  std::vector<double> std_devs(groups.distinct);
  std::transform(counts.begin(), counts.end(), std_devs.begin(), compute_std_dev);
  Rows order =
      random != nullptr ? random->permutation(groups.distinct) : make_row_range(groups.distinct);
  std::stable_sort(order.begin(), order.end(),
                   [&](int32_t a, int32_t b) { return std_devs[a] > std_devs[b]; });

  // Groups are assigned in descending order of the standard deviation of their class counts, each
  // to the fold that minimizes the imbalance.
  std::vector<ClassCounts> fold_counts(folds, ClassCounts(class_sizes.size()));
  Rows fold_of(groups.distinct);
  for (const int32_t group : order) {
    size_t best = 0;
    double min_imbalance = compute_imbalance(fold_counts, 0, counts[group], class_sizes);
    for (size_t fold = 1; fold < folds; ++fold) {
      const double value = compute_imbalance(fold_counts, fold, counts[group], class_sizes);
      const bool close = std::abs(value - min_imbalance) <= 1e-8 + 1e-5 * min_imbalance;
      if (value < min_imbalance ||
          (close && sum_values(fold_counts[fold]) < sum_values(fold_counts[best]))) {
        min_imbalance = value;
        best = fold;
      }
    }
    for (size_t c = 0; c < class_sizes.size(); ++c) fold_counts[best][c] += counts[group][c];
    fold_of[group] = static_cast<int32_t>(best);
  }
  return gather(fold_of, groups.by_row);
}

}  // namespace foldwise
