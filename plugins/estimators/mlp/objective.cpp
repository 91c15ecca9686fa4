// Runs batches through the network and differentiates the losses.
#include "mlp/objective.hpp"

#include <numeric>

namespace foldwise::mlp {
namespace {

constexpr size_t kMinShardRows = 96;
constexpr size_t kMinShardWork = 1'500'000;
constexpr double kMultiplicationsPerNanosecond = 35;

}  // namespace

Objective::Objective(const Network& network, const TrainingSet& training_set, double alpha,
                     size_t batch_size, const sdk::Context& context)
    : network_(network), training_set_(training_set), context_(context), alpha_(alpha) {
  // Each shard has a gradient of its own to clear and add, which its rows must outweigh.
  const size_t max_shards_by_work = batch_size * network.count_row_multiplications() /
                                    std::max(kMinShardWork, 48 * network.parameter_count);
  const size_t count = std::bit_floor(
      std::clamp<size_t>(std::min(batch_size / kMinShardRows, max_shards_by_work), 1, 16));
  for (size_t s = 0; s < count; ++s) {
    shards_.push_back({NetworkPass(network, kBlockRows), Floats(network.parameter_count)});
  }
}

float Objective::differentiate(float* outputs, float target, float row_weight) const {
  const size_t count = network_.layers.back().outputs;
  if (count > 1) {
    const auto label = static_cast<size_t>(target);
    const float max_logit = *std::max_element(outputs, outputs + count);
    const float logit_gap = max_logit - outputs[label];
    // The floor keeps derivatives from becoming slow subnormal numbers.
    for (size_t k = 0; k < pad_count(count); k += kLanes) {
      map_lanes(outputs + k) = (map_lanes(outputs + k) - max_logit).max(-30.0F).min(0.0F).exp();
    }
    std::fill(outputs + count, outputs + pad_count(count), 0.0F);
    const float sum = std::accumulate(outputs, outputs + count, 0.0F);
    for (size_t k = 0; k < pad_count(count); k += kLanes)
      map_lanes(outputs + k) *= row_weight / sum;
    outputs[label] -= row_weight;
    return logit_gap + std::log(sum);
  }
  const float output = outputs[0];
  if (training_set_.loss == Loss::kSquared) {
    outputs[0] = row_weight * (output - target);
    return 0.5F * (output - target) * (output - target);
  }
  if (training_set_.loss == Loss::kPoisson) {
    const float mean = std::exp(output);
    outputs[0] = row_weight * (mean - target);
    return (target > 0 ? target * (std::log(target) - output) : 0) - target + mean;
  }
  const float odds = std::exp(-std::min(std::abs(output), 30.0F));
  outputs[0] = row_weight * ((output > 0 ? 1 : odds) / (1 + odds) - target);
  return std::log(1 + odds) + std::max(output, 0.0F) - target * output;
}

double Objective::evaluate(const Floats& parameters, std::span<const int32_t> rows,
                           Dropout dropout) {
  double total = 0;
  for (const int32_t row : rows) total += training_set_.weights[row];
  const auto per_weight = static_cast<float>(total > 0 ? 1 / total : 0);
  const auto decay = static_cast<float>(alpha_) * per_weight;
  const size_t width = pad_count(network_.layers.back().outputs);
  context_.add_work(3 * static_cast<double>(rows.size() * network_.count_row_multiplications()) /
                        kMultiplicationsPerNanosecond +
                    static_cast<double>(parameters.size()));

  context_.parallel_for(shards_.size(), [&](size_t s) {
    Shard& shard = shards_[s];
    shard.loss = 0;
    const size_t penalised = s == 0 && decay > 0 ? network_.weight_count : 0;
    std::fill(shard.gradient.begin() + static_cast<ptrdiff_t>(penalised), shard.gradient.end(),
              0.0F);
    Lanes squares = Lanes::Zero();
    for (size_t j = 0; j < penalised; j += kLanes) {
      squares += map_lanes(&parameters[j]).square();
      map_lanes(&shard.gradient[j]) = decay * map_lanes(&parameters[j]);
    }
    double loss = 0.5 * decay * squares.sum();

    const size_t end = rows.size() * (s + 1) / shards_.size();
    for (size_t begin = rows.size() * s / shards_.size(); begin < end; begin += kBlockRows) {
      context_.check_stop();
      const auto block = rows.subspan(begin, std::min(kBlockRows, end - begin));
      const Dropout block_dropout{dropout.rate, sdk::derive_seed(dropout.seed, begin)};
      float* outputs =
          shard.pass.forward(parameters.data(), training_set_.inputs, block, block_dropout);
      for (size_t i = 0; i < block.size(); ++i) {
        const float row_weight = training_set_.weights[block[i]] * per_weight;
        loss += row_weight *
                differentiate(outputs + i * width, training_set_.targets[block[i]], row_weight);
      }
      shard.pass.backward(parameters.data(), training_set_.inputs, block, block_dropout,
                          shard.gradient.data());
    }
    shard.loss = loss;
  });

  Shard& first = shards_[0];
  for (const Shard& shard : std::span(shards_).subspan(1)) {
    first.loss += shard.loss;
    for (size_t j = 0; j < parameters.size(); j += kLanes) {
      map_lanes(&first.gradient[j]) += map_lanes(&shard.gradient[j]);
    }
  }
  return first.loss;
}

double Objective::score(const Floats& parameters, std::span<const int32_t> rows, bool by_loss) {
  const size_t count = network_.layers.back().outputs;
  double total = 0;
  double mean = 0;
  double error = 0;
  for (size_t begin = 0; begin < rows.size(); begin += kBlockRows) {
    context_.check_stop();
    const auto block = rows.subspan(begin, std::min(kBlockRows, rows.size() - begin));
    float* outputs = shards_[0].pass.forward(parameters.data(), training_set_.inputs, block);
    for (const int32_t row : block) {
      const double weight = training_set_.weights[row];
      const double target = training_set_.targets[row];
      if (by_loss) {
        error += weight * differentiate(outputs, training_set_.targets[row], 1);
      } else if (training_set_.loss == Loss::kLog) {
        const auto label = count > 1 ? std::max_element(outputs, outputs + count) - outputs
                                     : static_cast<ptrdiff_t>(outputs[0] > 0);
        error += static_cast<double>(label) == target ? 0 : weight;
      } else {
        const double value =
            training_set_.loss == Loss::kPoisson ? std::exp(outputs[0]) : outputs[0];
        error += weight * (value - target) * (value - target);
      }
      total += weight;
      mean += weight * target;
      outputs += pad_count(count);
    }
  }
  if (!(total > 0)) throw sdk::Failure("the rows set aside for early stopping have no weight");
  if (by_loss) return -error / total;
  if (training_set_.loss == Loss::kLog) return 1 - error / total;
  double total_sum_of_squares = 0;
  for (const int32_t row : rows) {
    const double deviation = training_set_.targets[row] - mean / total;
    total_sum_of_squares += training_set_.weights[row] * deviation * deviation;
  }
  return 1 - error / (total_sum_of_squares > 0 ? total_sum_of_squares : total);
}

}  // namespace foldwise::mlp
