// Lays out the parameters, and runs the forward and backward passes.
#include "mlp/network.hpp"

namespace foldwise::mlp {
namespace {

void activate(Activation activation, float* values, size_t count) {
  const auto each = [&](const auto& function) {
    for (size_t i = 0; i < count; i += kLanes)
      map_lanes(values + i) = function(map_lanes(values + i));
  };
  if (activation == Activation::kRelu) {
    for (size_t i = 0; i < count; ++i) values[i] = values[i] < 0 ? 0 : values[i];
  } else if (activation == Activation::kTanh) {
    each([](const Lanes& x) -> Lanes { return x.tanh(); });
  } else if (activation == Activation::kLogistic) {
    each([](const Lanes& x) -> Lanes { return 0.5F + 0.5F * (0.5F * x).tanh(); });
  }
}

// Inverted dropout: zeroes values with probability `rate` and scales up the rest. The draw is a
// hash of the value's index, which unlike a generator vectorises.
void apply_dropout(float rate, uint64_t seed, float* values, size_t count) {
  const auto threshold = static_cast<int32_t>(rate * 0x1p24F);
  const float scale = 1 / (1 - rate);
  auto counter = static_cast<uint32_t>(seed);
  for (size_t i = 0; i < count; ++i) {
    counter += 0x9e3779b9;
    uint32_t hash = (counter ^ (counter >> 16)) * 0x85ebca6b;
    hash = (hash ^ (hash >> 13)) * 0xc2b2ae35;
    values[i] *= static_cast<int32_t>(hash >> 8) < threshold ? 0.0F : scale;
  }
}

// Backpropagates `deltas` through dropout and the activation, whose derivatives both follow from
// `outputs`.
void backpropagate_activation(Activation activation, float rate, const float* outputs,
                              float* deltas, size_t count) {
  const float keep_probability = 1 - rate;
  const float scale = 1 / keep_probability;
  const float derivative_at_zero = rate > 0 || activation == Activation::kRelu ? 0 : 1;
  const auto each = [&](const auto& derivative) {
    for (size_t i = 0; i < count; ++i) {
      deltas[i] *= (outputs[i] == 0 ? derivative_at_zero : scale) *
                   derivative(outputs[i] * keep_probability);
    }
  };
  if (activation == Activation::kTanh) {
    each([](float y) { return 1 - y * y; });
  } else if (activation == Activation::kLogistic) {
    each([](float y) { return y * (1 - y); });
  } else {
    each([](float) { return 1.0F; });
  }
}

void add_scaled(float factor, const float* from, float* to, size_t count) {
  for (size_t j = 0; j < count; j += kLanes) map_lanes(to + j) += factor * map_lanes(from + j);
}

}  // namespace

Network::Network(const Encoder& encoder, std::span<const uint32_t> widths, size_t frequency_count,
                 Activation hidden)
    : activation(hidden),
      embedding{frequency_count > 0 ? pad_count(encoder.numeric_cols()) : 0, frequency_count},
      sparse_inputs(encoder.sparse_cols()) {
  size_t inputs = embedding.width() + encoder.dense_cols();
  for (const size_t outputs : widths) {
    const size_t rows = inputs + (layers.empty() ? sparse_inputs : 0);
    layers.push_back({inputs, outputs, weight_count, 0});
    weight_count += rows * pad_count(outputs);
    inputs = outputs;
  }
  embedding_start = weight_count;
  for (Layer& layer : layers) {
    layer.biases = embedding_start;
    embedding_start += pad_count(layer.outputs);
  }
  parameter_count = embedding_start + embedding.parameter_count();
}

Floats Network::make_initial_parameters(double frequency_scale, sdk::Random& random) const {
  Floats parameters(parameter_count);
  for (const Layer& layer : layers) {
    const size_t rows = layer.inputs + (&layer == layers.data() ? sparse_inputs : 0);
    const double gain = activation == Activation::kLogistic ? 2 : 6;
    const double bound = std::sqrt(gain / static_cast<double>(rows + layer.outputs));
    const auto draw_row = [&](size_t start) {
      for (size_t j = 0; j < layer.outputs; ++j) {
        parameters[start + j] = static_cast<float>(bound * (2 * random.uniform() - 1));
      }
    };
    for (size_t i = 0; i < rows; ++i) draw_row(layer.weights + i * pad_count(layer.outputs));
    draw_row(layer.biases);
  }
  embedding.initialise(parameters.data() + embedding_start, frequency_scale, random);
  return parameters;
}

size_t Network::count_row_multiplications() const {
  size_t work = 3 * embedding.parameter_count();
  for (const Layer& layer : layers) work += (layer.inputs + 4) * pad_count(layer.outputs);
  return work;
}

NetworkPass::NetworkPass(const Network& network, size_t capacity) : network_(&network) {
  activations_.reserve(network.layers.size() + 1);
  for (const Layer& layer : network.layers)
    activations_.emplace_back(capacity * pad_count(layer.inputs));
  activations_.emplace_back(capacity * pad_count(network.layers.back().outputs));
}

float* NetworkPass::forward(const float* parameters, const Inputs& inputs,
                            std::span<const int32_t> rows, Dropout dropout) {
  const Embedding& embedding = network_->embedding;
  const size_t step = pad_count(network_->layers[0].inputs);
  const size_t dense = step - embedding.width();
  for (size_t i = 0; i < rows.size(); ++i) {
    std::copy_n(inputs.dense.data() + rows[i] * dense, dense,
                activations_[0].data() + i * step + embedding.width());
  }
  embedding.forward(parameters + network_->embedding_start, activations_[0].data(), step,
                    rows.size());

  for (size_t l = 0; l < network_->layers.size(); ++l) {
    const Layer& layer = network_->layers[l];
    const size_t width = pad_count(layer.outputs);
    const float* weights = parameters + layer.weights;
    float* out = activations_[l + 1].data();
    multiply({activations_[l].data(), pad_count(layer.inputs)}, {weights, width},
             {parameters + layer.biases, 0}, out, rows.size(), layer.inputs, layer.outputs);
    for (size_t i = 0; l == 0 && !inputs.entries.empty() && i < rows.size(); ++i) {
      for (const auto [col, value] : inputs.sparse_row(rows[i])) {
        add_scaled(value, weights + (layer.inputs + col) * width, out + i * width, width);
      }
    }
    if (l + 1 == network_->layers.size()) break;
    activate(network_->activation, out, rows.size() * width);
    if (dropout.rate > 0)
      apply_dropout(dropout.rate, sdk::derive_seed(dropout.seed, l), out, rows.size() * width);
  }
  return activations_.back().data();
}

void NetworkPass::backward(const float* parameters, const Inputs& inputs,
                           std::span<const int32_t> rows, Dropout dropout, float* gradient) {
  const Embedding& embedding = network_->embedding;
  const float* deltas = activations_.back().data();
  for (size_t l = network_->layers.size(); l-- > 0;) {
    const Layer& layer = network_->layers[l];
    const size_t width = pad_count(layer.outputs);
    const StridedMatrix layer_input{activations_[l].data(), pad_count(layer.inputs)};
    float* weight_gradient = gradient + layer.weights;
    multiply(layer_input.transposed(), {deltas, width}, {weight_gradient, width}, weight_gradient,
             layer.inputs, rows.size(), layer.outputs);
    for (size_t i = 0; i < rows.size(); ++i) {
      add_scaled(1, deltas + i * width, gradient + layer.biases, width);
      if (l > 0 || inputs.entries.empty()) continue;
      for (const auto [col, value] : inputs.sparse_row(rows[i])) {
        add_scaled(value, deltas + i * width, weight_gradient + (layer.inputs + col) * width,
                   width);
      }
    }

    // Of the first layer's inputs, only the embedding's depend on parameters.
    const size_t propagated_width = l > 0 ? layer.inputs : embedding.width();
    Floats& next = deltas_[l % 2];
    const size_t element_count = rows.size() * pad_count(propagated_width);
    if (next.size() < element_count) next.resize(element_count);
    multiply({deltas, width}, StridedMatrix{parameters + layer.weights, width}.transposed(),
             {nullptr, 0}, next.data(), rows.size(), layer.outputs, propagated_width);
    if (l > 0)
      backpropagate_activation(network_->activation, dropout.rate, layer_input.data, next.data(),
                               element_count);
    deltas = next.data();
  }
  embedding.backward(parameters + network_->embedding_start, activations_[0].data(),
                     pad_count(network_->layers[0].inputs), rows.size(), deltas,
                     gradient + network_->embedding_start);
}

}  // namespace foldwise::mlp
