// Runs brackets of successive halving: many candidates on a small fraction of the resource, and
// the best of them on more.
#pragma once

#include <deque>
#include <list>

#include "bayes/halving/schedule.hpp"
#include "bayes/optimiser.hpp"

namespace foldwise::bayes::halving {

struct SchedulerOptions {
  std::vector<BracketPlan> plan;  // deepest first; repeated until the budget ends
  double factor;
  Method method;
  size_t start_trials;
  size_t batch_size;
};

class BracketScheduler {
 public:
  BracketScheduler(sdk::Space space, SchedulerOptions options, uint64_t seed);

  void ask(sdk::Batch& batch);
  void tell(const fw_observation& observation);

 private:
  struct Bracket {
    size_t depth;       // of its current rung; 0 is the full resource
    size_t open_slots;  // for new candidates, on its first rung
    size_t running = 0;
    std::map<int64_t, Trial> scored{};  // on this rung
    std::deque<Point> promoted{};       // to this rung, and not yet proposed
  };

  [[nodiscard]] double get_fraction(size_t depth) const;
  void close_rung(Bracket& bracket) const;
  bool promote(sdk::Batch& batch);
  bool propose_new_candidates(sdk::Batch& batch);
  void mark_running(int64_t candidate, Bracket& bracket);

  size_t dimensions_;
  SchedulerOptions options_;
  // By depth: scores on different fractions are not comparable.
  std::deque<Optimiser> optimisers_;
  // Several are open only in a study, when trials are asked for while a rung waits for its last
  // score.
  std::list<Bracket> brackets_;
  std::map<int64_t, Bracket*> running_;
  size_t opened_bracket_count_ = 0;
};

}  // namespace foldwise::bayes::halving
