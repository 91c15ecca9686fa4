// Working-set coordinate descent with steps on the support.
#include "linear/coordinate_descent.hpp"

namespace foldwise::linear {
namespace {

constexpr int kSweepsPerRound = 10;

constexpr size_t kMinEntering = 24;

// The coordinates that a solve moves, while the signs of their coefficients hold.
struct ActiveSet {
  // Leaves out the members for which predicate(member) is false.
  template <class Predicate>
  void retain(const Predicate& predicate) {
    Index size = 0;
    for (Index s = 0; s < values.size(); ++s) {
      if (!predicate(s)) continue;
      support[size] = support[s];
      for (Vector* elements : {&values, &ridge, &negative_gradient})
        (*elements)[size] = (*elements)[s];
      ++size;
    }
    support.resize(size);
    for (Vector* elements : {&values, &ridge, &negative_gradient})
      elements->conservativeResize(size);
  }

  Coordinates support;
  Vector values;
  Vector ridge;
  Vector negative_gradient;
};

class Descent {
 public:
  Descent(Quadratic& quadratic, const Penalty& penalty, Dense& coef, const sdk::Context& context)
      : quadratic_(quadratic), penalty_(penalty), coef_(coef), context_(context) {}

  // Chooses the non-zero coordinates and the worst violators; returns the total violation.
  double choose_working_set() {
    const Dense slopes = quadratic_.compute_slopes();
    work_credit_ += quadratic_.slopes_cost();
    std::vector<std::pair<double, Index>> entering;
    double total = 0;
    working_.clear();
    for (Index c = 0; c < coef_.size(); ++c) {
      if (coef_(c) != 0 || is_unpenalized(c)) {
        working_.push_back(c);
        total += compute_violation(c, minimize_coordinate(c, slopes(c)));
      } else if (std::abs(slopes(c)) > penalty_.l1) {
        const double gain = compute_violation(c, minimize_coordinate(c, slopes(c)));
        if (gain > 0) entering.emplace_back(-gain, c);
        total += gain;
      }
    }
    const size_t capacity = std::min(entering.size(), std::max(kMinEntering, working_.size()));
    std::nth_element(entering.begin(), entering.begin() + capacity, entering.end());
    for (size_t e = 0; e < capacity; ++e) working_.push_back(entering[e].second);
    std::sort(working_.begin(), working_.end());
    return total;
  }

  // Minimises along each working coordinate in turn; returns the sum of the violations before each
  // update.
  double sweep() {
    double total = 0;
    for (const Index c : working_) {
      const double value = minimize_coordinate(c, quadratic_.slope(c));
      total += compute_violation(c, value);
      set_coefficient(c, value);
    }
    const double cost = quadratic_.move_cost() * static_cast<double>(working_.size());
    work_credit_ += cost;
    work_ += cost;
    return total;
  }

  // Takes Newton steps on the support if the sweeps since the last call have cost as much as a
  // solve, or if `force`. Direct solves continue until no coefficient crosses zero, since each
  // after the first is cheap.
  void take_newton_steps(bool force, size_t max_inexact_steps) {
    ActiveSet active_set = make_active_set();
    const double cost = quadratic_.solve_cost(active_set.support, active_set.ridge);
    if (active_set.support.empty() || (!force && work_credit_ < cost)) return;
    work_credit_ = std::min(work_credit_, cost) - cost;
    for (Index s = 0; s < active_set.values.size(); ++s) {
      const Index c = active_set.support[s];
      active_set.negative_gradient[s] =
          -quadratic_.slope(c) - active_set.ridge[s] * coef_(c) -
          (is_nonsmooth(c) ? std::copysign(penalty_.l1, coef_(c)) : 0);
    }
    next_projection_step_ = 0;
    for (size_t step = 0; !active_set.support.empty(); ++step) {
      context_.check_stop();
      const bool direct = quadratic_.solves_directly(active_set.values.size());
      if (!direct && step >= max_inexact_steps) break;
      if (!direct && step > 0) work_credit_ -= cost;
      if (take_newton_step(active_set, direct, step)) break;
      active_set.retain([&](Index s) {
        if (active_set.values[s] != 0 || !is_nonsmooth(active_set.support[s])) return true;
        set_coefficient(active_set.support[s], 0);
        return false;
      });
    }
    for (Index s = 0; s < active_set.values.size(); ++s)
      set_coefficient(active_set.support[s], active_set.values[s]);
  }
  [[nodiscard]] double work() const { return work_; }

 private:
  [[nodiscard]] bool is_unpenalized(Index c) const {
    return penalty_.excludes_intercept && (coef_.cols() == 1 ? c : c % coef_.rows()) == 0;
  }
  [[nodiscard]] bool is_nonsmooth(Index c) const {
    return !is_unpenalized(c) && (penalty_.l1 > 0 || penalty_.positive);
  }
  [[nodiscard]] double get_penalized_curvature(Index c) const {
    return quadratic_.curvature(c) + (is_unpenalized(c) ? 0 : penalty_.l2);
  }
  [[nodiscard]] double compute_violation(Index c, double value) const {
    return get_penalized_curvature(c) * (value - coef_(c)) * (value - coef_(c));
  }

  [[nodiscard]] double minimize_coordinate(Index c, double slope) const {
    if (!(get_penalized_curvature(c) > 0)) return is_nonsmooth(c) ? 0 : coef_(c);
    double numerator = quadratic_.curvature(c) * coef_(c) - slope;
    if (is_nonsmooth(c)) {
      if (penalty_.positive) numerator = std::max(numerator, 0.0);
      numerator -= std::clamp(numerator, -penalty_.l1, penalty_.l1);
    }
    return numerator / get_penalized_curvature(c);
  }

  void set_coefficient(Index c, double value) {
    if (value == coef_(c)) return;
    quadratic_.move_coordinate(c, value - coef_(c));
    coef_(c) = value;
  }

  // The coefficients with the smallest effect come last, where they are cheapest to take out of a
  // factor.
  [[nodiscard]] ActiveSet make_active_set() const {
    std::vector<std::pair<double, Index>> members;
    for (const Index c : working_) {
      if ((coef_(c) == 0 && is_nonsmooth(c)) || !(get_penalized_curvature(c) > 0)) continue;
      members.emplace_back(-get_penalized_curvature(c) * coef_(c) * coef_(c), c);
    }
    std::ranges::sort(members);
    const Index size = std::ssize(members);
    ActiveSet active_set{Coordinates(size), Vector(size), Vector(size), Vector(size)};
    for (Index s = 0; s < size; ++s) {
      const Index c = active_set.support[s] = members[s].second;
      active_set.values[s] = coef_(c);
      active_set.ridge[s] = is_unpenalized(c) ? 0 : penalty_.l2;
    }
    return active_set;
  }

  // A Newton step within the current orthant, as far as the first coefficient that reaches zero, or
  // further if stopping each at zero gains more. Returns true if another step would not help.
  bool take_newton_step(ActiveSet& active_set, bool direct, size_t step_index) {
    const Vector newton =
        quadratic_.solve(active_set.support, active_set.ridge, active_set.negative_gradient);
    Vector zero_crossings =
        Vector::Constant(newton.size(), 2);  // step length at which each is zero
    for (Index s = 0; s < newton.size(); ++s) {
      const double value = active_set.values[s];
      if (is_nonsmooth(active_set.support[s]) && value * newton[s] < 0)
        zero_crossings[s] = -value / newton[s];
    }
    const double max_feasible_length = std::min(zero_crossings.minCoeff(), 1.0);
    Vector best;
    Vector best_gradient_delta;
    double best_gain = 0;
    const auto try_step_length = [&](double length) {
      Vector step = length * newton;
      for (Index s = 0; s < step.size(); ++s) {
        if (zero_crossings[s] <= length) step[s] = -active_set.values[s];
      }
      Vector gradient_delta =
          direct && length == max_feasible_length
              ? Vector(length * active_set.negative_gradient)
              : quadratic_.multiply_hessian(active_set.support, active_set.ridge, step);
      const double gain = step.dot(active_set.negative_gradient - 0.5 * gradient_delta);
      if (!(gain > best_gain)) return false;
      best_gain = gain;
      best = std::move(step);
      best_gradient_delta = std::move(gradient_delta);
      return true;
    };
    try_step_length(max_feasible_length);
    // Longer steps cost more than a direct solve, so after a failure they are skipped for a while.
    if (!direct ||
        (step_index >= next_projection_step_ && (zero_crossings.array() < 1).count() > 4)) {
      bool projection_improved = false;
      for (const double length : {1.0, 0.3, 0.1, 0.03, 0.01}) {
        if (length > max_feasible_length) projection_improved |= try_step_length(length);
      }
      if (!projection_improved) next_projection_step_ = 2 * step_index + 4;
    }
    if (best.size() == 0) return true;
    active_set.values += best;
    active_set.negative_gradient -= best_gradient_delta;
    return max_feasible_length == 1;
  }

  Quadratic& quadratic_;
  const Penalty& penalty_;
  Dense& coef_;
  const sdk::Context& context_;
  size_t next_projection_step_ = 0;
  Coordinates working_;
  double work_credit_ = 0;
  double work_ = 0;
};

}  // namespace

double Penalty::value(const Dense& coef) const {
  const auto elements = coef.bottomRows(coef.rows() - (excludes_intercept ? 1 : 0)).array();
  return (l1 * elements.abs() + 0.5 * l2 * elements.square()).sum();
}

Vector Penalty::make_ridge_diagonal(Index cols) const {
  Vector ridge = Vector::Constant(cols, l2);
  if (excludes_intercept) ridge[0] = 0;
  return ridge;
}

bool run_coordinate_descent(Quadratic& quadratic, const Penalty& penalty,
                            const DescentTolerance& goal, Dense& coef,
                            const sdk::Context& context) {
  // In an ill-conditioned problem, small violations do not imply convergence, so if a solve is this
  // cheap one is made before stopping.
  const bool solves_before_stopping =
      Cholesky::estimate_factor_cost(coef.size()) < 1e5 && quadratic.move_cost() < 1e3;
  Descent descent(quadratic, penalty, coef, context);
  double violation = descent.choose_working_set();
  const double target = std::max(goal.absolute, goal.relative * violation);
  for (size_t round = 0; violation > target && round < goal.max_rounds; ++round) {
    const double threshold = std::max(0.3 * target, 0.01 * violation);
    bool sweeps_converged = false;
    for (int sweep = 0; sweep < kSweepsPerRound && !sweeps_converged; ++sweep) {
      context.check_stop();
      sweeps_converged = descent.sweep() <= threshold;
    }
    // Sweeps undo an unfinished series of inexact Newton steps, so later rounds allow longer
    // series.
    descent.take_newton_steps(sweeps_converged && solves_before_stopping, 2 + round);
    if (sweeps_converged || round % 2 == 1) violation = descent.choose_working_set();
  }
  context.add_work(descent.work());
  return violation <= target;
}

}  // namespace foldwise::linear
