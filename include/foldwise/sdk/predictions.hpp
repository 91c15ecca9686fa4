// The buffers that an estimator fills.
#pragma once

#include <foldwise/ext/estimator.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace foldwise::sdk {

// How many scores a model needs for a row: one per class, or just one for two classes or a number.
constexpr size_t output_count(size_t classes) {
  return classes > 2 ? classes : 1;
}

// Setters skip what the host did not ask for. Different rows may be set from different threads.
class Predictions {
 public:
  explicit Predictions(const fw_predictions& out) : out_(&out) {}

  [[nodiscard]] size_t rows() const { return out_->rows; }
  [[nodiscard]] size_t class_count() const { return out_->class_count; }
  [[nodiscard]] bool wants_values() const { return out_->values != nullptr; }
  [[nodiscard]] bool wants_proba() const { return out_->proba != nullptr; }
  [[nodiscard]] bool wants_decision() const { return out_->decision != nullptr; }

  // A regressor's number, or a classifier's class index.
  void set_value(size_t row, double value) const {
    if (wants_values()) out_->values[row] = value;
  }

  // Also predicts the first of the likeliest classes.
  void set_proba(size_t row, std::span<const double> proba) const {
    if (wants_proba()) std::copy(proba.begin(), proba.end(), out_->proba + row * proba.size());
    set_value(row, static_cast<double>(first_largest(proba)));
  }

  // One score per class, or one for two classes. Also predicts the class that they favour.
  void set_decision(size_t row, std::span<const double> scores) const {
    if (wants_decision()) {
      std::copy(scores.begin(), scores.end(), out_->decision + row * scores.size());
    }
    const size_t top =
        scores.size() == 1 ? static_cast<size_t>(scores[0] > 0) : first_largest(scores);
    set_value(row, static_cast<double>(top));
  }

  // Sets the class and its probabilities from log-odds: one per class, or only the second class's
  // against the first. They are overwritten.
  void set_logits(size_t row, std::span<double> logits) const {
    const bool two = logits.size() == 1;
    const size_t top = two ? static_cast<size_t>(logits[0] > 0) : first_largest(logits);
    set_value(row, static_cast<double>(top));
    if (!wants_proba()) return;
    if (two) {
      const double odds = std::exp(-std::abs(logits[0]));
      out_->proba[2 * row + top] = 1 / (1 + odds);
      out_->proba[2 * row + 1 - top] = odds / (1 + odds);
      return;
    }
    const double largest = logits[top];
    double sum = 0;
    for (double& logit : logits) sum += logit = logit == largest ? 1.0 : std::exp(logit - largest);
    for (size_t k = 0; k < logits.size(); ++k)
      out_->proba[row * logits.size() + k] = logits[k] / sum;
  }

  [[nodiscard]] const fw_predictions& raw() const { return *out_; }

 private:
  // Four running maxima, so that a comparison does not wait for the one before. Counting down then
  // finds the first of the largest without a branch on them.
  static size_t first_largest(std::span<const double> scores) {
    std::array<double, 4> lanes{scores[0], scores[0], scores[0], scores[0]};
    size_t i = 0;
    for (; i + 4 <= scores.size(); i += 4) {
#pragma GCC unroll 4
      for (size_t k = 0; k < 4; ++k) lanes[k] = std::max(lanes[k], scores[i + k]);
    }
    for (; i < scores.size(); ++i) lanes[0] = std::max(lanes[0], scores[i]);
    const double largest = std::max(std::max(lanes[0], lanes[1]), std::max(lanes[2], lanes[3]));
    size_t top = 0;
    for (size_t k = scores.size(); k-- > 0;) top = scores[k] == largest ? k : top;
    return top;
  }

  const fw_predictions* out_;
};

}  // namespace foldwise::sdk
