#include "engine/tuning/study.hpp"

#include <algorithm>
#include <cmath>

namespace foldwise {
namespace {

// Default if no minimum resource is set: three rungs below the top, with a reduction factor of 3.
constexpr double kStudyMinFraction = 1.0 / 27;

std::optional<uint64_t> parse_trial_budget(const Fields& spec) {
  const Json* budget = spec.find("budget");
  if (budget == nullptr) return std::nullopt;
  return Fields(*budget, "budget", {"trials"}).integer("trials", 1);
}

double compute_min_fraction(const Strategy& strategy) {
  if (!strategy.resource) return kStudyMinFraction;
  const auto max_resource = static_cast<double>(strategy.resource->max_value);
  return strategy.min_resource ? static_cast<double>(*strategy.min_resource) / max_resource
                               : std::max(1 / max_resource, kStudyMinFraction);
}

}  // namespace

Study::Study(const Json& spec, const Registry& registry)
    : Study(Fields(spec, "", {"space", "strategy", "direction", "seed", "budget"}), registry) {}

Study::Study(const Fields& spec, const Registry& registry)
    : space_(spec.require("space"), "space"),
      trials_(parse_trial_budget(spec)),
      strategy_(spec.find("strategy"), HUGE_VAL, std::nullopt, registry),
      sign_(spec.get_choice_index("direction", {"minimize", "maximize"}).value_or(0) == 0 ? -1 : 1),
      strategy_runner_(space_, strategy_,
                       {.trials = resolve_trial_budget(space_, strategy_, trials_, true),
                        .min_fraction = compute_min_fraction(strategy_),
                        .seed = static_cast<uint64_t>(spec.integer("seed", 0).value_or(0)),
                        .one_at_a_time = true}) {
  if (strategy_.racing) fail(FW_BAD_SPEC, "strategy.racing: a study has no folds to skip");
}

Json Study::get_params(size_t index) const {
  const Candidate& candidate = strategy_runner_.candidate(index);
  Json params = strategy_runner_.params(index);
  if (const auto& resource = strategy_.resource) {
    params[resource->param] = resource->at(candidate.fidelity.fraction);
  }
  return params;
}

Json Study::ask() {
  if (queued_.empty()) {
    for (const size_t index : strategy_runner_.ask()) queued_.push_back(index);
    values_.resize(strategy_runner_.count(), std::nan(""));
  }
  if (queued_.empty()) return nullptr;
  const size_t index = queued_.front();
  queued_.pop_front();
  return {{"number", index},
          {"params", get_params(index)},
          {"fraction", strategy_runner_.candidate(index).fidelity.fraction}};
}

void Study::tell(size_t index, double value) {
  if (index >= strategy_runner_.count() || strategy_runner_.candidate(index).is_observed ||
      std::find(queued_.begin(), queued_.end(), index) != queued_.end()) {
    fail(FW_BAD_ARGUMENT, "trial {} is not waiting for a value", index);
  }
  const bool finite = std::isfinite(value);
  values_[index] = finite ? value : std::nan("");
  strategy_runner_.tell(index, {finite ? FW_TRIAL_COMPLETE : FW_TRIAL_FAILED, sign_ * value,
                                std::vector<double>(finite ? 1 : 0, sign_ * value), 1});
}

Json Study::result() const {
  std::optional<size_t> best;
  const auto get_rank_key = [&](size_t index) {
    return std::pair(strategy_runner_.candidate(index).fidelity.fraction, sign_ * values_[index]);
  };
  Json trials = Json::array();
  for (size_t index = 0; index < strategy_runner_.count(); ++index) {
    const Candidate& candidate = strategy_runner_.candidate(index);
    const bool scored = candidate.is_observed && !std::isnan(values_[index]);
    if (scored && (!best || get_rank_key(index) > get_rank_key(*best))) best = index;
    trials.push_back({{"params", get_params(index)},
                      {"state", !candidate.is_observed            ? "running"
                                : !scored                         ? "failed"
                                : candidate.fidelity.fraction < 1 ? "pruned"
                                                                  : "complete"},
                      {"fraction", candidate.fidelity.fraction},
                      {"value", scored ? Json(values_[index]) : Json()}});
  }
  return {{"best_params", best ? get_params(*best) : Json()},
          {"best_value", best ? Json(values_[*best]) : Json()},
          {"trials", std::move(trials)}};
}

}  // namespace foldwise
