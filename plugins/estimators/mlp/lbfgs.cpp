// Limited-memory BFGS on all rows at once (Nocedal and Wright, algorithms 7.4 and 7.5).
#include "optimization/lbfgs.hpp"

#include <deque>

#include "mlp/training.hpp"

namespace foldwise::mlp {
namespace {

using Vector = Eigen::VectorXf;

Eigen::Map<const Vector> as_vector(const Floats& values) {
  return {values.data(), std::ssize(values)};
}

class LbfgsSolver final : public Solver {
 public:
  LbfgsSolver(sdk::Params params, const Network& network, const TrainingSet& training_set,
              Floats start, const sdk::Context& context)
      : rows_(make_row_indices(training_set.targets.size())),
        objective_(network, training_set, params["alpha"].number(), rows_.size(), context),
        parameters_(std::move(start)),
        loss_(objective_.evaluate(parameters_, rows_)),
        gradient_(as_vector(objective_.gradient())),
        tol_(params["tol"].number()),
        evaluations_left_(params["max_fun"].number()) {
    require_finite(loss_);
  }

  bool run_iteration() override {
    if (gradient_.cwiseAbs().maxCoeff() <= tol_ || evaluations_left_ <= 0) return false;
    if (run_line_search(compute_direction())) return true;
    // Old curvature can mislead after a unit switches on or off; the gradient alone cannot.
    if (corrections_.empty()) return false;
    corrections_.clear();
    return run_line_search(compute_direction());
  }

  [[nodiscard]] const Floats& result() const override { return parameters_; }

 private:
  static constexpr size_t kMaxCorrections = 10;

  [[nodiscard]] Vector compute_direction() const {
    Vector d = -gradient_;
    if (corrections_.empty()) return d / d.cwiseAbs().sum();
    return optimization::apply_inverse_hessian(corrections_, std::move(d));
  }

  // Brackets a length that meets the weak Wolfe conditions, which suit a loss with kinks.
  bool run_line_search(const Vector& d) {
    const double directional_derivative = gradient_.dot(d);
    Floats trial(parameters_.size());
    float low = 0;
    float high = HUGE_VALF;
    float length = 1;
    for (int attempt = 0; attempt < 25 && directional_derivative < 0; ++attempt) {
      Eigen::Map<Vector>(trial.data(), d.size()) = as_vector(parameters_) + length * d;
      const double loss = objective_.evaluate(trial, rows_);
      --evaluations_left_;
      const auto gradient = as_vector(objective_.gradient());
      if (!(loss < loss_ + 1e-4 * length * directional_derivative)) {
        high = length;
      } else if (gradient.dot(d) < 0.9 * directional_derivative && attempt < 12) {
        low = length;
      } else {
        optimization::CorrectionPair<Vector> correction{length * d, gradient - gradient_, 0};
        correction.curvature = correction.step.dot(correction.gradient_delta);
        if (correction.curvature > 0) corrections_.push_back(std::move(correction));
        if (corrections_.size() > kMaxCorrections) corrections_.pop_front();
        parameters_ = std::move(trial);
        gradient_ = gradient;
        loss_ = loss;
        return true;
      }
      length = high == HUGE_VALF ? 4 * length : low + (high - low) / 3;
    }
    return false;
  }

  std::vector<int32_t> rows_;
  Objective objective_;
  Floats parameters_;
  double loss_;
  Vector gradient_;
  double tol_;
  double evaluations_left_;
  std::deque<optimization::CorrectionPair<Vector>> corrections_;
};

}  // namespace

std::unique_ptr<Solver> make_lbfgs_solver(sdk::Params params, const Network& network,
                                          const TrainingSet& training_set, Floats start,
                                          const sdk::Context& context) {
  return std::make_unique<LbfgsSolver>(params, network, training_set, std::move(start), context);
}

}  // namespace foldwise::mlp
