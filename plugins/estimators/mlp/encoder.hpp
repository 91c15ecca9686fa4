// Turns features into the network's inputs: single precision, row by row, and scaled if asked.
#pragma once

#include <foldwise/sdk/plugin.hpp>

#include "mlp/gemm.hpp"

namespace foldwise::mlp {

// Dense columns as padded rows, and sparse columns as lists of their non-zero entries.
struct Inputs {
  struct SparseEntry {
    uint32_t col;  // among the sparse columns
    float value;
  };

  Floats dense;
  std::vector<size_t> starts;
  std::vector<SparseEntry> entries;

  [[nodiscard]] std::span<const SparseEntry> sparse_row(size_t row) const {
    return std::span(entries).subspan(starts[row], starts[row + 1] - starts[row]);
  }
};

// The dense columns start with the numeric ones, which are those with more than two values.
class Encoder {
 public:
  Encoder() = default;
  // To standardise, a numeric column is centred on its median, divided by its interquartile range
  // and soft-clipped to (-3, 3); any other is scaled to [-1, 1].
  Encoder(const sdk::Matrix& x, bool standardise);

  [[nodiscard]] size_t numeric_cols() const { return numeric_; }
  [[nodiscard]] size_t dense_cols() const { return dense_; }
  [[nodiscard]] size_t sparse_cols() const { return input_indices_.size() - dense_; }
  [[nodiscard]] Inputs encode(const sdk::Matrix& x, size_t begin, size_t end,
                              const sdk::Context& context) const;

  template <class Archive>
  void state(Archive& archive) {
    archive(input_indices_, centres_, scales_, numeric_, dense_, soft_clips_);
  }
  void restore(size_t cols);

 private:
  struct Scaling {
    float operator()(double value) const {
      const double scaled = (value - centre) * scale;
      return static_cast<float>(soft_clips ? scaled / std::sqrt(1 + scaled * scaled / 9) : scaled);
    }

    double centre;
    double scale;
    bool soft_clips;
  };

  [[nodiscard]] Scaling get_scaling(size_t col) const {
    return {centres_[col], scales_[col], soft_clips_ && input_indices_[col] < numeric_};
  }
  void encode_dense_columns(const sdk::Matrix& x, size_t begin, size_t end, float* rows) const;

  std::vector<uint32_t> input_indices_;  // of each column among the inputs
  std::vector<double> centres_;
  std::vector<double> scales_;
  uint32_t numeric_ = 0;
  uint32_t dense_ = 0;
  bool soft_clips_ = false;
  Floats zero_row_;                       // the dense inputs of a row of zeros
  std::vector<uint32_t> sparse_sources_;  // the columns that are not dense
};

}  // namespace foldwise::mlp
