// Warm starts, the choice of working sets and the stopping rule.
#include "svm/dual.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <utility>

namespace foldwise::svm {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// When there are very many free variables, this many stay in the working set and this many enter.
constexpr size_t kLimitedSetSize = 640;

// Marks about `count` of the variables with the highest scores above `floor`, preferring the first
// among ties. The threshold is estimated from a sample.
template <class Score>
void mark_highest(const Score& score, double floor, size_t count, std::span<uint8_t> marks) {
  const size_t stride = count / 32 | 1;
  const size_t rank = count / stride;
  std::vector<double> sample(marks.size() / stride + 1);
  size_t sample_count = 0;
  for (size_t k = 0; k < marks.size(); k += stride) {
    sample[sample_count] = score(k);
    sample_count += sample[sample_count] > floor ? 1 : 0;
  }
  double threshold = floor;
  if (sample_count > rank) {
    std::nth_element(sample.begin(), sample.begin() + rank, sample.begin() + sample_count,
                     std::greater());
    threshold = sample[rank];
  }
  size_t marked = 0;
  for (size_t k = 0; k < marks.size(); ++k) {
    const bool above = score(k) > threshold;
    marks[k] |= static_cast<uint8_t>(above);
    marked += static_cast<size_t>(above);
  }
  for (size_t k = 0; k < marks.size() && marked < count && threshold > floor; ++k) {
    if (score(k) != threshold) continue;
    marks[k] = 1;
    ++marked;
  }
}

}  // namespace

DualSolver::DualSolver(std::vector<Term> terms)
    : terms_(std::move(terms)),
      variables_(size()),
      kernel_product_(size()),
      up_slopes_(size()),
      down_slopes_(size()) {}

// Any multiple of the last solution, up to the ratio of the Cs, is feasible, and its gradient is
// known. The full ratio keeps bounded variables at their bounds, which saves moving each of them,
// unless it overshoots the best multiple by far.
double DualSolver::compute_warm_start_scale(const SolverOptions& options) const {
  double linear = 0;
  double quadratic = 0;
  bool bounded = false;
  for (size_t k = 0; k < size(); ++k) {
    const double value = variables_[k].value;
    linear += value * terms_[k].target - options.epsilon * std::abs(value);
    quadratic += value * kernel_product_[k];
    bounded |= value != 0 && !variables_[k].is_free();
  }
  const double ratio = options.c / c_;
  if (!bounded) return std::min(ratio, 1.0);
  const double best = quadratic > 0 ? std::max(linear / quadratic, 1.0) : ratio;
  return ratio <= 2 * best ? ratio : best;
}

void DualSolver::initialize_variables(const SolverOptions& options) {
  const double scale = options.warm_start && c_ > 0 ? compute_warm_start_scale(options) : 0.0;
  const bool keeps_bounds = scale > 0 && scale == options.c / c_;
  for (size_t k = 0; k < size(); ++k) {
    const Variable old = variables_[k];
    Variable& next = variables_[k];
    next.low = options.c * terms_[k].low;
    next.high = options.c * terms_[k].high;
    next.value = std::clamp(old.value * scale, next.low, next.high);
    if (keeps_bounds && old.value == old.low) next.value = next.low;
    if (keeps_bounds && old.value == old.high) next.value = next.high;
    kernel_product_[k] = scale > 0 ? kernel_product_[k] * scale : 0.0;
  }
  c_ = options.c;
}

// Sets the slopes, and the bias as LIBSVM does: the mean slope of the free variables, or without
// any the middle of the range that the others allow.
DualSolver::SlopeSummary DualSolver::update_slopes(double epsilon) {
  SlopeSummary summary{-kInfinity, kInfinity, 0};
  // Two loops, so that the first is vectorised.
  for (size_t k = 0, count = size(); k < count; ++k) {
    const auto [value, low, high] = variables_[k];
    const double slope = terms_[k].target - kernel_product_[k];
    up_slopes_[k] = slope - (value < 0 ? -epsilon : epsilon) - (value < high ? 0 : kInfinity);
    down_slopes_[k] = slope - (value > 0 ? epsilon : -epsilon) + (value > low ? 0 : kInfinity);
  }
  double free_sum = 0;
  double sum = 0;
  for (size_t k = 0; k < size(); ++k) {
    summary.max_up_slope = std::max(summary.max_up_slope, up_slopes_[k]);
    summary.min_down_slope = std::min(summary.min_down_slope, down_slopes_[k]);
    sum += kernel_product_[k];
    if (is_free(k)) {
      ++summary.free_count;
      free_sum += up_slopes_[k];
    }
  }
  if (!std::isfinite(sum)) {
    throw sdk::Failure("the kernel overflows; scale the features, or lower gamma or degree");
  }
  if (summary.free_count > 0) {
    bias_ = free_sum / static_cast<double>(summary.free_count);
  } else if (std::isfinite(summary.max_up_slope) && std::isfinite(summary.min_down_slope)) {
    bias_ = (summary.max_up_slope + summary.min_down_slope) / 2;
  } else {
    // One class, or both, has no weight.
    bias_ = std::isfinite(summary.max_up_slope)     ? summary.max_up_slope
            : std::isfinite(summary.min_down_slope) ? summary.min_down_slope
                                                    : 0.0;
  }
  return summary;
}

// With `has_many_free`, the variables with the largest last updates stay; otherwise successive
// rounds would undo each other's progress.
std::vector<uint8_t> DualSolver::select_retained_variables(
    bool has_many_free, std::span<const CoefficientUpdate> last_updates) const {
  std::vector<uint8_t> marks(size());
  if (!has_many_free) {
    for (size_t k = 0; k < size(); ++k) marks[k] = static_cast<uint8_t>(is_free(k));
    return marks;
  }
  std::vector<std::pair<double, int32_t>> largest_updates;
  for (const CoefficientUpdate& update : last_updates) {
    if (update.likely_to_recur)
      largest_updates.emplace_back(-std::abs(update.delta), update.variable);
  }
  const size_t count = std::min(largest_updates.size(), kLimitedSetSize);
  std::nth_element(largest_updates.begin(), largest_updates.begin() + count, largest_updates.end());
  for (size_t k = 0; k < count; ++k) marks[largest_updates[k].second] = 1;
  return marks;
}

// A variable at a bound that no partner could move is left out, which is LIBSVM's shrinking rule.
std::vector<int32_t> DualSolver::choose_working_set(const SlopeSummary& summary,
                                                    std::span<const uint8_t> retained,
                                                    size_t entering_count) const {
  std::vector<uint8_t> marks(retained.begin(), retained.end());
  const double* up_slopes = up_slopes_.data();
  const double* down_slopes = down_slopes_.data();
  mark_highest([=](size_t k) { return up_slopes[k] - (retained[k] != 0 ? kInfinity : 0); },
               summary.min_down_slope, entering_count / 2, marks);
  mark_highest([=](size_t k) { return -down_slopes[k] - (retained[k] != 0 ? kInfinity : 0); },
               -summary.max_up_slope, entering_count / 2, marks);
  std::vector<int32_t> selected(size());
  size_t count = 0;
  for (size_t k = 0; k < marks.size(); ++k) {
    selected[count] = static_cast<int32_t>(k);
    count += marks[k];
  }
  selected.resize(count);
  return selected;
}

SolverResult DualSolver::solve(const SolverOptions& options, KernelRows& rows,
                               const sdk::Context& context) {
  initialize_variables(options);
  double work = 0;
  WorkingSet set;
  std::vector<CoefficientUpdate> updates;
  std::vector<int32_t> all_variables(size());
  std::iota(all_variables.begin(), all_variables.end(), 0);
  for (size_t remaining_steps = options.step_limit;;) {
    const SlopeSummary summary = update_slopes(options.epsilon);
    const double violation = summary.max_up_slope - summary.min_down_slope;
    if (violation < options.tolerance) return {true, work};
    if (remaining_steps == 0) return {false, work};

    // With very many free variables, steps on all of them are slow and keep one thread busy.
    const bool has_many_free = summary.free_count > std::max(3 * kLimitedSetSize, size() / 6);
    // Large enough to amortize update_slopes(), and small enough that most entering variables
    // justify computing their kernel rows.
    const size_t entering_count =
        has_many_free ? kLimitedSetSize : 96 + size() / 32 + summary.free_count / 4;
    const std::vector<int32_t> candidates = choose_working_set(
        summary, select_retained_variables(has_many_free, updates), entering_count);
    // If at least half of the variables are candidates, all are used, so that cached rows need no
    // gather.
    const std::vector<int32_t>& selected =
        !has_many_free && candidates.size() >= size() / 2 ? all_variables : candidates;
    const size_t width = kernels::round_up_to_panels(selected.size());
    set.variables.resize(selected.size());
    set.up_slopes.assign(width, -std::numeric_limits<float>::infinity());
    set.down_slopes.assign(width, std::numeric_limits<float>::infinity());
    for (size_t k = 0; k < selected.size(); ++k) {
      set.variables[k] = variables_[selected[k]];
      set.up_slopes[k] = static_cast<float>(up_slopes_[selected[k]] - bias_);
      set.down_slopes[k] = static_cast<float>(down_slopes_[selected[k]] - bias_);
    }
    rows.set_working_set(selected, candidates, context);
    if (has_many_free) rows.make_working_rows(context);
    // A tight tolerance is wasted while violating variables remain outside the working set.
    const bool has_all_violators =
        selected.size() == size() ||
        (!has_many_free && selected.size() < summary.free_count + entering_count / 2);
    const double tolerance =
        std::max(0.95 * options.tolerance, violation * (has_all_violators ? 0.01
                                                        : has_many_free   ? 0.1
                                                                          : 0.25));
    const size_t steps = optimize_pairs(set, rows, static_cast<float>(options.epsilon),
                                        static_cast<float>(tolerance),
                                        std::min<size_t>(remaining_steps, 20 * width), context);
    remaining_steps -= steps;

    updates.clear();
    for (size_t k = 0; k < selected.size(); ++k) {
      const Variable& updated = set.variables[k];
      const Variable before = std::exchange(variables_[selected[k]], updated);
      if (updated.value == before.value) continue;
      updates.push_back({selected[k], updated.is_free(), updated.value - before.value});
    }
    // What is left of the violation is below the precision of the coefficients.
    if (updates.empty()) return {false, work};
    rows.apply_updates(updates, kernel_product_, context);
    work += static_cast<double>(steps) * (50 + 0.3 * width) +
            static_cast<double>(size()) * (10 + updates.size() * (0.15 + rows.cost() / 3));
  }
}

}  // namespace foldwise::svm
