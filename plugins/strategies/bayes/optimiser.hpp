// Model-based search, one proposal at a time: a space-filling start, then a model's suggestions.
#pragma once

#include <foldwise/sdk/sampler.hpp>
#include <memory>

#include "bayes/history.hpp"

namespace foldwise::bayes {

namespace gp {
class Model;
}

enum class Method { kRandom, kGp, kTpe, kAutomatic };

class Optimiser {
 public:
  // The first `start_trials` candidates, first guesses included, come from no model.
  Optimiser(sdk::Space space, Method method, size_t start_trials, uint64_t seed);
  ~Optimiser();

  // Adds a new candidate to the batch and returns its number; nothing if the batch is full or the
  // space exhausted.
  std::optional<int64_t> propose(sdk::Batch& batch, double fraction = 1);
  void tell(const fw_observation& observation);
  // For a candidate whose score is told to another optimiser.
  void forget(int64_t candidate) { history_.pending.erase(candidate); }

  [[nodiscard]] size_t fitted() const { return history_.fitted; }

 private:
  std::optional<Point> suggest(const sdk::Batch& batch);
  std::optional<Point> next_design_point(const sdk::Batch& batch);
  std::optional<ScoredPoint> suggest_from_surrogate(const sdk::Batch& batch);

  sdk::Space space_;
  Method method_;
  size_t start_trials_;
  uint64_t design_seed_;
  uint64_t design_index_ = 0;
  sdk::Random random_;
  sdk::Sampler sampler_;
  History history_;
  std::unique_ptr<gp::Model> gp_;
};

}  // namespace foldwise::bayes
