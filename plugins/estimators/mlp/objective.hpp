// The penalised loss of a batch of training rows, and its gradient.
#pragma once

#include "mlp/network.hpp"

namespace foldwise::mlp {

enum class Loss : uint8_t { kSquared, kPoisson, kLog };

// Rows go through the network in blocks of at most this many.
inline constexpr size_t kBlockRows = 256;

struct TrainingSet {
  Inputs inputs;
  Loss loss;
  std::vector<float> targets;  // numbers, or class indices
  std::vector<float> weights;
};

class Objective {
 public:
  // A large batch is split into shards for the threads. The split depends on sizes alone.
  Objective(const Network& network, const TrainingSet& training_set, double alpha,
            size_t batch_size, const sdk::Context& context);

  // scikit-learn's objective: (weighted loss + alpha |matrices|^2 / 2) / the rows' weight.
  double evaluate(const Floats& parameters, std::span<const int32_t> rows, Dropout dropout = {});
  [[nodiscard]] const Floats& gradient() const { return shards_[0].gradient; }

  // Accuracy or r2, or else the mean loss negated.
  double score(const Floats& parameters, std::span<const int32_t> rows, bool by_loss);

 private:
  struct Shard {
    NetworkPass pass;
    Floats gradient;
    double loss = 0;
  };

  // Replaces a row's outputs by the loss's derivatives times `row_weight`, and returns the loss.
  float differentiate(float* outputs, float target, float row_weight) const;

  const Network& network_;
  const TrainingSet& training_set_;
  const sdk::Context& context_;
  double alpha_;
  std::vector<Shard> shards_;
};

}  // namespace foldwise::mlp
