// A network's layout, and the passes through it.
#pragma once

#include "mlp/embedding.hpp"
#include "mlp/encoder.hpp"

namespace foldwise::mlp {

enum class Activation : uint8_t { kIdentity, kLogistic, kTanh, kRelu };

struct Layer {
  size_t inputs;  // dense ones; the first layer's matrix has further rows for the sparse ones
  size_t outputs;
  size_t weights;  // where its matrix starts among the parameters, with a padded row per input
  size_t biases;
};

// All parameters lie in one vector: the matrices, then the biases, then the embedding's.
struct Network {
  Network() = default;
  // `widths` are the hidden layers' and then the output's.
  Network(const Encoder& encoder, std::span<const uint32_t> widths, size_t frequency_count,
          Activation hidden);

  // Glorot's uniform draws, as in scikit-learn.
  [[nodiscard]] Floats make_initial_parameters(double frequency_scale, sdk::Random& random) const;
  // The multiplications in one row's forward pass.
  [[nodiscard]] size_t count_row_multiplications() const;

  Activation activation = Activation::kRelu;
  Embedding embedding;
  std::vector<Layer> layers;
  size_t sparse_inputs = 0;
  size_t weight_count = 0;
  size_t embedding_start = 0;
  size_t parameter_count = 0;
};

struct Dropout {
  float rate = 0;
  uint64_t seed = 0;
};

// The activations of up to `capacity` rows.
class NetworkPass {
 public:
  NetworkPass(const Network& network, size_t capacity);

  // Gives the outputs before any link function, a padded row for each of `rows`.
  float* forward(const float* parameters, const Inputs& inputs, std::span<const int32_t> rows,
                 Dropout dropout = {});
  // Follows forward(), once the caller has replaced the outputs by the loss's derivatives with
  // respect to them. Adds to `gradient`.
  void backward(const float* parameters, const Inputs& inputs, std::span<const int32_t> rows,
                Dropout dropout, float* gradient);

 private:
  const Network* network_;
  std::vector<Floats> activations_;  // each layer's inputs, and then the outputs
  std::array<Floats, 2> deltas_;
};

}  // namespace foldwise::mlp
