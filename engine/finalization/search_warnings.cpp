#include "engine/finalization/search_warnings.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace foldwise {
namespace {

constexpr size_t kMaxCauses = 3;
constexpr double kEdgeTolerance = 0.05;
constexpr size_t kMinCandidatesForOverfitting = 10;

std::string format_count(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

class WarningCollector {
 public:
  WarningCollector(const Search& search, const SearchResult& search_result)
      : search_(search),
        problem_(search.problem()),
        search_result_(search_result),
        trials_(search.tuners().front().trials()),
        best_trial_(trials_[search_result.model_selection.best_trial_index]),
        finalized_count_(
            std::count_if(trials_.begin(), trials_.end(), std::mem_fn(&Trial::is_finalized))) {}

  std::vector<Warning> collect_search_warnings(const std::vector<Warning>& refit_warnings) && {
    check_estimate();
    if (problem_.spec.tune_threshold && !search_result_.model_selection.threshold)
      warn("no_threshold",
           "The winner's predictions were not kept, so the threshold is not tuned.");
    check_holdout();
    for (size_t axis = 0; axis < problem_.pipelines.space().axes().size(); ++axis)
      check_range_edge(axis);
    check_fits(refit_warnings);
    check_termination();
    check_memory_limits();
    check_outer_folds();
    warnings_.insert(warnings_.end(), problem_.warnings.begin(), problem_.warnings.end());
    return std::move(warnings_);
  }

 private:
  template <class... Args>
  void warn(std::string code, fmt::format_string<Args...> message, Args&&... args) {
    warnings_.push_back({std::move(code), fmt::format(message, std::forward<Args>(args)...)});
  }

  void check_estimate() {
    const std::optional<Estimate>& estimate = search_result_.model_selection.estimate;
    if (!problem_.spec.estimate) return;
    if (!estimate) {
      return warn("no_estimate",
                  "There are too few independent rows, groups or periods to say how far the best "
                  "score can be trusted.");
    }
    if (!estimate->beats_constant) {
      warn("no_better_than_constant",
           "The winner is no better than a constant guess, as far as this data can "
           "tell: expect {:.4g} of it, and a constant scores {:.4g}.",
           estimate->score, estimate->constant_score);
    } else if (estimate->close_competitor_count > 0 && !problem_.spec.tune_threshold) {
      warn("close_runners_up",
           "The winner cannot be told from {} on this data, so its exact parameters mean "
           "little.",
           format_count(estimate->close_competitor_count, "other candidate"));
    }
    // A tuned threshold or an ensemble may well score above the best trial.
    const bool same_model =
        !problem_.spec.tune_threshold && search_result_.model_selection.members.empty();
    if (same_model && best_trial_.mean < estimate->low - 1e-9 * std::abs(estimate->low)) {
      warn("folds_disagree",
           "The mean over the folds, {:.4g}, is below the interval, which scores all their rows "
           "together. The folds may be very small, or unlike each other, as in a sorted table. If "
           "new rows will be as unlike, trust the mean; otherwise use fewer or shuffled folds.",
           best_trial_.mean);
    }
    if (is_selection_overfitted(*estimate)) {
      warn("too_many_candidates",
           "{} rows are too few to choose among {} candidates: about {:.2g} of the best "
           "score is luck. Use more data or a smaller space.",
           problem_.folds.main().rows.size(), finalized_count_, estimate->optimism);
    }
  }

  [[nodiscard]] bool is_selection_overfitted(const Estimate& estimate) const {
    return search_result_.model_selection.compared_count >= kMinCandidatesForOverfitting &&
           estimate.optimism > estimate.standard_error &&
           estimate.optimism > 0.02 * std::abs(best_trial_.mean);
  }

  void check_holdout() {
    const std::optional<Estimate>& estimate = search_result_.model_selection.estimate;
    if (!estimate || search_result_.holdout_scores.empty()) return;
    const double ratio = static_cast<double>(problem_.folds.main().rows.size()) /
                         static_cast<double>(problem_.folds.holdout.size());
    const double error = std::max(estimate->standard_error, (estimate->high - estimate->low) / 6);
    if (best_trial_.mean - search_result_.holdout_scores.front() >
        2.5 * error * std::sqrt(1 + ratio)) {
      warn("holdout_far_below",
           "The held-out score, {:.4g}, is further below the cross-validation score, {:.4g}, "
           "than chance explains. {}",
           search_result_.holdout_scores.front(), best_trial_.mean,
           is_selection_overfitted(*estimate)
               ? "The winner was the luckiest of many candidates."
               : "The held-out rows may differ from the rest, or the folds may share "
                 "near-copies of rows.");
    }
  }

  // Warns if the best value is at an end of its range, no interior value scores as well, and the
  // parameter accepts values beyond that end.
  void check_range_edge(size_t index) {
    const Axis& axis = problem_.pipelines.space().axes()[index];
    const Dimension& dimension = axis.dimension;
    const Param* declared = problem_.pipelines.declaration(index);
    const Tuner& tuner = search_.tuners().front();
    const double best_coordinate =
        tuner.point(search_result_.model_selection.best_trial_index)[index];
    const uint64_t levels = dimension.levels();
    if (declared == nullptr || std::isnan(best_coordinate) || !dimension.bounded() || levels == 1 ||
        levels == 2)
      return;
    if (declared->name == "random_state") return;
    const double end = best_coordinate < 0.5 ? 0 : 1;
    const auto at_edge = [&](double coordinate) {
      return coordinate == dimension.snap(end) ||
             (!dimension.is_list() && std::abs(coordinate - end) < kEdgeTolerance);
    };
    if (!at_edge(best_coordinate)) return;
    bool has_competitor = false;
    for (size_t i = 0; i < trials_.size(); ++i) {
      const double other = tuner.point(i)[index];
      if (!trials_[i].is_scored() || std::isnan(other) || at_edge(other)) continue;
      if (trials_[i].fidelity == best_trial_.fidelity && trials_[i].mean >= best_trial_.mean)
        return;
      has_competitor = true;
    }
    const Json last = dimension.value_at(end);
    const double outward = 2 * end - 1;
    const Json beyond =
        last.is_number_integer() && declared->constraint.accepts_integers()
            ? Json(last.get<int64_t>() + static_cast<int64_t>(outward))
            : Json(last.get<double>() + outward * (1e-300 + 1e-6 * std::abs(last.get<double>())));
    if (!has_competitor || !declared->constraint.accepts(beyond)) return;
    warn("edge_of_range",
         "The best {}, {:.4g}, lies at the {} end of its range. Widen it to {} values.", axis.name,
         best_trial_.params[axis.name].get<double>(), end == 0 ? "low" : "high",
         end == 0 ? "smaller" : "larger");
  }

  // One warning for each warning code that components reported.
  void check_fits(const std::vector<Warning>& refit_warnings) {
    struct WarningSummary {
      std::string message;
      size_t trials = 0;
      bool from_best_trial = false;
    };
    std::map<std::string, WarningSummary> summaries;
    const auto count_warning = [&](const Warning& warning, const Trial& trial) {
      WarningSummary& summary = summaries[warning.code];
      const bool is_best = &trial == &best_trial_;
      if (summary.message.empty() || is_best) summary.message = warning.message;
      if (!is_best || !summary.from_best_trial) ++summary.trials;
      summary.from_best_trial |= is_best;
    };
    size_t failed = 0;
    for (const Trial& trial : trials_) {
      failed += trial.error.empty() ? 0 : 1;
      for (const Warning& warning : trial.warnings) count_warning(warning, trial);
    }
    for (const Warning& warning : refit_warnings) count_warning(warning, best_trial_);
    for (const auto& [code, summary] : summaries) {
      warn(code, "{} ({} of {}, {} the winner)", summary.message, summary.trials,
           format_count(finalized_count_, "candidate"),
           summary.from_best_trial ? "including" : "not");
    }
    if (failed > 0)
      warn("failed_candidates", "{} of {} candidates failed:{}", failed, finalized_count_,
           format_failure_causes(trials_));
  }

  void check_termination() {
    const Spec& spec = problem_.spec;
    const auto size = problem_.pipelines.space().size();
    const Tuner& tuner = search_.tuners().front();
    if (search_.stop().cancelled()) {
      warn("cancelled", "The search was cancelled after {}.",
           format_count(finalized_count_, "trial"));
    } else if (search_.is_out_of_memory()) {
      warn("out_of_memory",
           "The search ended after {}, since \"memory_mb\" has no room for the results of more.",
           format_count(finalized_count_, "trial"));
    } else if (search_.timed_out() && tuner.planned_trial_count() > tuner.finalized_count() &&
               (spec.budget.trials ||
                problem_.pipelines.strategy().descriptor->has_ability(Ability::kExhaustive))) {
      warn("out_of_time", "Time ran out after {} of {} trials.", tuner.finalized_count(),
           tuner.planned_trial_count());
    } else if (spec.budget.trials && !search_.timed_out() &&
               static_cast<double>(*spec.budget.trials) > size) {
      warn("space_exhausted",
           "The space is exhausted: it has only {}, fewer than the budget of {} trials.",
           format_count(finalized_count_, "distinct candidate"), *spec.budget.trials);
    }
  }

  void check_memory_limits() {
    if (search_result_.model_selection.is_memory_limited) {
      warn("memory_short",
           "Not every candidate for the ensemble fits within \"memory_mb\". With more memory its "
           "members may differ.");
    }
    const std::deque<Tuner>& tuners = search_.tuners();
    if (std::none_of(tuners.begin(), tuners.end(), std::mem_fn(&Tuner::is_memory_limited))) return;
    const RetentionLimits& limits = tuners.front().limits();
    warn("memory_short",
         "To keep within \"memory_mb\", candidates ran at most {} at a time, and the estimate "
         "weighs only the best {}. With more memory the result may differ a little.",
         limits.batch_size, limits.max_retained);
  }

  void check_outer_folds() {
    size_t failed = 0;
    std::string first;
    for (size_t t = 1; t < search_.outer().size(); ++t) {
      const std::optional<OuterFoldResult>& outer = search_.outer()[t];
      if ((outer && !outer->evaluation.failed()) || ++failed > 1) continue;
      const std::string causes = format_failure_causes(search_.tuners()[t].trials());
      first = fmt::format("In fold {}, {}", t - 1,
                          outer ? "the winner failed: " + outer->evaluation.error
                          : causes.empty() || search_.tuners()[t].best_trial_index()
                              ? "the search ended too soon."
                              : "every candidate failed:" + causes);
    }
    if (failed > 0) {
      warn("outer_fold_failed", "There is no score for {} of {} outer folds. {}", failed,
           search_.outer().size() - 1, first);
    }
  }

  const Search& search_;
  const Problem& problem_;
  const SearchResult& search_result_;
  const std::deque<Trial>& trials_;
  const Trial& best_trial_;
  size_t finalized_count_;
  std::vector<Warning> warnings_;
};

}  // namespace

std::string format_failure_causes(const std::deque<Trial>& trials) {
  std::map<std::string_view, size_t> counts;
  for (const Trial& trial : trials) {
    if (!trial.error.empty()) ++counts[trial.error];
  }
  std::vector<std::pair<std::string_view, size_t>> causes(counts.begin(), counts.end());
  std::stable_sort(causes.begin(), causes.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  std::string text;
  for (const auto& [cause, count] : std::span(causes).first(std::min(causes.size(), kMaxCauses))) {
    text += fmt::format("\n  {} ({})", cause, format_count(count, "candidate"));
  }
  if (causes.size() > kMaxCauses)
    text += "\n  and " + format_count(causes.size() - kMaxCauses, "other cause");
  return text;
}

std::vector<Warning> collect_search_warnings(const Search& search,
                                             const SearchResult& search_result,
                                             const std::vector<Warning>& refit_warnings) {
  return WarningCollector(search, search_result).collect_search_warnings(refit_warnings);
}

}  // namespace foldwise
