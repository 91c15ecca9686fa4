// Checks of a strategy, run on synthetic objectives.
#include <cmath>

#include "engine/conformance/check.hpp"
#include "engine/platform/parallel/threads.hpp"
#include "engine/tuning/strategy_runner.hpp"

namespace foldwise::conformance {
namespace {

constexpr uint64_t kTrials = 24;
constexpr size_t kMaxRounds = 2000;

constexpr const char* kFiniteSpace = R"({"a": [1, 2, 3, 4, 5, 6], "b": ["x", "y", "z"],
  "c": {"distribution": "int", "low": 1, "high": 40}})";
constexpr const char* kMixedSpace =
    R"({"a": {"distribution": "loguniform", "low": 0.01, "high": 10},
  "b": ["x", "y", "z"], "c": {"distribution": "int", "low": 1, "high": 40}})";

using Objective = Observation (*)(const Candidate&);

Observation evaluate_quadratic(const Candidate& candidate) {
  double score = 0;
  for (const double coordinate : candidate.point)
    score -= std::isnan(coordinate) ? 0.1 : (coordinate - 0.3) * (coordinate - 0.3);
  return {FW_TRIAL_COMPLETE, score, std::vector(candidate.fidelity.folds, score), 1000};
}

struct Scenario {
  const char* space = nullptr;  // by default, the most general that it supports
  Objective objective = evaluate_quadratic;
  bool study = false;  // with three trials running at a time
  bool has_initial_candidate = false;
};

// Runs the strategy to its end, and returns all its proposals.
Json run_strategy(const CheckTarget& target, const Scenario& scenario) {
  const char* default_space =
      target.component.has_ability(Ability::kExhaustive) ? kFiniteSpace : kMixedSpace;
  const Space space(parse_json(scenario.space != nullptr ? scenario.space : default_space, "space"),
                    "space");
  const Json name = target.component.name;
  const Strategy strategy(&name, space.size(), kTrials, target.registry);
  StrategyRunner strategy_runner(space, strategy,
                                 {kTrials, scenario.study ? 1U : 3U, 1.0 / 9, 7, scenario.study});
  if (scenario.has_initial_candidate)
    strategy_runner.add_initial_candidate(space.make_point(0, [](const Axis&) { return 0.9; }));

  Json proposed = Json::array();
  std::deque<size_t> running;
  for (size_t round = 0; round < kMaxRounds; ++round) {
    const std::vector<size_t> batch = strategy_runner.ask();
    if (batch.empty() && running.empty()) {
      require(!proposed.empty(), "it proposed nothing");
      return proposed;
    }
    for (const size_t index : batch) {
      const Candidate& candidate = strategy_runner.candidate(index);
      proposed.push_back(
          {strategy_runner.params(index), candidate.fidelity.fraction, candidate.fidelity.folds});
      running.push_back(index);
    }
    for (const size_t max_running = scenario.study && !batch.empty() ? 2 : 0;
         running.size() > max_running; running.pop_front()) {
      strategy_runner.tell(running.front(),
                           scenario.objective(strategy_runner.candidate(running.front())));
    }
  }
  throw CheckFailure(fmt::format("with a budget of {} trials, it still proposes after {} batches",
                                 kTrials, kMaxRounds));
}

void proposes_and_ends(const CheckTarget& target) {
  run_strategy(target, {});
  run_with_context("after a first guess",
                   [&] { run_strategy(target, {.has_initial_candidate = true}); });
}

void replays_agree(const CheckTarget& target) {
  const Json first = run_strategy(target, {});
  require(run_strategy(target, {}) == first,
          "a second run with the same seed proposed other candidates");
  Arena(4, true).run([&] {
    require(run_strategy(target, {}) == first, "with four threads it proposed other candidates");
  });
}

void takes_small_spaces(const CheckTarget& target) {
  for (const char* space : {"{}", R"({"a": [1]})", R"({"a": [1, 2], "b": ["x", "y", "z"]})",
                            R"([{"a": [1, 2]}, {}, {"b": ["x", "y"], "c": [1, 2, 3]}])"}) {
    run_with_context(fmt::format("on the space {}", space), [&] {
      const Json proposed = run_strategy(target, {space});
      const double size = Space(parse_json(space, "space"), "space").size();
      require(!target.component.has_ability(Ability::kExhaustive) ||
                  static_cast<double>(proposed.size()) >= size,
              "it is exhaustive, but tried {} of {} candidates", proposed.size(), size);
    });
  }
}

void takes_any_outcome(const CheckTarget& target) {
  const std::pair<const char*, Objective> objectives[] = {
      {"when every trial fails", [](const Candidate&) { return Observation{FW_TRIAL_FAILED}; }},
      {"when some trials fail or are pruned",
       [](const Candidate& candidate) {
         Observation observation = evaluate_quadratic(candidate);
         if (candidate.point[1] < 0.33) return Observation{FW_TRIAL_FAILED};
         if (candidate.point[1] > 0.67) observation.state = FW_TRIAL_PRUNED;
         return observation;
       }},
      {"when every score is 1",
       [](const Candidate& candidate) {
         return Observation{FW_TRIAL_COMPLETE, 1, std::vector(candidate.fidelity.folds, 1.0)};
       }},
      {"when scores span 200 orders of magnitude", [](const Candidate& candidate) {
         const double score = -std::pow(10, 200 * candidate.point[0] - 100);
         return Observation{FW_TRIAL_COMPLETE, score, std::vector(candidate.fidelity.folds, score)};
       }}};
  for (const auto& entry : objectives) {
    run_with_context(entry.first, [&] { run_strategy(target, {.objective = entry.second}); });
  }
}

void asks_before_told(const CheckTarget& target) {
  run_strategy(target, {.study = true});
}

}  // namespace

void add_strategy_checks(std::vector<Check>& checks) {
  checks.insert(
      checks.end(),
      {{"proposes_and_ends", "It proposes candidates, and ends within its budget.",
        proposes_and_ends},
       {"replays_agree", "The same seed and scores give the same proposals, as resuming needs.",
        replays_agree},
       {"takes_small_spaces", "It ends on spaces of a few points, and on alternative spaces.",
        takes_small_spaces},
       {"takes_any_outcome", "It goes on after failed, pruned, equal and huge scores.",
        takes_any_outcome},
       {"asks_before_told", "It can be asked while trials are still running, as in a study.",
        asks_before_told}});
}

}  // namespace foldwise::conformance
