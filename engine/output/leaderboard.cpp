#include "engine/output/leaderboard.hpp"

#include <algorithm>
#include <cmath>

#include "engine/platform/parallel/blocks.hpp"

namespace foldwise {
namespace {

constexpr size_t kRowsPerBlock = 512;

// Higher fidelity ranks first, and failures come last.
struct RankKey {
  RankKey(const Trial& ranked_trial, size_t trial_index)
      : trial(&ranked_trial), index(trial_index) {
    if (ranked_trial.is_scored() && !std::isnan(ranked_trial.mean))
      value = {ranked_trial.rank_fidelity, ranked_trial.mean};
  }

  // Better first.
  bool operator<(const RankKey& other) const {
    return std::tie(other.value, index) < std::tie(value, other.index);
  }

  std::pair<Fidelity, double> value{{0, 0}, 0};
  const Trial* trial;
  size_t index;
};

}  // namespace

MeanAndStd LeaderboardRow::spread(std::span<const double> scores) const {
  return trial->is_scored() ? compute_mean_and_std(scores) : MeanAndStd{std::nan(""), std::nan("")};
}

Leaderboard::Leaderboard(const Search& search, const ModelSelection& model_selection,
                         size_t max_rows, const CancellationToken* stop)
    : stop_(stop) {
  const std::deque<Trial>& trials = search.tuners().front().trials();
  const Trial& best_trial = trials[model_selection.best_trial_index];
  std::vector<const Trial*> required{&best_trial};
  for (const EnsembleMember& member : model_selection.members)
    required.push_back(&trials[member.trial]);
  std::vector<RankKey> rank_keys;
  rank_keys.reserve(trials.size());
  std::optional<RankKey> worst_required;
  for (const Trial& trial : trials) {
    if (!trial.is_finalized()) continue;
    const RankKey& rank_key = rank_keys.emplace_back(trial, rank_keys.size());
    if (trial.candidate_pipeline && std::count(required.begin(), required.end(), &trial) > 0)
      worst_required = std::max(worst_required.value_or(rank_key), rank_key);
  }
  const auto better_count = static_cast<size_t>(
      std::count_if(rank_keys.begin(), rank_keys.end(),
                    [&](const RankKey& rank_key) { return rank_key < *worst_required; }));
  const size_t count = std::min(rank_keys.size(), std::max(max_rows, better_count + 1));
  omitted_count_ = rank_keys.size() - count;

  const auto end = rank_keys.begin() + static_cast<ptrdiff_t>(count);
  std::nth_element(rank_keys.begin(), end, rank_keys.end());
  std::sort(rank_keys.begin(), end);
  std::vector<size_t> ranks(rank_keys.size());
  for (size_t i = 0, rank = 1; i < count; ++i) {
    if (rank_keys[i].value != rank_keys[rank - 1].value) rank = i + 1;
    ranks[rank_keys[i].index] = rank;
  }
  rows_.reserve(count);
  size_t index = 0;
  for (const Trial& trial : trials) {
    if (!trial.is_finalized() || ranks[index++] == 0) continue;
    const char* state = !trial.is_scored()                               ? "failed"
                        : trial.rank_fidelity < best_trial.rank_fidelity ? "pruned"
                                                                         : "complete";
    rows_.push_back({&trial, state, ranks[index - 1], index - 1});
  }
}

size_t Leaderboard::find_row_index(const Trial& trial) const {
  const auto matches_trial = [&](const LeaderboardRow& row) { return row.trial == &trial; };
  return std::find_if(rows_.begin(), rows_.end(), matches_trial) - rows_.begin();
}

void Leaderboard::check_not_cancelled() const {
  if (stop_ != nullptr && stop_->cancelled()) stop_->check();
}

std::string Leaderboard::format_rows(std::string_view before, const WriteRows& write,
                                     std::string_view after) const {
  std::vector<std::string> blocks(count_blocks(rows_.size(), kRowsPerBlock));
  parallel_for(blocks.size(), [&](size_t block) {
    check_not_cancelled();
    const std::span<const LeaderboardRow> rest = std::span(rows_).subspan(block * kRowsPerBlock);
    blocks[block] = write(rest.first(std::min(kRowsPerBlock, rest.size())));
  });
  size_t length = before.size() + after.size();
  for (const std::string& block : blocks) length += block.size();
  std::string document;
  document.reserve(length);
  document += before;
  for (std::string& block : blocks) {
    check_not_cancelled();
    document += std::exchange(block, {});
  }
  document += after;
  return document;
}

}  // namespace foldwise
