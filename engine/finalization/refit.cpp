#include "engine/finalization/refit.hpp"

#include <algorithm>
#include <cmath>
#include <foldwise/sdk/random.hpp>

#include "engine/model/fitting/average.hpp"
#include "engine/platform/parallel/threads.hpp"

namespace foldwise {
namespace {

constexpr double kMinRefitRows = 20;
// The time of a shorter fit is mostly overhead and noise.
constexpr double kMinMeasurableSeconds = 0.002;

// A run may exceed its budget by the larger of 5% and 0.5 s. The stage may use `grace_fraction` of
// that.
double compute_stage_deadline(const Search& search, double grace_fraction) {
  const std::optional<double>& budget = search.problem().spec.budget.seconds;
  if (!budget) return kNoDeadline;
  return std::max(
      search.get_finalization_deadline() + grace_fraction * std::max(0.5, 0.05 * *budget),
      now() + grace_fraction * 0.25);
}

std::vector<EnsembleMember> list_members(const ModelSelection& model_selection) {
  return model_selection.members.empty()
             ? std::vector<EnsembleMember>{{model_selection.best_trial_index, 1}}
             : model_selection.members;
}

class Refitter {
 public:
  Refitter(const Problem& problem, const Tuner& tuner, const ModelSelection& model_selection,
           const Rows& rows, const LocalExecutor& executor)
      : problem_(problem),
        tuner_(tuner),
        model_selection_(model_selection),
        rows_(rows),
        executor_(executor),
        min_fraction_(std::min(1.0, kMinRefitRows / static_cast<double>(rows.size()))) {
    for (const EnsembleMember& member : list_members(model_selection)) {
      full_fit_seconds_ += estimate_refit_seconds(problem, tuner.partition(),
                                                  tuner.trials()[member.trial], rows.size());
    }
  }

  RefitResult fit_all_rows(const CancellationToken& stop) && {
    fit(1, stop);
    return std::move(best_);
  }

  RefitResult fit_max_rows(const FinalizationDeadlines& deadlines) && {
    refit_progressively(deadlines.refit);
    while (!best_.predictor && last_fraction_ > min_fraction_ &&
           !deadlines.fallback_refit.is_stop_requested()) {
      const double remaining_seconds = deadlines.fallback_refit.seconds_left();
      fit(std::max(min_fraction_,
                   std::min(last_fraction_ / 3, estimate_fraction_within(remaining_seconds / 4))),
          deadlines.fallback_refit, remaining_seconds * 0.6);
    }
    return std::move(best_);
  }

 private:
  // The search's estimate includes the other members of the best trial's chain, so may be far too
  // high. If it exceeds the time left, two small fits measure the fit time and its growth exponent,
  // and serve as fallback models.
  void refit_progressively(const CancellationToken& stop) {
    const double remaining_seconds = stop.seconds_left();
    double fraction = full_fit_seconds_ <= remaining_seconds
                          ? 1
                          : estimate_fraction_within(remaining_seconds / 30);
    for (bool is_first = true; fit(fraction, stop) && fraction < 1; is_first = false) {
      const double next = full_fit_seconds_ <= 0.9 * stop.seconds_left() ? 1
                          : is_first ? std::clamp(estimate_fraction_within(remaining_seconds / 12),
                                                  std::min(1.5 * fraction, 1.0), 1.0)
                                     : estimate_fraction_within(0.7 * stop.seconds_left());
      if (!is_first && next < 1 && next < 1.5 * fraction) return;
      fraction = next;
    }
    if (has_fit_error_ && !best_.predictor) fit(1, stop);
  }

  [[nodiscard]] double estimate_fraction_within(double seconds) const {
    return std::clamp(std::pow(std::max(seconds, 0.0) / full_fit_seconds_, 1 / growth_exponent_),
                      min_fraction_, 1.0);
  }

  // Returns whether it produced a model.
  bool fit(double fraction, const CancellationToken& stop, double max_seconds = HUGE_VAL) {
    const double start = now();
    ExecutionContext execution(&stop, executor_.exclusive_allowance());
    execution.set_deadline(std::min(start + max_seconds, kNoDeadline));
    execution.set_allocation_callback([&](size_t bytes) { executor_.check_memory(bytes); });
    last_fraction_ = fraction;
    try {
      const Rows rows = fraction < 1 ? subsample_rows(fraction) : rows_;
      PredictorPtr predictor;
      executor_.check_memory(executor_.monitor().fit_and_measure_save_bytes(
          [&] { predictor = fit_members(rows, execution); }));
      best_ = {std::move(predictor), rows.size(), execution.warnings()};
      record_fit_time(fraction, now() - start);
      return true;
    } catch (const Failure& failure) {
      const fw_status status = failure.status();
      // The time until it was stopped is a lower bound.
      full_fit_seconds_ =
          std::max(full_fit_seconds_, (now() - start) / std::pow(fraction, growth_exponent_));
      has_fit_error_ = status != FW_CANCELLED && status != FW_OUT_OF_MEMORY;
      // Some parameters need more rows than a subsample has.
      if (has_fit_error_ && fraction == 1)
        fail(status, "the winner could not be refitted: {}", failure.what());
      return false;
    }
  }

  void record_fit_time(double fraction, double seconds) {
    if (measured_seconds_ >= kMinMeasurableSeconds && fraction > measured_fraction_) {
      growth_exponent_ = std::clamp(
          std::log(seconds / measured_seconds_) / std::log(fraction / measured_fraction_), 1.0,
          3.0);
    }
    measured_fraction_ = fraction;
    measured_seconds_ = seconds;
    full_fit_seconds_ = seconds / std::pow(fraction, growth_exponent_);
  }

  [[nodiscard]] Rows subsample_rows(double fraction) const {
    return problem_.folds.subsample(problem_.data, rows_, fraction,
                                    derive_refit_seed(problem_.spec));
  }

  PredictorPtr fit_members(const Rows& rows, ExecutionContext& execution) const {
    if (rows.size() < problem_.data.rows())
      execution.check_allocation(problem_.data.estimate_bytes(rows.size()));
    const LabeledData train = problem_.data.take(rows);
    return fit_selected_model(problem_, tuner_, model_selection_, [&](const Trial& trial) {
      return fit_predictor(trial.candidate_pipeline->pipeline, train.x, train.y_true,
                           derive_refit_seed(problem_.spec), execution);
    });
  }

  const Problem& problem_;
  const Tuner& tuner_;
  const ModelSelection& model_selection_;
  const Rows& rows_;
  const LocalExecutor& executor_;

  double min_fraction_;
  double full_fit_seconds_ = 1e-9;  // latest estimate for a fit on all the rows
  double last_fraction_ = 1;        // of the latest attempted fit
  bool has_fit_error_ = false;      // that fit failed, other than by cancellation or memory
  double growth_exponent_ = kFitTimeExponent;  // of a fit's time in its row count
  double measured_fraction_ = 0;               // of the latest fit that completed
  double measured_seconds_ = 0;
  RefitResult best_;
};

}  // namespace

// The grace periods after a cancellation add up, and leave time to write the result within a
// second.
FinalizationDeadlines::FinalizationDeadlines(const Search& search)
    : refit(compute_stage_deadline(search, 0.2), search.stop(), 0.3),
      fallback_refit(compute_stage_deadline(search, 0.5), search.stop(), 0.15),
      scoring(compute_stage_deadline(search, 0.65), search.stop(), 0.1) {}

RefitResult refit(const Problem& problem, const Tuner& tuner, const ModelSelection& model_selection,
                  const Rows& rows, bool allow_partial, const FinalizationDeadlines& deadlines,
                  const LocalExecutor& executor) {
  Refitter refitter(problem, tuner, model_selection, rows, executor);
  return allow_partial ? std::move(refitter).fit_max_rows(deadlines)
                       : std::move(refitter).fit_all_rows(deadlines.refit);
}

PredictorPtr fit_selected_model(const Problem& problem, const Tuner& tuner,
                                const ModelSelection& model_selection,
                                const std::function<PredictorPtr(const Trial&)>& fit) {
  const std::vector<EnsembleMember> members = list_members(model_selection);
  std::vector<PredictorPtr> fitted(members.size());
  std::vector<double> weights(members.size());
  parallel_for(members.size(), [&](size_t m) {
    weights[m] = members[m].weight;
    fitted[m] = fit(tuner.trials()[members[m].trial]);
  });
  if (model_selection.members.empty()) return fitted.front();
  return make_average(std::move(fitted), std::move(weights), problem.class_count(),
                      model_selection.inverse_temperature);
}

uint64_t derive_refit_seed(const Spec& spec) {
  return sdk::derive_seed(spec.seed, 0);
}

}  // namespace foldwise
