#include "engine/tuning/tuner.hpp"

#include <algorithm>
#include <cmath>

#include "engine/execution/fit_failure.hpp"
#include "engine/platform/parallel/blocks.hpp"
#include "engine/tuning/racing.hpp"

namespace foldwise {
namespace {

constexpr size_t kTrialsPerBlock = 32;
constexpr uint64_t kMaxSiblings = 8;
constexpr size_t kMaxEligibleSingleEstimator = 20;
constexpr size_t kMaxEligiblePerEstimator = 6;

// By default a fit needs 10 rows per class: twice the default fold count, as in scikit-learn's
// successive halving.
double compute_min_fraction(const Problem& problem, const CvPartition& partition) {
  const Strategy& strategy = problem.pipelines.strategy();
  const auto max_resource = static_cast<double>(
      strategy.resource ? strategy.resource->max_value
                        : std::ssize(problem.folds.all[partition.folds.front()].rows.train));
  const auto default_min_resource =
      strategy.resource ? 1
                        : 10 * std::max<int64_t>(2, static_cast<int64_t>(problem.class_count()));
  return std::min(1.0, static_cast<double>(strategy.min_resource.value_or(default_min_resource)) /
                           max_resource);
}

uint64_t get_trial_budget(const Problem& problem) {
  return resolve_trial_budget(problem.pipelines.space(), problem.pipelines.strategy(),
                              problem.spec.budget.trials, problem.spec.budget.seconds.has_value());
}

const Descriptor* find_estimator(const Step& pipeline) {
  const Step& last = pipeline.last();
  return last.is(Composite::kCalibrated) ? find_estimator(*last.children.front()) : last.descriptor;
}

}  // namespace

Tuner::Tuner(const Problem& problem, const CvPartition& partition, const CancellationToken& stop,
             size_t available_bytes)
    : problem_(problem),
      partition_(partition),
      strategy_(problem.pipelines.strategy()),
      stop_(stop),
      limits_(problem, partition, available_bytes),
      strategy_runner_(problem.pipelines.space(), strategy_,
                       {.trials = get_trial_budget(problem),
                        .folds = static_cast<uint32_t>(partition.folds.size()),
                        .min_fraction = compute_min_fraction(problem, partition),
                        .seed = problem.spec.seed,
                        .max_batch_size = limits_.batch_size,
                        .stop = &stop}),
      planned_(get_trial_budget(problem)) {
  if (strategy_.adaptive())
    strategy_runner_.add_initial_candidate(problem.pipelines.find_initial_point());
  const double size = problem.pipelines.space().size();
  if (size < (planned_ > 0 ? static_cast<double>(planned_) : 1e15))
    planned_ = static_cast<uint64_t>(size);
}

size_t Tuner::estimate_held_bytes() const {
  size_t uncompacted_count = batch_.size() + retained_.size();
  for (const auto& [estimator, rank_keys] : eligible_) uncompacted_count += rank_keys.size();
  return trials_.size() * limits_.compacted_bytes +
         (uncompacted_count + batch_.size()) * limits_.prediction_bytes +
         uncompacted_count * limits_.detail_bytes +
         (batch_.empty() ? model_bytes_->load() : limits_.model_bytes);
}

Tuner::RankKey Tuner::get_rank_key(size_t index) const {
  const Trial& trial = trials_[index];
  return {trial.rank_fidelity, std::isnan(trial.mean) ? -HUGE_VAL : trial.mean,
          -static_cast<int64_t>(index)};
}

std::vector<Tuner::JobAssignment> Tuner::plan_next_round() {
  while (!batch_.empty() || open_batch()) {
    if (strategy_.racing && completed_folds_ > 0) prune_trials();
    completed_folds_ = strategy_.racing
                           ? find_next_checkpoint(problem_, partition_, completed_folds_)
                           : partition_.folds.size();
    std::vector<JobAssignment> assignments;
    bool has_active_trial = false;
    for (size_t r = 0; r < batch_.size(); ++r) {
      ActiveTrial& active_trial = batch_[r];
      if (active_trial.is_finalized) continue;
      has_active_trial = true;
      const double threshold = problem_.spec.threshold.value_or(FoldConfig::kNoThreshold);
      const double fraction = strategy_.row_fraction(active_trial.target.fraction);
      for (size_t position = active_trial.folds.size();
           position < std::min<size_t>(completed_folds_, active_trial.target.folds); ++position) {
        assignments.push_back(
            {{active_trial.candidate_pipeline, {partition_.folds[position], fraction, threshold}},
             r,
             position});
        active_trial.folds.emplace_back();
        ++active_trial.pending_job_count;
      }
    }
    if (!assignments.empty()) return assignments;
    if (!has_active_trial) close_batch();
  }
  return {};
}

bool Tuner::open_batch() {
  is_out_of_memory_ = trials_.size() >= std::max(limits_.max_trials, limits_.batch_size) &&
                      !strategy_runner_.is_exhausted();
  if (is_out_of_memory_) return false;
  completed_folds_ = 0;
  const uint64_t previous_count = strategy_runner_.budgeted_count();
  std::vector<size_t> indices = strategy_runner_.ask(stop_.seconds_left());
  is_memory_limited_ |= limits_.is_batch_size_reduced &&
                        strategy_runner_.budgeted_count() - previous_count == limits_.batch_size &&
                        !strategy_runner_.is_exhausted();
  const size_t proposed = indices.size();
  for (size_t i = 0; i < proposed && strategy_.adaptive(); ++i) add_siblings(indices[i], indices);

  trials_.resize(strategy_runner_.count());
  batch_.resize(indices.size());
  parallel_for_blocks(indices.size(), kTrialsPerBlock, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) batch_[i] = make_active_trial(indices[i]);
  });
  for (ActiveTrial& active_trial : batch_) start_trial(active_trial);
  return !batch_.empty();
}

Tuner::ActiveTrial Tuner::make_active_trial(size_t index) const {
  ActiveTrial active_trial{index, strategy_runner_.candidate(index).fidelity,
                           strategy_runner_.params(index)};
  if (const auto& resource = strategy_.resource)
    active_trial.params[resource->param] = resource->at(active_trial.target.fraction);
  const std::string error = capture_error([&] {
    active_trial.candidate_pipeline =
        problem_.pipelines.make_candidate_pipeline(active_trial.params);
  });
  active_trial.params_text = active_trial.candidate_pipeline
                                 ? active_trial.candidate_pipeline->params_text
                                 : to_text(active_trial.params);
  active_trial.folds.reserve(active_trial.target.folds);
  if (!active_trial.candidate_pipeline) active_trial.folds.push_back({.error = error});
  return active_trial;
}

void Tuner::start_trial(ActiveTrial& active_trial) {
  Trial& trial = trials_[active_trial.trial];
  trial.origin = strategy_runner_.candidate(active_trial.trial).origin;
  if (trial.is_scored()) {
    retained_.erase(get_rank_key(active_trial.trial));
    for (auto& [estimator, rank_keys] : eligible_)
      rank_keys.erase(get_rank_key(active_trial.trial));
    if (active_trial.candidate_pipeline &&
        trial.fidelity.fraction == active_trial.target.fraction) {
      trial.restore(problem_, partition_);
      active_trial.folds = trial.folds;
    }
  }
  if (!active_trial.candidate_pipeline) finalize_trial(active_trial, elapsed_);
}

// Adds siblings: candidates with smaller values of a prefix parameter, which the same fit scores.
void Tuner::add_siblings(size_t index, std::vector<size_t>& indices) {
  const Space& space = problem_.pipelines.space();
  const Candidate& candidate = strategy_runner_.candidate(index);
  std::vector<size_t> axes;
  for (size_t axis = 0; axis < space.axes().size(); ++axis) {
    if (space.shared(axis) && !std::isnan(candidate.point[axis])) axes.push_back(axis);
  }
  for (const size_t axis : axes) {
    const uint64_t count = std::max<uint64_t>(1, kMaxSiblings / axes.size());
    Point point = candidate.point;
    for (uint64_t i = 0; i < count; ++i) {
      point[axis] =
          candidate.point[axis] * (static_cast<double>(i) + 0.5) / static_cast<double>(count);
      if (const auto sibling = strategy_runner_.add_sibling(point, candidate.fidelity))
        indices.push_back(*sibling);
    }
  }
}

void Tuner::record(const JobAssignment& assignment, Evaluation evaluation, double elapsed) {
  elapsed_ = elapsed;
  ActiveTrial& active_trial = batch_[assignment.active_trial];
  if (evaluation.model) retain_model(evaluation);
  active_trial.folds[assignment.position] = std::move(evaluation);
  if (--active_trial.pending_job_count > 0) return;
  if (active_trial.folds.size() == active_trial.target.folds ||
      std::any_of(active_trial.folds.begin(), active_trial.folds.end(),
                  std::mem_fn(&Evaluation::failed))) {
    finalize_trial(active_trial, elapsed);
  }
}

// Counts the model in `model_bytes_` for its lifetime. Above the limit, evicts the worst trials'
// models first and then this one: an evicted model can be fitted again.
void Tuner::retain_model(Evaluation& evaluation) {
  const auto bytes = static_cast<size_t>(evaluation.model_bytes);
  const auto exceeds_limit = [&] { return *model_bytes_ + bytes > limits_.model_bytes; };
  std::set<RankKey> eviction_order;
  if (exceeds_limit()) {
    deferred_deletions_.clear();
    for (const auto& [estimator, rank_keys] : eligible_)
      eviction_order.insert(rank_keys.begin(), rank_keys.end());
  }
  for (const RankKey& rank_key : eviction_order) {
    const auto index = static_cast<size_t>(-std::get<2>(rank_key));
    if (!exceeds_limit() || index == best_) break;
    for (Evaluation& fold : trials_[index].folds) fold.model = nullptr;
  }
  std::shared_ptr<const FoldModel> model = std::move(evaluation.model);
  if (exceeds_limit()) return;
  *model_bytes_ += bytes;
  evaluation.model = {model.get(),
                      [model, bytes, total = model_bytes_](const FoldModel*) { *total -= bytes; }};
}

void Tuner::finalize_trial(ActiveTrial& active_trial, double elapsed) {
  Trial& trial = trials_[active_trial.trial];
  const auto previous_key =
      trial.is_scored() ? std::optional(get_rank_key(active_trial.trial)) : std::nullopt;
  finalized_count_ += trial.is_finalized() || trial.origin == FW_ORIGIN_SIBLING ? 0 : 1;
  active_trial.is_finalized = true;
  trial.params = std::move(active_trial.params);
  trial.params_text = std::move(active_trial.params_text);
  trial.candidate_pipeline = active_trial.candidate_pipeline;
  trial.estimator = active_trial.candidate_pipeline
                        ? find_estimator(*active_trial.candidate_pipeline->pipeline)
                        : nullptr;
  trial.fidelity.fraction = active_trial.target.fraction;
  trial.set_folds(std::move(active_trial.folds), problem_);
  trial.rank_fidelity = {
      strategy_.descriptor->has_ability(Ability::kAnytime) ? 1 : trial.fidelity.fraction,
      trial.fidelity.folds};
  trial.eligible = false;
  trial.is_pruned = trial.fidelity < active_trial.target;
  trial.finished_at = elapsed;

  if (const auto limit = problem_.spec.budget.predict_seconds;
      limit && trial.is_scored() &&
      trial.sum_over_folds(&Evaluation::predict_seconds) >
          *limit * static_cast<double>(trial.folds.size())) {
    trial.error = fmt::format(
        "it takes longer than \"predict_seconds\", which is {}, to predict a row", *limit);
  }
  update_best_trial(active_trial.trial, previous_key);
  trial.is_scored() ? update_retained_trials(active_trial.trial)
                    : release_trial(active_trial.trial);
}

// Updates `best_`. `previous_key` is the trial's former rank key, if it was scored before.
void Tuner::update_best_trial(size_t index, const std::optional<RankKey>& previous_key) {
  const auto consider_trial = [&](size_t other) {
    if (trials_[other].is_scored() && (!best_ || get_rank_key(other) > get_rank_key(*best_)))
      best_ = other;
  };
  if (best_ != index) return consider_trial(index);
  if (trials_[index].is_scored() && get_rank_key(index) >= previous_key) return;
  best_.reset();
  for (size_t other = 0; other < trials_.size(); ++other) consider_trial(other);
  if (best_) trials_[*best_].restore(problem_, partition_);
}

void Tuner::update_retained_trials(size_t index) {
  const auto insert_top_k = [&](std::set<RankKey>& rank_keys,
                                size_t max_size) -> std::optional<size_t> {
    if (rank_keys.size() == max_size && get_rank_key(index) < *rank_keys.begin()) return index;
    rank_keys.insert(get_rank_key(index));
    if (rank_keys.size() <= max_size) return std::nullopt;
    return -std::get<2>(rank_keys.extract(rank_keys.begin()).value());
  };
  const std::optional<size_t> evicted = insert_top_k(retained_, limits_.max_retained);
  is_memory_limited_ |= evicted && limits_.is_max_retained_reduced;
  if (problem_.spec.ensemble) {
    const std::vector<StepPtr>& base_pipelines = problem_.pipelines.base_pipelines();
    const Descriptor* estimator = trials_[index].candidate_pipeline->pipeline->last().descriptor;
    const bool is_single_estimator = std::all_of(
        base_pipelines.begin(), base_pipelines.end(),
        [&](const StepPtr& pipeline) { return pipeline->last().descriptor == estimator; });
    trials_[index].eligible = true;
    if (const auto evicted_member =
            insert_top_k(eligible_[estimator], is_single_estimator ? kMaxEligibleSingleEstimator
                                                                   : kMaxEligiblePerEstimator)) {
      trials_[*evicted_member].eligible = false;
      release_trial(*evicted_member);
    }
  }
  if (evicted) release_trial(*evicted);
}

// Frees the trial's models unless it is eligible, and compacts it unless it is best or retained.
void Tuner::release_trial(size_t index) {
  Trial& trial = trials_[index];
  if (trial.eligible) return;
  if (index == best_ || (trial.is_scored() && retained_.contains(get_rank_key(index)))) {
    for (Evaluation& fold : trial.folds) fold.model = nullptr;
  } else {
    deferred_deletions_.emplace_back(std::move(trial.candidate_pipeline), std::move(trial.folds));
  }
}

// Compares active trials with each other and with the best finished trial, at equal row fraction.
void Tuner::prune_trials() {
  std::map<double, std::vector<ActiveTrial*>> trials_by_fraction;
  for (ActiveTrial& active_trial : batch_) {
    if (!active_trial.is_finalized && active_trial.folds.size() == completed_folds_)
      trials_by_fraction[active_trial.target.fraction].push_back(&active_trial);
  }
  for (const auto& [fraction, active_trials] : trials_by_fraction) {
    std::vector<std::span<const Evaluation>> competitors;
    for (const ActiveTrial* active_trial : active_trials)
      competitors.emplace_back(active_trial->folds);
    if (const auto incumbent = best_trial_index();
        incumbent && trials_[*incumbent].fidelity.fraction == fraction &&
        trials_[*incumbent].folds.size() > completed_folds_) {
      competitors.push_back(std::span(trials_[*incumbent].folds).first(completed_folds_));
    }
    const std::vector<bool> should_prune =
        find_trials_to_prune(problem_, partition_, competitors, *strategy_.racing, stop_);
    for (size_t i = 0; i < active_trials.size(); ++i) {
      if (should_prune[i]) finalize_trial(*active_trials[i], elapsed_);
    }
  }
}

void Tuner::close_batch() {
  for (const ActiveTrial& active_trial : batch_) {
    const Trial& trial = trials_[active_trial.trial];
    const std::span<const double> scores = trial.test_scores(0);
    Observation observation{
        FW_TRIAL_COMPLETE, trial.mean, {scores.begin(), scores.end()}, trial.work};
    if (!trial.is_scored() || std::isnan(trial.mean)) {
      observation.state = FW_TRIAL_FAILED;
      observation.fold_scores.clear();
    } else if (trial.is_pruned) {
      // Corrects for the difficulty of the folds that it completed, as measured on the best trial.
      observation.state = FW_TRIAL_PRUNED;
      const Trial& incumbent = trials_[*best_trial_index()];
      if (incumbent.fidelity.folds > scores.size())
        observation.score +=
            incumbent.mean -
            compute_mean_and_std(incumbent.test_scores(0).first(scores.size())).mean;
    }
    strategy_runner_.tell(active_trial.trial, observation);
  }
  // Freeing the candidate pipelines is most of the cost of closing a batch.
  parallel_for_blocks(batch_.size(), kTrialsPerBlock, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) batch_[i].candidate_pipeline = nullptr;
  });
  batch_.clear();
}

}  // namespace foldwise
