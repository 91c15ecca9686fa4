// Mini-batch training with Adam or momentum: schedules, stopping rules and the updates.
#include "mlp/training.hpp"

namespace foldwise::mlp {
namespace {

constexpr double kWarmUpFraction = 0.1;
constexpr double kAveragingDecay = 7;

// Dead units' weights and moments decay for ever, and subnormal numbers are slow.
float flush_to_zero(float value) {
  return std::abs(value) < 1e-18F ? 0.0F : value;
}

class Optimiser {
 public:
  Optimiser(sdk::Params params, const Network& network)
      : adam_(params["solver"] == "adam"),
        nesterov_(params["nesterovs_momentum"].flag()),
        momentum_(params[adam_ ? "beta_1" : "momentum"].number()),
        beta_2_(params["beta_2"].number()),
        epsilon_(std::max(params["epsilon"].number(), 1e-18)),
        weight_decay_(params["weight_decay"].number()),
        weight_count_(network.weight_count),
        first_moment_(network.parameter_count),
        second_moment_(adam_ ? network.parameter_count : 0) {}

  void update(double rate, const Floats& gradient, Floats& parameters,
              const sdk::Context& context) {
    ++steps_;
    const auto decay_factor = static_cast<float>(std::max(1 - rate * weight_decay_, 0.0));
    if (adam_) rate *= std::sqrt(1 - std::pow(beta_2_, steps_)) / (1 - std::pow(momentum_, steps_));
    context.parallel_blocks(parameters.size(), size_t{1} << 17, [&](size_t begin, size_t end) {
      const size_t middle = std::clamp(weight_count_, begin, end);
      update_range(begin, middle, static_cast<float>(rate), decay_factor, gradient.data(),
                   parameters.data());
      update_range(middle, end, static_cast<float>(rate), 1, gradient.data(), parameters.data());
    });
  }

 private:
  void update_range(size_t begin, size_t end, float rate, float decay_factor,
                    const float* __restrict gradient, float* __restrict parameters) {
    float* __restrict first = first_moment_.data();
    float* __restrict second = second_moment_.data();
    const auto momentum = static_cast<float>(momentum_);
    if (adam_) {
      const auto one_minus_beta_2 = static_cast<float>(1 - beta_2_);
      const auto epsilon = static_cast<float>(epsilon_);
      for (size_t j = begin; j < end; ++j) {
        first[j] = flush_to_zero(momentum * first[j] + (1 - momentum) * gradient[j]);
        second[j] += one_minus_beta_2 * (gradient[j] * gradient[j] + 1e-30F - second[j]);
        parameters[j] = flush_to_zero(decay_factor * parameters[j] -
                                      rate * first[j] / (std::sqrt(second[j]) + epsilon));
      }
      return;
    }
    const float velocity_coefficient = nesterov_ ? momentum : 1;
    const float gradient_coefficient = nesterov_ ? rate : 0;
    for (size_t j = begin; j < end; ++j) {
      first[j] = flush_to_zero(momentum * first[j] - rate * gradient[j]);
      parameters[j] = flush_to_zero(decay_factor * parameters[j] + velocity_coefficient * first[j] -
                                    gradient_coefficient * gradient[j]);
    }
  }

  bool adam_;
  bool nesterov_;
  double momentum_;
  double beta_2_;
  double epsilon_;
  double weight_decay_;
  size_t weight_count_;
  double steps_ = 0;
  Floats first_moment_;  // Adam's mean gradient, or the velocity
  Floats second_moment_;
};

struct RowSplit {
  std::vector<int32_t> train;
  std::span<const int32_t> validation;
};

RowSplit split_rows(sdk::Params params, size_t rows, const sdk::Context& context) {
  if (!params["early_stopping"].flag()) return {make_row_indices(rows), {}};
  const sdk::Split split = context.holdout(params["validation_fraction"].number());
  if (split.test.size() < 2) {
    throw sdk::Failure("early stopping has fewer than 2 rows to score; raise validation_fraction");
  }
  return {{split.train.begin(), split.train.end()}, split.test};
}

size_t resolve_batch_size(sdk::Value setting, size_t rows) {
  const size_t size = setting == "auto"     ? 200
                      : setting == "scaled" ? std::clamp<size_t>(std::bit_floor(rows / 32), 32, 256)
                                            : setting.count();
  return std::min(size, rows);
}

class StochasticSolver final : public Solver {
 public:
  StochasticSolver(sdk::Params params, const Network& network, const TrainingSet& training_set,
                   Floats start, const sdk::Context& context)
      : params_(params),
        context_(context),
        rows_(split_rows(params, training_set.targets.size(), context)),
        batch_size_(resolve_batch_size(params["batch_size"], rows_.train.size())),
        objective_(network, training_set, params["alpha"].number(), batch_size_, context),
        optimiser_(params, network),
        random_(sdk::derive_seed(context.seed(), 1)),
        parameters_(std::move(start)),
        rate_(params["learning_rate_init"].number()),
        one_cycle_(params["schedule"] == "one_cycle") {
    if (params["average"].flag()) averaged_parameters_ = parameters_;
  }

  bool run_iteration() override {
    const double loss = run_epoch();
    require_finite(loss);
    ++epochs_;
    const bool validates = !rows_.validation.empty();
    const double score = validates ? objective_.score(get_current_parameters(), rows_.validation,
                                                      params_["validation_score"] == "loss")
                                   : -loss;
    epochs_without_improvement_ =
        score < best_score_ + params_["tol"].number() ? epochs_without_improvement_ + 1 : 0;
    if (score > best_score_) {
      best_score_ = score;
      if (validates) best_parameters_ = get_current_parameters();
    }
    if (one_cycle_) return epochs_ < params_["max_iter"].number();

    const sdk::Value rule = params_["learning_rate"];
    if (rule == "invscaling") {
      const double samples_seen = epochs_ * static_cast<double>(rows_.train.size());
      rate_ = params_["learning_rate_init"].number() /
              std::pow(samples_seen + 1, params_["power_t"].number());
    }
    if (epochs_without_improvement_ <= params_["n_iter_no_change"].number()) return true;
    if (rule != "adaptive" || rate_ <= 1e-6) return false;
    rate_ /= 5;
    epochs_without_improvement_ = 0;
    return true;
  }

  [[nodiscard]] const Floats& result() const override {
    return best_parameters_.empty() ? get_current_parameters() : best_parameters_;
  }

 private:
  [[nodiscard]] const Floats& get_current_parameters() const {
    return averaged_parameters_.empty() ? parameters_ : averaged_parameters_;
  }

  // Polynomial-decay averaging (Shamir and Zhang, 2013), whose window grows with the steps taken.
  void update_average(double steps) {
    const auto averaging_weight =
        static_cast<float>((kAveragingDecay + 1) / (steps + kAveragingDecay));
    for (size_t j = 0; j < averaged_parameters_.size(); ++j)
      averaged_parameters_[j] = flush_to_zero(
          averaged_parameters_[j] + averaging_weight * (parameters_[j] - averaged_parameters_[j]));
  }

  // Linear warm-up, then cosine decay to zero.
  static double compute_one_cycle_factor(double progress) {
    if (progress < kWarmUpFraction) return progress / kWarmUpFraction;
    return 0.5 +
           0.5 * std::cos(std::numbers::pi * (progress - kWarmUpFraction) / (1 - kWarmUpFraction));
  }

  double run_epoch() {
    if (params_["shuffle"].flag()) random_.shuffle(rows_.train);
    const auto dropout = static_cast<float>(params_["dropout"].number());
    const double all_epochs = params_["max_iter"].number();
    const size_t rows = rows_.train.size();
    const size_t batches = (rows + batch_size_ - 1) / batch_size_;
    // A cycle's high rate would amplify the noise of a short last batch, so its batches are even.
    const auto get_batch_start = [&](size_t b) {
      return one_cycle_ ? rows * b / batches : std::min(rows, b * batch_size_);
    };
    double loss = 0;
    for (size_t b = 0; b < batches; ++b) {
      const auto batch =
          std::span(rows_.train)
              .subspan(get_batch_start(b), get_batch_start(b + 1) - get_batch_start(b));
      loss += static_cast<double>(batch.size()) *
              objective_.evaluate(parameters_, batch, {dropout, random_.next()});
      const double epoch_fraction = (static_cast<double>(b) + 0.5) / static_cast<double>(batches);
      const double rate =
          one_cycle_ ? rate_ * compute_one_cycle_factor((epochs_ + epoch_fraction) / all_epochs)
                     : rate_;
      optimiser_.update(rate, objective_.gradient(), parameters_, context_);
      update_average(epochs_ * static_cast<double>(batches) + static_cast<double>(b + 1));
    }
    return loss / static_cast<double>(rows);
  }

  sdk::Params params_;
  const sdk::Context& context_;
  RowSplit rows_;
  size_t batch_size_;
  Objective objective_;
  Optimiser optimiser_;
  sdk::Random random_;
  Floats parameters_;
  Floats averaged_parameters_;  // empty unless the weights are averaged
  Floats best_parameters_;
  double rate_;
  bool one_cycle_;
  double epochs_ = 0;
  double epochs_without_improvement_ = 0;  // epochs since the score last rose by tol
  double best_score_ = -HUGE_VAL;
};

}  // namespace

std::unique_ptr<Solver> make_stochastic_solver(sdk::Params params, const Network& network,
                                               const TrainingSet& training_set, Floats start,
                                               const sdk::Context& context) {
  return std::make_unique<StochasticSolver>(params, network, training_set, std::move(start),
                                            context);
}

}  // namespace foldwise::mlp
