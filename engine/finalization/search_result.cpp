#include "engine/finalization/search_result.hpp"

#include <algorithm>
#include <cmath>

#include "engine/execution/fit_failure.hpp"
#include "engine/finalization/ensemble/ensemble_builder.hpp"
#include "engine/finalization/search_warnings.hpp"
#include "engine/metrics/score/scorer_lookup.hpp"
#include "engine/model/cancellable_model.hpp"
#include "engine/platform/parallel/threads.hpp"
#include "engine/tuning/ensemble_cost.hpp"

namespace foldwise {
namespace {

[[noreturn]] void throw_no_best_trial(const Search& search) {
  const std::deque<Trial>& trials = search.tuners().front().trials();
  if (std::any_of(trials.begin(), trials.end(), std::mem_fn(&Trial::is_finalized))) {
    fail(FW_FIT_FAILED, "every candidate failed:{}", format_failure_causes(trials));
  }
  if (search.stop().cancelled())
    fail(FW_CANCELLED, "the search was cancelled before any trial ended");
  if (!search.timed_out()) fail(FW_NO_TRIAL, "the strategy proposed no candidate");
  fail(FW_NO_TRIAL, "the budget of {} seconds ended before any trial did; allow more time",
       *search.problem().spec.budget.seconds);
}

// A list of steps or, for an ensemble, {"members": [{"weight", "pipeline"}]}.
Json describe_model(const Tuner& tuner, const ModelSelection& model_selection) {
  const auto get_steps_json = [&](size_t trial) {
    return serialize_pipeline(*tuner.trials()[trial].candidate_pipeline->pipeline);
  };
  if (model_selection.members.empty()) return get_steps_json(model_selection.best_trial_index);
  Json ensemble;
  for (const auto& [trial, weight] : model_selection.members)
    ensemble["members"].push_back({{"weight", weight}, {"pipeline", get_steps_json(trial)}});
  return ensemble;
}

// Sets `model_selection`, and fits its model on the rows that were searched on.
RefitResult select_and_refit(const Search& search, const FinalizationDeadlines& deadlines,
                             LocalExecutor& executor, ModelSelection& model_selection) {
  const Problem& problem = search.problem();
  const Spec& spec = problem.spec;
  const Tuner& tuner = search.tuners().front();
  const Rows& rows = problem.folds.main().rows;
  if (spec.ensemble) {
    const double seconds_left =
        search.stop().cancelled() ? 0 : spec.budget.seconds.value_or(HUGE_VAL) - search.elapsed();
    model_selection = select_ensemble(problem, tuner, seconds_left);
    if (model_selection.members.empty() || refits_members(problem))
      return refit(problem, tuner, model_selection, rows, true, deadlines, executor);
    if (PredictorPtr average =
            average_fold_models(problem, tuner, model_selection, executor, deadlines.refit))
      return {std::move(average), rows.size()};
    // A member could not be refitted in time, so fall back to the best single trial.
  }
  RefitResult refitted;
  parallel_for(2, [&](size_t task) {
    if (task == 0 && spec.refit != Refit::kNo)
      refitted =
          refit(problem, tuner, {*tuner.best_trial_index()}, rows, true, deadlines, executor);
    if (task == 1) model_selection = select_model(problem, tuner, spec.estimate);
  });
  return refitted;
}

void score_holdout(const Problem& problem, const CancellationToken& stop,
                   SearchResult& search_result) {
  std::string reason = "there was no time for it";
  run_unless_cancelled([&] {
    reason = capture_error([&] {
      search_result.holdout_scores =
          score_model(*make_cancellable(search_result.model, stop),
                      problem.data.take(problem.folds.holdout), problem.scorers);
    });
  });
  if (!reason.empty())
    search_result.warnings.push_back({"holdout_failed", "The holdout has no score: " + reason});
}

Warning make_partial_refit_warning(size_t rows, size_t requested_rows, bool ensemble) {
  const std::string remedy = fmt::format("`foldwise {}` with best_spec.json fits it on them all.",
                                         ensemble ? "search" : "fit");
  if (rows == 0)
    return {"no_model", "There was no time or memory to refit the winner on its rows. " + remedy};
  return {"partial_refit",
          fmt::format("Time or memory allowed the final model only {} of {} rows, so it may score "
                      "below the estimate. {}",
                      rows, requested_rows, remedy)};
}

}  // namespace

SearchResult finalize_search(const Search& search, const FinalizationDeadlines& deadlines,
                             LocalExecutor& executor) {
  const Problem& problem = search.problem();
  const Spec& spec = problem.spec;
  const Tuner& tuner = search.tuners().front();
  if (!tuner.best_trial_index()) throw_no_best_trial(search);

  SearchResult search_result;
  ModelSelection& model_selection = search_result.model_selection;
  RefitResult refitted = select_and_refit(search, deadlines, executor, model_selection);
  if (!spec.estimate) model_selection.estimate.reset();
  const auto build_model = [&] {
    return make_model(problem.data, problem.scorers, model_selection.threshold,
                      describe_model(tuner, model_selection), refitted.predictor, refitted.rows,
                      problem.registry);
  };
  if (refitted.predictor) search_result.model = build_model();
  size_t requested_rows = problem.folds.main().rows.size();
  if (search_result.model && spec.holdout) {
    score_holdout(problem, deadlines.scoring, search_result);
    if (spec.refit == Refit::kAll) {
      requested_rows = problem.data.rows();
      RefitResult full_refit = refit(problem, tuner, model_selection,
                                     make_row_range(requested_rows), false, deadlines, executor);
      search_result.is_fitted_on_holdout = full_refit.predictor != nullptr;
      if (search_result.is_fitted_on_holdout) {
        refitted = std::move(full_refit);
        search_result.model = build_model();
      }
    }
  }
  if (spec.refit != Refit::kNo && refitted.rows < requested_rows) {
    search_result.refit_rows = refitted.rows;
    search_result.warnings.push_back(make_partial_refit_warning(refitted.rows, requested_rows,
                                                                !model_selection.members.empty()));
  }
  for (Warning& warning : collect_search_warnings(search, search_result, refitted.warnings)) {
    search_result.warnings.push_back(std::move(warning));
  }
  // These advise on a space and settings that, in automatic mode, the user did not write.
  std::erase_if(search_result.warnings, [&](const Warning& warning) {
    return !problem.decisions.is_null() &&
           (warning.code == "edge_of_range" || warning.code == "not_converged" ||
            warning.code == "close_runners_up");
  });
  return search_result;
}

}  // namespace foldwise
