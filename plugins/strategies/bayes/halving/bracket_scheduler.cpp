// Fills rungs, waits for their scores and promotes the best.
#include "bayes/halving/bracket_scheduler.hpp"

namespace foldwise::bayes::halving {

BracketScheduler::BracketScheduler(sdk::Space space, SchedulerOptions options, uint64_t seed)
    : dimensions_(space.size()), options_(std::move(options)) {
  const size_t max_depth = options_.plan.front().depth;
  for (size_t depth = 0; depth <= max_depth; ++depth) {
    // The first rung then draws the candidates that a random search with this seed would.
    const uint64_t rung_seed = depth == max_depth ? seed : sdk::derive_seed(seed, 2 + depth);
    optimisers_.emplace_back(space, options_.method, options_.start_trials, rung_seed);
  }
}

double BracketScheduler::get_fraction(size_t depth) const {
  return 1 / std::pow(options_.factor, depth);
}

void BracketScheduler::ask(sdk::Batch& batch) {
  // If no new candidate can be proposed, the first rung is complete and may be ready to close.
  if (!promote(batch) && !propose_new_candidates(batch)) promote(batch);
}

void BracketScheduler::tell(const fw_observation& observation) {
  const auto entry = running_.find(observation.candidate);
  if (entry == running_.end()) {
    // An initial guess, which is scored on the full resource.
    if (observation.fraction == 1) optimisers_[0].tell(observation);
    return;
  }
  Bracket& bracket = *entry->second;
  running_.erase(entry);
  --bracket.running;
  for (Optimiser& optimiser : optimisers_) optimiser.forget(observation.candidate);
  optimisers_[bracket.depth].tell(observation);
  bracket.scored[observation.candidate] = {
      Point(observation.point, observation.point + dimensions_), get_score(observation)};
}

// The earlier candidate wins a tie, and one that failed is never promoted.
void BracketScheduler::close_rung(Bracket& bracket) const {
  const double promotion_count =
      std::ceil(static_cast<double>(bracket.scored.size()) / options_.factor);
  std::multimap<double, Point, std::greater<>> ranked;
  for (auto& [candidate, trial] : bracket.scored)
    ranked.emplace(trial.score, std::move(trial.point));
  for (auto& [score, point] : ranked) {
    if (score == kFailed || static_cast<double>(bracket.promoted.size()) >= promotion_count) break;
    bracket.promoted.push_back(std::move(point));
  }
  bracket.scored.clear();
  --bracket.depth;
}

bool BracketScheduler::promote(sdk::Batch& batch) {
  const auto is_idle = [](const Bracket& bracket) {
    return bracket.open_slots == 0 && bracket.running == 0 && bracket.promoted.empty();
  };
  brackets_.remove_if(
      [&](const Bracket& bracket) { return is_idle(bracket) && bracket.depth == 0; });
  bool has_proposed = false;
  for (Bracket& bracket : brackets_) {
    if (is_idle(bracket)) close_rung(bracket);
    for (; !bracket.promoted.empty(); bracket.promoted.pop_front()) {
      if (has_proposed && batch.one_at_a_time()) return true;
      if (const auto candidate =
              batch.propose(bracket.promoted.front(), get_fraction(bracket.depth))) {
        mark_running(*candidate, bracket);
        has_proposed = true;
      }
    }
  }
  return has_proposed;
}

bool BracketScheduler::propose_new_candidates(sdk::Batch& batch) {
  if (brackets_.empty() || brackets_.back().open_slots == 0) {
    const BracketPlan& plan = options_.plan[opened_bracket_count_++ % options_.plan.size()];
    brackets_.push_back({plan.depth, plan.candidates});
  }
  Bracket& bracket = brackets_.back();
  // The model of the largest fraction that has enough scores; else that of this rung.
  size_t depth = 0;
  while (depth < bracket.depth &&
         optimisers_[depth].fitted() < options_.start_trials + dimensions_) {
    ++depth;
  }
  const size_t requested_count =
      std::min(bracket.open_slots, batch.one_at_a_time() ? 1 : options_.batch_size);
  size_t proposed_count = 0;
  for (; proposed_count < requested_count; ++proposed_count) {
    const auto candidate = optimisers_[depth].propose(batch, get_fraction(bracket.depth));
    if (!candidate) break;
    mark_running(*candidate, bracket);
  }
  bracket.open_slots = proposed_count == 0 ? 0 : bracket.open_slots - proposed_count;
  return proposed_count > 0;
}

void BracketScheduler::mark_running(int64_t candidate, Bracket& bracket) {
  running_[candidate] = &bracket;
  ++bracket.running;
}

}  // namespace foldwise::bayes::halving
