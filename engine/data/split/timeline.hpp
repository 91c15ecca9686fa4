// Forward-chaining splits, which never divide the rows of one timestamp.
#pragma once

#include "engine/data/split/targets.hpp"

namespace foldwise {

// Without a time column, the row index is the timestamp.
class Timeline {
 public:
  explicit Timeline(const Targets& targets);

  [[nodiscard]] size_t timestamp_count() const { return timestamps_.distinct; }

  // Trains on the distinct timestamps [train_begin, train_end) and tests on [test_begin, test_end).
  // A group that occurs in the test rows is excluded from training.
  [[nodiscard]] Split split(size_t train_begin, size_t train_end, size_t test_begin,
                            size_t test_end) const;

  // Tests on the shortest suffix of timestamps that has `test_rows` rows, but never on all of them.
  [[nodiscard]] Split split_latest(size_t test_rows) const;

 private:
  DenseRanks timestamps_;
  DenseRanks groups_;
};

}  // namespace foldwise
