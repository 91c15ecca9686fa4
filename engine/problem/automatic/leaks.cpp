#include "engine/problem/automatic/leaks.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <foldwise/sdk/random.hpp>

#include "engine/platform/parallel/threads.hpp"
#include "engine/problem/automatic/profile.hpp"

namespace foldwise {
namespace {

constexpr size_t kMinRowsForLeak = 30;
// A column leaks if sorting by it leaves less than this fraction of the target's total variation.
constexpr double kMaxLeakVariationFraction = 0.005;
constexpr double kMaxDuplicateFraction = 0.05;

// Sorts the rows by `column` and sums the target differences between adjacent rows. A copy of the
// target leaves only the steps between classes; an unrelated column, as much as a random order
// does.
bool leaks_target(std::span<const double> column, const Targets& targets) {
  Rows order = make_row_range(column.size());
  const auto get_sort_key = [&](int32_t row) {
    return std::isnan(column[row]) ? HUGE_VAL : column[row];
  };
  const auto compute_total_variation = [&] {
    double sum = 0;
    for (size_t i = 1; i < order.size(); ++i) {
      const double step = targets.y[order[i]] - targets.y[order[i - 1]];
      sum += targets.classes ? static_cast<double>(step != 0) : std::abs(step);
    }
    return sum;
  };
  const double random_variation = compute_total_variation();
  std::stable_sort(order.begin(), order.end(),
                   [&](int32_t a, int32_t b) { return get_sort_key(a) < get_sort_key(b); });
  const auto [min_target, max_target] = std::minmax_element(targets.y.begin(), targets.y.end());
  const double min_variation = *max_target - *min_target;
  return random_variation > 5 * min_variation &&
         compute_total_variation() - min_variation < kMaxLeakVariationFraction * random_variation;
}

size_t count_duplicate_rows(const Dataset& data) {
  std::vector<uint64_t> digests(data.rows());
  for (size_t row = 0; row < data.rows(); ++row)
    digests[row] = std::bit_cast<uint64_t>(data.targets.y[row]);
  data.x->view().for_each([&](size_t row, size_t col, double value) {
    digests[row] = sdk::Random((digests[row] + col) ^ std::bit_cast<uint64_t>(value)).next();
  });
  std::sort(digests.begin(), digests.end());
  return digests.end() - std::unique(digests.begin(), digests.end());
}

}  // namespace

std::vector<Warning> find_leaks(const Dataset& data) {
  const Rows rows = sample_row_indices(data.rows());
  const FramePtr sample = make_sample_frame(data, rows);
  const Targets targets = data.targets.take(rows);
  std::vector<uint8_t> leaks(rows.size() < kMinRowsForLeak ? 0 : sample->cols());
  size_t duplicate_count = 0;
  parallel_for(leaks.size() + 1, [&](size_t task) {
    if (task == 0 && data.targets.groups.empty() && data.targets.times.empty())
      duplicate_count = count_duplicate_rows(data);
    if (task > 0) leaks[task - 1] = leaks_target(sample->view().column(task - 1), targets) ? 1 : 0;
  });
  std::vector<Warning> warnings;
  for (size_t col = 0; col < leaks.size(); ++col) {
    if (leaks[col] == 0) continue;
    warnings.push_back(
        {"target_leak",
         fmt::format("The column \"{}\" alone gives \"{}\" away. If it will not be known when you "
                     "predict, add it to \"drop\".",
                     sample->schema()->name(col), data.signature.target)});
  }
  if (static_cast<double>(duplicate_count) >
      kMaxDuplicateFraction * static_cast<double>(data.rows())) {
    warnings.push_back(
        {"repeated_rows",
         fmt::format("{} of {} rows repeat another row, so folds are scored on copies of their "
                     "training rows. If new rows will not repeat these, the scores are too high; "
                     "remove the copies or set \"group\".",
                     duplicate_count, data.rows())});
  }
  return warnings;
}

}  // namespace foldwise
