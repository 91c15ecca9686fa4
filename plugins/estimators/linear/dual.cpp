// The passes of dual coordinate descent.
#include "linear/dual.hpp"

#include <limits>

namespace foldwise::linear {

DualDescent::DualDescent(const Design& design, const Dense& dense_by_row, const Loss& loss,
                         bool squared, const sdk::Context& context)
    : empty_rows_{
          std::vector<int64_t>(design.sparse_rows().line_count() == 0 ? design.rows() + 1 : 0)},
      sparse_(empty_rows_.starts.empty() ? design.sparse_rows() : empty_rows_),
      loss_(loss),
      context_(context),
      squared_(squared),
      dense_(dense_by_row),
      norms_(design.rows()),
      multipliers_(Vector::Zero(design.rows())),
      coef_(Dense::Zero(design.cols(), 1)) {
  for (Index i = 0; i < design.rows(); ++i) {
    norms_[i] = dense_.col(i).squaredNorm();
    for (int64_t e = sparse_.starts[i]; e < sparse_.starts[i + 1]; ++e) {
      norms_[i] += sparse_.values[e] * sparse_.values[e];
    }
  }
}

bool DualDescent::minimise(double c, const StoppingCriteria& limits) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  std::vector<int32_t> all_rows;
  for (Index i = 0; i < norms_.size(); ++i) {
    if (loss_.weights[i] > 0) all_rows.push_back(static_cast<int32_t>(i));
  }
  auto dense_coef = coef_.col(0).head(dense_.rows());
  double* sparse_coef = coef_.data() + dense_.rows();
  const double row_cost = 15 + (0.4 * static_cast<double>(dense_.size()) +
                                2 * static_cast<double>(sparse_.values.size())) /
                                   static_cast<double>(norms_.size());

  std::vector<int32_t> active = all_rows;
  double shrink_above = kInfinity;
  double shrink_below = -kInfinity;

  double unshrink_gap = kInfinity;  // the gap at which shrunk rows are reactivated
  // The squared hinge's gap is quadratic in the scores' errors, and the plain one's linear.
  const double tol = std::clamp(limits.tol, 1e-12, 0.01);
  const double gap_tolerance = squared_ ? std::min(1e4 * tol, 1.0) * tol : tol;
  for (double passes = 0; passes < static_cast<double>(limits.max_iter);) {
    context_.check_stop();
    context_.add_work(row_cost * static_cast<double>(active.size()));
    passes +=
        std::max(static_cast<double>(active.size()) / static_cast<double>(all_rows.size()), 1e-3);
    const bool is_full_pass = active.size() == all_rows.size();
    random_.shuffle(active);
    double highest = 0;
    double lowest = 0;
    double gap = 0;
    size_t active_count = 0;
    for (size_t position = 0; position < active.size(); ++position) {
      const int32_t i = active[position];
      if (position + 2 < active.size()) sparse_.prefetch(active[position + 2]);
      const double label = loss_.labels[i];
      const double upper_bound = squared_ ? kInfinity : c * loss_.weights[i];
      const double diagonal_shift = squared_ ? 0.5 / (c * loss_.weights[i]) : 0.0;
      const double old = multipliers_[i];
      const double score = dense_.col(i).dot(dense_coef) + sparse_.dot(i, sparse_coef);
      const double slope = label * score - 1 + diagonal_shift * old;
      if ((old == 0 && slope > shrink_above) || (old == upper_bound && slope < shrink_below))
        continue;
      active[active_count++] = i;
      if ((old == 0 && slope >= 0) || (old == upper_bound && slope <= 0)) continue;
      gap += squared_ ? c * loss_.weights[i] * slope * slope
                      : slope * (slope > 0 ? old : old - upper_bound);
      highest = std::max(highest, slope);
      lowest = std::min(lowest, slope);
      multipliers_[i] = std::clamp(old - slope / (norms_[i] + diagonal_shift), 0.0, upper_bound);
      const double change = (multipliers_[i] - old) * label;
      dense_coef += change * dense_.col(i);
      sparse_.add_to(i, change, sparse_coef);
    }
    active.resize(active_count);
    if (is_full_pass) {
      // At the optimum, the objective is at least half the multipliers' sum.
      const double threshold = gap_tolerance * 0.5 * multipliers_.sum();
      if (gap <= threshold) return true;
      unshrink_gap = std::max(threshold, (squared_ ? 1e-3 : 0.03) * gap);
    }
    const bool should_unshrink = gap <= unshrink_gap;
    if (should_unshrink) active = all_rows;
    shrink_above = should_unshrink || highest == 0 ? kInfinity : highest;
    shrink_below = should_unshrink || lowest == 0 ? -kInfinity : lowest;
  }
  return false;
}

}  // namespace foldwise::linear
