#include "engine/tuning/search.hpp"

#include <algorithm>
#include <cmath>

#include "engine/platform/parallel/threads.hpp"
#include "engine/tuning/ensemble_cost.hpp"

namespace foldwise {
namespace {

// Finalization times, measured on two slow cores: writing one trial and one of its values; and
// bootstrapping one retained trial and one byte of its predictions.
constexpr double kTrialSeconds = 2.5e-6;
constexpr double kValueSeconds = 0.3e-6;
constexpr double kRetainedTrialSeconds = 50e-6;
constexpr double kPredictionByteSeconds = 3e-9;

}  // namespace

Search::Search(std::shared_ptr<const Problem> problem, const Options& options)
    : problem_(std::move(problem)), options_(options), outer_(problem_->folds.partitions.size()) {
  for (const CvPartition& partition : problem_->folds.partitions)
    tuners_.emplace_back(*problem_, partition, stop_, options.available_bytes);
  update_deadline();
}

std::vector<const Unit*> Search::get_pending_units() {
  std::unique_lock lock(mutex_);
  if (stop_.cancelled()) phase_ = Phase::kFinished;
  const bool out_of_time = phase_ != Phase::kFinished && stop_.is_stop_requested();
  if (phase_ != Phase::kFinished && (remaining_job_count_ == 0 || out_of_time)) {
    timed_out_ |= out_of_time && (phase_ == Phase::kTuning || remaining_job_count_ > 0);
    // A strategy may take long to propose, and progress() must not wait for it.
    frozen_progress_ = measure_progress();
    lock.unlock();
    open_round();
    lock.lock();
    frozen_progress_.reset();
  }
  std::vector<const Unit*> units;
  for (size_t i = 0; i < plan_.units.size() && phase_ != Phase::kFinished; ++i) {
    if (!has_result_[i]) units.push_back(&plan_.units[i]);
  }
  return units;
}

void Search::open_round() {
  assignments_.clear();
  plan_ = Plan({}, true);
  unit_index_by_key_.clear();
  if (phase_ == Phase::kTuning && !timed_out_ &&
      !run_unless_cancelled([&] { add_tuning_assignments(); }))
    timed_out_ = !stop_.cancelled();
  if (assignments_.empty() && phase_ == Phase::kTuning && !stop_.cancelled()) {
    phase_ = Phase::kOuterFolds;
    stop_.set_deadline(get_finalization_deadline());
    add_outer_assignments();
  }
  if (assignments_.empty()) phase_ = Phase::kFinished;

  std::vector<Job> jobs;
  jobs.reserve(assignments_.size());
  for (JobAssignment& entry : assignments_) jobs.push_back(std::move(entry.assignment.job));
  plan_ = Plan(jobs, !problem_->spec.budget.predict_seconds);
  has_result_.assign(plan_.units.size(), false);
  remaining_job_count_ = jobs.size();
}

void Search::add_tuning_assignments() {
  std::vector<std::vector<Tuner::JobAssignment>> rounds(tuners_.size());
  parallel_for_isolated(tuners_.size(),
                        [&](size_t t) { rounds[t] = tuners_[t].plan_next_round(); });
  for (size_t t = 0; t < tuners_.size(); ++t) {
    for (Tuner::JobAssignment& assignment : rounds[t])
      assignments_.push_back({t, std::move(assignment)});
  }
}

void Search::add_outer_assignments() {
  for (size_t t = 1; t < tuners_.size(); ++t) {
    const Tuner& tuner = tuners_[t];
    if (!tuner.best_trial_index()) continue;
    const ModelSelection model_selection = select_model(*problem_, tuner, false);
    const Job job{tuner.trials()[model_selection.best_trial_index].candidate_pipeline,
                  {*tuner.partition().outer_fold, 1,
                   model_selection.threshold.value_or(FoldConfig::kNoThreshold)}};
    assignments_.push_back({t, {job, model_selection.best_trial_index}});
  }
}

const Unit* Search::find_unit(Digest key) const {
  const std::lock_guard lock(mutex_);
  for (size_t i = unit_index_by_key_.size(); i < plan_.units.size(); ++i)
    unit_index_by_key_.emplace(plan_.units[i].key(), i);
  const auto found = unit_index_by_key_.find(key);
  return found != unit_index_by_key_.end() ? &plan_.units[found->second] : nullptr;
}

void Search::submit(const Unit& unit, UnitResult result) {
  const auto index = static_cast<size_t>(&unit - plan_.units.data());
  const std::vector<Plan::JobIndex>& job_indices = plan_.job_indices_by_unit[index];
  // Candidates with identical fits share one member, whose time is divided among them.
  if (job_indices.size() > result.size()) {
    std::vector<double> job_counts(result.size());
    for (const Plan::JobIndex& job_index : job_indices) ++job_counts[job_index.member];
    UnitResult copies;
    copies.reserve(job_indices.size());
    for (const Plan::JobIndex& job_index : job_indices)
      copies.emplace_back(result[job_index.member]).seconds /= job_counts[job_index.member];
    result = std::move(copies);
  }
  const double seconds = elapsed();

  Tuner::DeferredDeletions deletions;
  const std::lock_guard lock(mutex_);
  if (has_result_[index] || phase_ == Phase::kFinished) return;
  has_result_[index] = true;
  for (size_t i = 0; i < job_indices.size(); ++i) {
    const auto& [tuner, assignment] = assignments_[job_indices[i].job];
    if (phase_ == Phase::kTuning) {
      tuners_[tuner].record(assignment, std::move(result[i]), seconds);
    } else {
      outer_[tuner] = {assignment.active_trial, std::move(result[i])};
    }
  }
  // A unit's jobs are on one fold, so they belong to one tuner.
  deletions = tuners_[assignments_[job_indices.front().job].tuner].take_deferred_deletions();
  completed_job_count_ += job_indices.size();
  remaining_job_count_ -= job_indices.size();
  if (phase_ == Phase::kTuning) update_deadline();
}

double Search::get_finalization_deadline() const {
  const std::optional<double>& budget = problem_->spec.budget.seconds;
  if (!budget) return kNoDeadline;
  const Tuner& tuner = tuners_.front();
  const auto values = static_cast<double>(tuner.limits().reported_values);
  return options_.started + 0.99 * *budget -
         static_cast<double>(tuner.trials().size()) * (kTrialSeconds + values * kValueSeconds);
}

// Sets the tuning deadline early enough for the final fits, the estimate and the output files.
void Search::update_deadline() {
  const Spec& spec = problem_->spec;
  if (!spec.budget.seconds) return;
  const double budget = *spec.budget.seconds;
  const Tuner& main_tuner = tuners_.front();
  const auto prediction_bytes = static_cast<double>(main_tuner.limits().prediction_bytes);
  double reserve = options_.reserved_time_fraction * budget +
                   static_cast<double>(main_tuner.retained_count()) *
                       (kRetainedTrialSeconds + prediction_bytes * kPredictionByteSeconds);
  for (const Tuner& tuner : tuners_) {
    const std::optional<size_t> best = tuner.best_trial_index();
    if (!best) continue;
    const Trial& trial = tuner.trials()[*best];
    const CvPartition& partition = tuner.partition();
    const auto estimate_fit_seconds = [&](size_t rows) {
      return estimate_refit_seconds(*problem_, partition, trial, rows);
    };
    if (spec.ensemble) {
      // Reserves time for a few members as costly as the best trial.
      const double member_seconds = estimate_member_seconds(*problem_, trial);
      reserve +=
          0.01 * budget + std::max(member_seconds, std::min(4 * member_seconds, 0.3 * budget));
      continue;
    }
    if (partition.outer_fold || spec.refit != Refit::kNo)
      reserve += estimate_fit_seconds(partition.rows.size());
    if (!partition.outer_fold && spec.refit == Refit::kAll && spec.holdout)
      reserve += estimate_fit_seconds(problem_->data.rows());
  }
  stop_.set_deadline(get_finalization_deadline() - reserve);
}

size_t Search::estimate_held_bytes() const {
  const std::lock_guard lock(mutex_);
  size_t bytes = 0;
  for (const Tuner& tuner : tuners_) bytes += tuner.estimate_held_bytes();
  return bytes;
}

bool Search::is_out_of_memory() const {
  return std::any_of(tuners_.begin(), tuners_.end(), std::mem_fn(&Tuner::is_out_of_memory));
}

bool Search::reuses_folds() const {
  const std::lock_guard lock(mutex_);
  return phase_ == Phase::kTuning &&
         !std::all_of(tuners_.begin(), tuners_.end(), std::mem_fn(&Tuner::is_last_batch));
}

Search::Progress Search::measure_progress() const {
  const Tuner& tuner = tuners_.front();
  Progress progress{phase_, tuner.finalized_count(), tuner.planned_trial_count()};
  if (tuner.planned_trial_count() > 0 && completed_job_count_ > 0) {
    const auto unproposed_jobs =
        static_cast<double>(tuner.unproposed_trial_count()) *
        static_cast<double>(tuner.partition().folds.size() * tuners_.size());
    progress.remaining_work_ratio = (static_cast<double>(remaining_job_count_) + unproposed_jobs) /
                                    static_cast<double>(completed_job_count_);
  }
  if (const std::optional<size_t> best = tuner.best_trial_index()) {
    progress.best_score = tuner.trials()[*best].mean;
    progress.best_params = tuner.trials()[*best].params;
  }
  return progress;
}

Json Search::get_progress() const {
  const std::lock_guard lock(mutex_);
  const Progress progress = frozen_progress_ ? *frozen_progress_ : measure_progress();
  const double seconds = elapsed();
  double seconds_left = seconds * progress.remaining_work_ratio;
  if (const auto limit = problem_->spec.budget.seconds)
    seconds_left = std::clamp(*limit - seconds, 0.0, seconds_left);
  return {{"phase", progress.phase == Phase::kTuning       ? "search"
                    : progress.phase == Phase::kOuterFolds ? "outer folds"
                                                           : "refit"},
          {"trials_done", progress.done_count},
          {"trials_planned", progress.planned_count > 0 ? Json(progress.planned_count) : Json()},
          {"seconds", seconds},
          {"seconds_left", seconds_left},
          {"best_score", progress.best_score},
          {"best_params", progress.best_params}};
}

}  // namespace foldwise
