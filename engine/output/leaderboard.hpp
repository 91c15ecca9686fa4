// The trials that a result lists, with their ranks. They are written straight from their records,
// since a JSON tree of a million trials would cost more than the search.
#pragma once

#include "engine/tuning/search.hpp"

namespace foldwise {

struct LeaderboardRow {
  // NaN unless the trial is scored.
  [[nodiscard]] MeanAndStd spread(std::span<const double> scores) const;

  const Trial* trial = nullptr;
  const char* state = "";  // "complete", "pruned" or "failed"
  size_t rank = 0;
  size_t index = 0;  // among all finalized trials
};

class Leaderboard {
 public:
  // The best `max_rows` trials, extended as far as needed to include those of `model_selection`.
  // Cancelling `stop`, if it is not null, aborts formatting.
  Leaderboard(const Search& search, const ModelSelection& model_selection, size_t max_rows,
              const CancellationToken* stop = nullptr);

  // In the order proposed.
  [[nodiscard]] const std::vector<LeaderboardRow>& rows() const { return rows_; }
  [[nodiscard]] size_t omitted_count() const { return omitted_count_; }
  // The index in rows() of a trial of the model selection.
  [[nodiscard]] size_t find_row_index(const Trial& trial) const;

  // Throws FW_CANCELLED if `stop` is cancelled. So does format_rows.
  void check_not_cancelled() const;

  // Concatenates `before`, the text of every row, and `after`. Blocks of rows are written in
  // parallel.
  using WriteRows = std::function<std::string(std::span<const LeaderboardRow> rows)>;
  [[nodiscard]] std::string format_rows(std::string_view before, const WriteRows& write,
                                        std::string_view after) const;

 private:
  std::vector<LeaderboardRow> rows_;
  size_t omitted_count_ = 0;
  const CancellationToken* stop_;
};

}  // namespace foldwise
