// Multi-layer perceptrons as a plugin: the model, and fitting one or every max_iter.
#include <foldwise/sdk/weights.hpp>

#include "mlp/manifest.hpp"
#include "mlp/training.hpp"

namespace foldwise::mlp {

constexpr const char* kNotConverged =
    "a multi-layer perceptron was still improving at max_iter; raise it, or scale the features";

class Perceptron {
 public:
  void predict(const sdk::Matrix& x, const sdk::Predictions& out,
               const sdk::Context& context) const {
    context.parallel_blocks(x.rows(), 4 * kBlockRows, [&](size_t first, size_t last) {
      const std::vector<int32_t> rows = make_row_indices(std::min(kBlockRows, last - first));
      NetworkPass pass(network_, rows.size());
      std::vector<double> logits(widths_.back());
      for (size_t begin = first; begin < last; begin += kBlockRows) {
        const size_t count = std::min(kBlockRows, last - begin);
        const float* outputs =
            pass.forward(parameters_.data(), encoder_.encode(x, begin, begin + count, context),
                         {rows.data(), count});
        for (size_t i = 0; i < count; ++i) {
          std::copy_n(outputs + i * pad_count(logits.size()), logits.size(), logits.begin());
          write_prediction(logits, begin + i, out);
        }
      }
    });
  }

  static void fit_chain(const sdk::Members& members, const sdk::Fold& fold,
                        const sdk::Context& context) {
    Perceptron model(members.params(0), fold.train);
    const TrainingSet training_set = model.make_training_set(fold.train, context);
    TrainingState training;
    for (const size_t member : members.ordered_by(get_max_iter)) {
      const sdk::Params params = members.params(member);
      // The one-cycle schedule depends on max_iter, so a shorter run is not a prefix of a longer
      // one.
      if (params["schedule"] == "one_cycle") training = {};
      model.train(params, training_set, training, context);
      if (training.is_improving) members.warn(member, "not_converged", kNotConverged);
      members.deliver(member, fold, [&](const sdk::Matrix& x, const sdk::Predictions& out) {
        model.predict(x, out, context);
      });
    }
  }

  // The encoded rows, and the parameters with their gradients and moments or L-BFGS's memory.
  static size_t footprint(sdk::Params params, const sdk::Dataset& train) {
    size_t parameters = 0;
    size_t inputs = train.x.cols();
    for (const size_t width : get_layer_widths(params, train.classes.size())) {
      parameters += (inputs + kBlockRows) * pad_count(width);
      inputs = width;
    }
    return 8 * train.x.values().size() + 64 * train.rows() +
           parameters * (params["solver"] == "lbfgs" ? 160 : 32);
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(encoder_, widths_, frequency_count_, activation_, loss_, target_centre_, target_scale_,
            parameters_);
  }

  void restore(const sdk::Shape& shape) {
    encoder_.restore(shape.cols());
    const auto is_valid_width = [](uint32_t width) { return width >= 1 && width <= (1U << 20); };
    sdk::require_state(!widths_.empty() && widths_.size() <= 65 && frequency_count_ <= 256 &&
                       std::ranges::all_of(widths_, is_valid_width) &&
                       widths_.back() == sdk::output_count(shape.class_count()) &&
                       activation_ <= Activation::kRelu && loss_ <= Loss::kLog &&
                       (loss_ == Loss::kLog) == (shape.class_count() > 0));
    network_ = Network(encoder_, widths_, frequency_count_, activation_);
    sdk::require_state(parameters_.size() == network_.parameter_count);
  }

  Perceptron() = default;

  Perceptron(sdk::Params params, const sdk::Dataset& train, const sdk::Context& context)
      : Perceptron(params, train) {
    const TrainingSet training_set = make_training_set(train, context);
    TrainingState training;
    this->train(params, training_set, training, context);
    if (training.is_improving) context.warn("not_converged", kNotConverged);
  }

 private:
  struct TrainingState {
    std::unique_ptr<Solver> solver;
    size_t iterations = 0;
    bool is_improving = true;
  };

  static size_t get_max_iter(sdk::Params params) { return params["max_iter"].count(); }

  static std::vector<uint32_t> get_layer_widths(sdk::Params params, size_t classes) {
    const sdk::Value hidden = params["hidden_layer_sizes"];
    const size_t hidden_layer_count = hidden.is_list() ? hidden.size() : 1;
    std::vector<uint32_t> widths;
    widths.reserve(hidden_layer_count + 1);
    for (size_t l = 0; l < hidden_layer_count; ++l) {
      widths.push_back(static_cast<uint32_t>((hidden.is_list() ? hidden.item(l) : hidden).count()));
    }
    widths.push_back(static_cast<uint32_t>(sdk::output_count(classes)));
    return widths;
  }

  // Everything but the parameters.
  Perceptron(sdk::Params params, const sdk::Dataset& train)
      : encoder_(train.x, params["standardize"].flag()),
        widths_(get_layer_widths(params, train.classes.size())),
        frequency_count_(static_cast<uint32_t>(params["embedding_frequencies"].count())),
        activation_(params["activation"] == "relu"       ? Activation::kRelu
                    : params["activation"] == "tanh"     ? Activation::kTanh
                    : params["activation"] == "logistic" ? Activation::kLogistic
                                                         : Activation::kIdentity),
        loss_(!train.classes.empty()        ? Loss::kLog
              : params["loss"] == "poisson" ? Loss::kPoisson
                                            : Loss::kSquared),
        network_(encoder_, widths_, frequency_count_, activation_) {
    const double total = sdk::total_weight(train.weights, train.rows());
    double mean = 0;
    for (size_t i = 0; i < train.rows(); ++i) {
      if (loss_ == Loss::kPoisson && train.y[i] < 0) {
        throw sdk::Failure("loss \"poisson\" takes no negative targets");
      }

      mean += train.weight(i) * train.y[i];
    }

    if (loss_ == Loss::kLog || !params["standardize"].flag()) return;
    if (loss_ == Loss::kSquared) target_centre_ = mean / total;
    double squares = 0;
    for (size_t i = 0; i < train.rows(); ++i) {
      squares += train.weight(i) * (train.y[i] - target_centre_) * (train.y[i] - target_centre_);
    }
    target_scale_ = std::sqrt(squares / total);
  }

  [[nodiscard]] TrainingSet make_training_set(const sdk::Dataset& train,
                                              const sdk::Context& context) const {
    TrainingSet training_set{encoder_.encode(train.x, 0, train.rows(), context), loss_};
    const double scale = target_scale_ > 0 ? target_scale_ : 1;
    for (size_t i = 0; i < train.rows(); ++i) {
      training_set.targets.push_back(static_cast<float>((train.y[i] - target_centre_) / scale));
      training_set.weights.push_back(static_cast<float>(train.weight(i)));
    }
    return training_set;
  }

  // Starts or resumes `training`, up to the max_iter of `params`.
  void train(sdk::Params params, const TrainingSet& training_set, TrainingState& training,
             const sdk::Context& context) {
    if (!training.solver) {
      sdk::Random random(context.seed());
      const auto make = params["solver"] == "lbfgs" ? make_lbfgs_solver : make_stochastic_solver;
      training.solver = make(
          params, network_, training_set,
          network_.make_initial_parameters(params["embedding_scale"].number(), random), context);
    }
    for (; training.is_improving && training.iterations < get_max_iter(params);
         ++training.iterations) {
      training.is_improving = training.solver->run_iteration();
    }
    parameters_ = training.solver->result();
    require_finite(std::accumulate(parameters_.begin(), parameters_.end(), 0.0));
  }

  void write_prediction(std::span<double> outputs, size_t row, const sdk::Predictions& out) const {
    if (loss_ != Loss::kLog) {
      outputs[0] = target_centre_ +
                   target_scale_ * (loss_ == Loss::kPoisson ? std::exp(outputs[0]) : outputs[0]);
    }
    if (!std::isfinite(std::accumulate(outputs.begin(), outputs.end(), 0.0))) {
      throw sdk::Failure(FW_BAD_DATA, "row " + std::to_string(row + 1) +
                                          " of those to predict overflows the network; set "
                                          "standardize or scale the features");
    }
    if (loss_ == Loss::kLog) return out.set_logits(row, outputs);
    out.set_value(row, outputs[0]);
  }

  Encoder encoder_;
  std::vector<uint32_t> widths_;
  uint32_t frequency_count_ = 0;
  Activation activation_ = Activation::kRelu;
  Loss loss_ = Loss::kSquared;
  double target_centre_ = 0;
  double target_scale_ = 1;
  Floats parameters_;
  Network network_;
};

struct Classifier : Perceptron {
  static constexpr std::array manifest{kPerceptronManifest, kClassifierManifest};
  using Perceptron::Perceptron;
};

struct Regressor : Perceptron {
  static constexpr std::array manifest{kPerceptronManifest, kRegressorManifest};
  using Perceptron::Perceptron;
};

}  // namespace foldwise::mlp

FOLDWISE_PLUGIN("mlp", FOLDWISE_VERSION, foldwise::mlp::Classifier, foldwise::mlp::Regressor)
