#include "engine/finalization/cross_val_predict.hpp"

#include "engine/execution/fit_failure.hpp"
#include "engine/execution/record.hpp"

namespace foldwise {
namespace {

Predictions predict_fold(const Problem& problem, const Tuner& tuner,
                         const ModelSelection& model_selection, const Fold& fold,
                         ExecutionContext& execution) {
  const PredictorPtr predictor =
      fit_selected_model(problem, tuner, model_selection, [&](const Trial& trial) {
        const double fraction = problem.pipelines.strategy().row_fraction(trial.fidelity.fraction);
        const Rows& rows = fold.rows.train;
        const LabeledData train = problem.data.take(
            fraction < 1 ? problem.folds.subsample(problem.data, rows, fraction, fold.seed) : rows);
        return fit_predictor(trial.candidate_pipeline->pipeline, train.x, train.y_true, fold.seed,
                             execution);
      });
  const bool proba = model_selection.threshold ||
                     get_retained_outputs(problem, predictor->supported_outputs()).proba;
  Predictions predictions =
      predict(*predictor, problem.data.take(fold.rows.test).x, problem.class_count(),
              {.values = true, .proba = proba}, execution);
  if (model_selection.threshold)
    apply_threshold(predictions.abi(), problem.positive(), *model_selection.threshold);
  return predictions;
}

}  // namespace

void cross_val_predict(const Search& search, const LocalExecutor& executor,
                       SearchResult& search_result) {
  const Problem& problem = search.problem();
  const Tuner& tuner = search.tuners().front();
  const ModelSelection& model_selection = search_result.model_selection;
  const auto folds = std::span(tuner.partition().folds)
                         .first(tuner.trials()[model_selection.best_trial_index].folds.size());
  size_t rows = 0;
  for (const uint32_t fold : folds) rows += problem.folds.all[fold].rows.test.size();
  if (model_selection.out_of_fold.values.size() == rows) return;

  const CancellationToken stop(kNoDeadline, search.stop(), 0);
  ExecutionContext execution(&stop, executor.exclusive_allowance());
  execution.set_allocation_callback([&](size_t bytes) { executor.check_memory(bytes); });
  const auto compute = [&] {
    Predictions all;
    for (const uint32_t fold : folds)
      all.append(predict_fold(problem, tuner, model_selection, problem.folds.all[fold], execution));
    search_result.full_out_of_fold = std::move(all);
  };
  std::string reason = "the search was cancelled";
  run_unless_cancelled([&] { reason = capture_error(compute); });
  if (reason.empty()) return;
  search_result.warnings.push_back(
      {"out_of_fold_partial",
       fmt::format("out_of_fold.csv has only {} of {} rows: {}",
                   model_selection.out_of_fold.values.size(), rows, reason)});
}

}  // namespace foldwise
