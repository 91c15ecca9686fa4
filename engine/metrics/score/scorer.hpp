// Scorers, by scikit-learn's names. Higher is better, and NaN means that a score is undefined.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/data/matrix/predictions.hpp"
#include "engine/data/split/targets.hpp"

namespace foldwise {

// Bootstrap resamples of the same rows. The rows are grouped into blocks, and a resample gives each
// block a multiplicity.
struct Resamples {
  static constexpr size_t kLanes = 16;  // `count` is a multiple of this

  [[nodiscard]] const float* get_block(size_t block) const {
    return &multiplicities[block * count];
  }

  Rows block_of_row;
  size_t blocks = 0;
  size_t count = 0;
  std::vector<float> multiplicities;  // `count` for each block
};

class Scorer {
 public:
  enum class Reads : uint8_t {
    kValues,
    kProba,
    kDecision,
    kRanking,  // decision scores if the estimator has them, else probabilities
  };
  enum class Task : uint8_t { kRegression, kClassification, kBinaryClassification };

  struct Traits {
    std::string name;
    Task task = Task::kRegression;
    Reads reads = Reads::kValues;
    bool ranks = false;  // only the order of the scores within a fold matters
  };

  explicit Scorer(Traits traits) : traits_(std::move(traits)) {}
  virtual ~Scorer() = default;

  [[nodiscard]] const Traits& traits() const { return traits_; }
  [[nodiscard]] const std::string& name() const { return traits_.name; }
  // The outputs that it requires from an estimator that provides `offered`.
  [[nodiscard]] Outputs get_required_outputs(Outputs offered) const;
  [[nodiscard]] bool can_score(Outputs offered) const;

  [[nodiscard]] virtual double score(const Targets& y_true, const Predictions& predictions,
                                     size_t positive) const = 0;
  // Like score, but returns NaN for FW_FIT_FAILED. For rows or predictions that the engine
  // synthesized.
  [[nodiscard]] double score_or_nan(const Targets& y_true, const Predictions& predictions,
                                    size_t positive) const;
  // The score under each resample. By default, by calling score_or_nan with changed weights.
  [[nodiscard]] virtual std::vector<double> resample(const Targets& y_true,
                                                     const Predictions& predictions,
                                                     size_t positive,
                                                     const Resamples& resamples) const;

 private:
  Traits traits_;
};

using ScorerPtr = std::shared_ptr<const Scorer>;

std::vector<ScorerPtr> make_builtin_scorers();

}  // namespace foldwise
