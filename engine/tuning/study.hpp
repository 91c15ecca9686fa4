// Ask and tell: a strategy applied to an objective that the caller evaluates.
#pragma once

#include "engine/tuning/strategy_runner.hpp"

namespace foldwise {

// Not thread-safe.
class Study {
 public:
  Study(const Json& spec, const Registry& registry);

  // {"number", "params", "fraction"}; or null if the strategy has finished or needs a tell() first.
  Json ask();
  // A value that is not finite fails the trial, not the study.
  void tell(size_t index, double value);
  // {"best_params", "best_value", "trials"}
  [[nodiscard]] Json result() const;

 private:
  Study(const Fields& spec, const Registry& registry);
  [[nodiscard]] Json get_params(size_t index) const;

  Space space_;
  std::optional<uint64_t> trials_;
  Strategy strategy_;
  double sign_;
  StrategyRunner strategy_runner_;
  std::deque<size_t> queued_;
  std::vector<double> values_;
};

}  // namespace foldwise
