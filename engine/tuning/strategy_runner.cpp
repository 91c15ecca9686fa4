#include "engine/tuning/strategy_runner.hpp"

#include <cmath>

#include "engine/plugin_host/host/plugin_call.hpp"

namespace foldwise {
namespace {

constexpr uint64_t kDefaultTrials = 50;
constexpr double kMaxGridSize = 1e6;

}  // namespace

uint64_t resolve_trial_budget(const Space& space, const Strategy& strategy,
                              std::optional<uint64_t> trials, bool open_ended) {
  if (!strategy.descriptor->has_ability(Ability::kExhaustive)) {
    return trials.value_or(open_ended ? 0 : kDefaultTrials);
  }
  for (const Axis& axis : space.axes()) {
    if (axis.dimension.levels() == 0) {
      fail(FW_BAD_SPEC,
           "{}: the strategy \"{}\" needs a finite space; list the values, add a \"step\", or use "
           "another strategy",
           axis.path, strategy.descriptor->name);
    }
  }
  if (!trials && !open_ended && space.size() > kMaxGridSize) {
    fail(FW_BAD_SPEC,
         "space: a grid of {:.3g} candidates is past the limit of {:.0f}; set a budget "
         "or use another strategy",
         space.size(), kMaxGridSize);
  }
  return trials.value_or(0);
}

StrategyRunner::StrategyRunner(const Space& space, const Strategy& strategy, const Options& options)
    : space_(space),
      descriptor_(*strategy.descriptor),
      options_(options),
      space_size_(space.size()),
      execution_(options.stop),
      strategy_(nullptr, descriptor_.strategy->release) {
  for (size_t i = 0; i < strategy.initial.size(); ++i) {
    const Json& initial_params = strategy.initial[i];
    add_initial_candidate(space.locate(initial_params, join_json_path("strategy.initial", i)));
    // A continuous value is kept as written, not as it comes back from its coordinate.
    for (auto& [name, value] :
         initial_candidates_.back().initial_params.get_ref<Json::object_t&>()) {
      if (value.is_number_float()) value = initial_params[name].get<double>();
    }
  }
  const fw_search_info info{sizeof(fw_search_info), space.abi(), options.trials, options.folds,
                            options.min_fraction};
  PluginCallContext call(descriptor_.name, execution_, options.seed);
  void* instance = nullptr;
  call.check(descriptor_.strategy->create(descriptor_.component, call.context(),
                                          strategy.params->abi(), &info, &instance));
  strategy_.reset(instance);
}

void StrategyRunner::add_initial_candidate(const Point& point) {
  initial_candidates_.push_back(
      {space_.params(point), point, FW_ORIGIN_GIVEN, {1, options_.folds}});
}

Json StrategyRunner::params(size_t index) const {
  const Candidate& candidate = candidates_[index];
  return candidate.initial_params.is_null() ? space_.params(candidate.point)
                                            : candidate.initial_params;
}

bool StrategyRunner::is_exhausted() const {
  return (options_.trials > 0 && budgeted_count_ >= options_.trials) ||
         static_cast<double>(candidates_.size()) >= space_size_;
}

size_t StrategyRunner::count_free_proposals() const {
  const uint64_t max_count =
      budgeted_before_batch_ + (options_.one_at_a_time ? 1 : options_.max_batch_size);
  return (options_.trials > 0 ? std::min(max_count, options_.trials) : max_count) - budgeted_count_;
}

std::optional<size_t> StrategyRunner::add(Candidate candidate, uint64_t digest) {
  const size_t index = candidates_.size();
  if (!index_by_digest_.emplace(digest, index).second) return std::nullopt;
  // An initial candidate is also indexed by its point, whose values may differ by rounding.
  if (candidate.origin == FW_ORIGIN_GIVEN)
    index_by_digest_.emplace(space_.digest(candidate.point), index);
  if (candidate.origin != FW_ORIGIN_SIBLING) {
    ++budgeted_count_;
    batch_.push_back(index);
  }
  candidates_.push_back(std::move(candidate));
  return index;
}

int64_t StrategyRunner::propose(const fw_proposal& proposal) {
  if (!(proposal.fraction > 0 && proposal.fraction <= 1)) {
    fail(FW_BAD_PLUGIN, "it proposed the fraction {}, outside (0, 1]", proposal.fraction);
  }
  const Fidelity fidelity{proposal.fraction, proposal.folds == 0
                                                 ? options_.folds
                                                 : std::min(proposal.folds, options_.folds)};
  Point point = space_.normalize({proposal.point, space_.axes().size()});
  const uint64_t digest = space_.digest(point);
  if (const auto existing = index_by_digest_.find(digest); existing != index_by_digest_.end()) {
    Candidate& candidate = candidates_[existing->second];
    if (!candidate.is_observed || fidelity <= candidate.fidelity) return -1;
    candidate.is_observed = false;
    candidate.fidelity = fidelity;
    batch_.push_back(existing->second);
    return static_cast<int64_t>(existing->second);
  }
  if (count_free_proposals() == 0) return -1;
  return static_cast<int64_t>(*add({{}, std::move(point), FW_ORIGIN_PROPOSED, fidelity}, digest));
}

std::vector<size_t> StrategyRunner::ask(double seconds_left) {
  budgeted_before_batch_ = budgeted_count_;
  for (; !initial_candidates_.empty() && count_free_proposals() > 0;
       initial_candidates_.pop_front()) {
    add(initial_candidates_.front(), Space::digest(initial_candidates_.front().initial_params));
  }
  if (options_.one_at_a_time && !batch_.empty()) return std::exchange(batch_, {});

  struct AskContext {
    static AskContext& from_batch(const fw_batch* batch) {
      return *static_cast<AskContext*>(batch->host);
    }
    void run_service(const std::function<void()>& service) {
      if (status == FW_OK) status = call.run_service(service);
    }

    StrategyRunner& self;
    PluginCallContext call;
    fw_status status = FW_OK;
  } ask_context{*this, PluginCallContext(descriptor_.name, execution_, options_.seed)};
  const fw_batch batch{
      .size = sizeof(fw_batch),
      .host = &ask_context,
      .room =
          [](const fw_batch* abi_batch) {
            const AskContext& state = AskContext::from_batch(abi_batch);
            return state.status == FW_OK ? state.self.count_free_proposals() : 0;
          },
      .is_new =
          [](const fw_batch* abi_batch, const double* point) {
            const StrategyRunner& self = AskContext::from_batch(abi_batch).self;
            int32_t is_new = 0;
            AskContext::from_batch(abi_batch).call.run_service([&] {
              const Point normalized = self.space_.normalize({point, self.space_.axes().size()});
              is_new = self.index_by_digest_.contains(self.space_.digest(normalized)) ? 0 : 1;
            });
            return is_new;
          },
      .propose =
          [](const fw_batch* abi_batch, const fw_proposal* proposal) {
            int64_t index = -1;
            AskContext::from_batch(abi_batch).run_service(
                [&] { index = AskContext::from_batch(abi_batch).self.propose(*proposal); });
            return index;
          },
      .one_at_a_time = options_.one_at_a_time ? 1 : 0,
      .seconds_left = seconds_left,
  };
  ask_context.call.check(
      descriptor_.strategy->ask(strategy_.get(), ask_context.call.context(), &batch));
  ask_context.call.check(ask_context.status);
  return std::exchange(batch_, {});
}

void StrategyRunner::tell(size_t index, const Observation& observation) {
  Candidate& candidate = candidates_[index];
  candidate.is_observed = true;
  const fw_observation abi_observation{
      sizeof(fw_observation),
      static_cast<int64_t>(index),
      candidate.point.data(),
      observation.state,
      candidate.origin,
      candidate.fidelity.fraction,
      observation.state == FW_TRIAL_FAILED ? std::nan("") : observation.score,
      observation.fold_scores.size(),
      observation.fold_scores.data(),
      observation.work};
  PluginCallContext call(descriptor_.name, execution_, options_.seed);
  call.check(descriptor_.strategy->tell(strategy_.get(), call.context(), &abi_observation));
}

std::optional<size_t> StrategyRunner::add_sibling(std::span<const double> point,
                                                  Fidelity fidelity) {
  Point normalized = space_.normalize(point);
  const uint64_t digest = space_.digest(normalized);
  return add({{}, std::move(normalized), FW_ORIGIN_SIBLING, fidelity}, digest);
}

}  // namespace foldwise
