#include "engine/data/split/subsample.hpp"

#include <algorithm>
#include <cmath>
#include <foldwise/sdk/random.hpp>

namespace foldwise {
namespace {

// Rows are taken in ascending order of priority, and rows of equal priority together.
std::vector<double> draw_priorities(const Targets& targets, uint64_t seed) {
  std::vector<double> priority(targets.rows());
  sdk::Random random(seed);
  if (!targets.times.empty()) {
    std::transform(targets.times.begin(), targets.times.end(), priority.begin(), std::negate<>());
  } else if (!targets.groups.empty()) {
    const DenseRanks groups(targets.groups);
    std::vector<double> of_group(groups.distinct);
    for (double& value : of_group) value = random.uniform();
    priority = gather(of_group, groups.by_row);
  } else {
    // Each class is spread evenly over [0, 1), so that any prefix is stratified.
    Rows order = make_row_range(targets.rows());
    random.shuffle(order);
    const std::vector<size_t> sizes =
        targets.classes ? targets.class_sizes() : std::vector<size_t>{targets.rows()};
    std::vector<double> seen(sizes.size());
    for (const int32_t row : order) {
      const size_t label = targets.classes ? targets.label(row) : 0;
      priority[row] = (seen[label]++ + random.uniform()) / static_cast<double>(sizes[label]);
    }
  }
  return priority;
}

}  // namespace

Rows draw_subsample(const Targets& targets, double fraction, uint64_t seed) {
  const std::vector<double> priority = draw_priorities(targets, seed);
  const auto sample_size = std::clamp<size_t>(
      static_cast<size_t>(std::ceil(fraction * static_cast<double>(targets.rows()))),
      std::min<size_t>(2, targets.rows()), targets.rows());
  std::vector<double> sorted = priority;
  std::nth_element(sorted.begin(), sorted.begin() + static_cast<ptrdiff_t>(sample_size - 1),
                   sorted.end());
  const double cutoff = sorted[sample_size - 1];

  std::vector<double> first_of_class(targets.class_count(), HUGE_VAL);
  for (size_t row = 0; row < targets.rows() && targets.classes; ++row) {
    first_of_class[targets.label(row)] =
        std::min(first_of_class[targets.label(row)], priority[row]);
  }
  std::sort(first_of_class.begin(), first_of_class.end());
  Rows rows;
  for (size_t row = 0; row < targets.rows(); ++row) {
    if (priority[row] <= cutoff ||
        std::binary_search(first_of_class.begin(), first_of_class.end(), priority[row])) {
      rows.push_back(static_cast<int32_t>(row));
    }
  }
  return rows;
}

}  // namespace foldwise
