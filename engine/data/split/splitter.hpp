// The cross-validation and holdout schemes. Every scheme respects groups and time order.
#pragma once

#include <optional>

#include "engine/data/split/targets.hpp"

namespace foldwise {

// A count of rows (or groups), or a fraction of them.
struct SplitSize {
  double value = 0;
  bool is_fraction = true;
};

struct Splitter {
  enum class Scheme : uint8_t { kFolds, kShuffles, kLeaveOneOut, kForward, kLatest, kPredefined };

  // If the targets have times, k-fold becomes forward chaining and a single shuffle split tests the
  // latest period. If they have groups, entire groups are assigned. Throws FW_BAD_DATA if there are
  // too few rows.
  [[nodiscard]] std::vector<Split> split(const Targets& targets) const;

  Scheme scheme = Scheme::kFolds;
  size_t count = 5;
  size_t repeats = 1;
  bool stratify = false;  // ignored for regression
  bool shuffle = false;
  uint32_t seed = 0;
  std::optional<SplitSize> test_size;
  std::optional<SplitSize> train_size;  // for kForward, the maximum
  size_t gap = 0;
  std::vector<Split> predefined_splits;
};

}  // namespace foldwise
