// An estimator's outputs for a set of rows, owned by the engine.
#pragma once

#include <foldwise/ext/estimator.h>

#include <span>
#include <vector>

namespace foldwise {

struct Outputs {
  Outputs operator|(Outputs other) const {
    return {values || other.values, proba || other.proba, decision || other.decision};
  }

  bool values = false;
  bool proba = false;
  bool decision = false;
};

// Two classes share one decision score.
inline size_t get_decision_width(size_t classes) {
  return classes == 2 ? 1 : classes;
}

// Laid out as fw_predictions. An output that was not asked for is empty.
struct Predictions {
  Predictions() = default;
  Predictions(size_t row_count, size_t class_count, Outputs outputs);

  [[nodiscard]] fw_predictions abi();
  [[nodiscard]] Predictions take(std::span<const int32_t> row_indices, Outputs outputs) const;
  void append(const Predictions& other);
  [[nodiscard]] size_t bytes() const {
    return 8 * (values.size() + proba.size() + decision.size());
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(rows, classes, values, proba, decision);
  }
  bool operator==(const Predictions&) const = default;

  size_t rows = 0;
  size_t classes = 0;
  std::vector<double> values;
  std::vector<double> proba;
  std::vector<double> decision;
};

Outputs get_outputs(const fw_predictions& buffers);

// The buffers from row `begin` to row `end`.
fw_predictions slice_predictions(const fw_predictions& buffers, size_t begin, size_t end);

// Throws unless every output is finite and every label is a class.
void check_predictions(const fw_predictions& buffers);

// Fills `buffers` from an ensemble's weighted `sum`: one value per row, or probabilities, which are
// first raised to the power `inverse_temperature` and renormalized in place.
void write_ensemble_predictions(std::span<double> sum, double inverse_temperature,
                                const fw_predictions& buffers);

// Of two classes, predicts `positive` where its probability is at least `threshold`.
void apply_threshold(const fw_predictions& buffers, size_t positive, double threshold);

}  // namespace foldwise
