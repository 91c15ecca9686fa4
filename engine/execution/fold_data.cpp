#include "engine/execution/fold_data.hpp"

#include "engine/execution/fit_failure.hpp"

namespace foldwise {

size_t FoldData::bytes() const {
  if (!error.empty()) return 0;
  return train->bytes() + test->bytes() + preparation.bytes +
         (train_for_scoring && train_for_scoring != train ? train_for_scoring->bytes() : 0);
}

FoldDataPtr load_fold_data(const Problem& problem, FoldConfig fold_config) {
  const double start = now();
  const Fold& fold = problem.folds.all[fold_config.fold];
  Rows rows = fold.rows.train;
  if (fold_config.fraction < 1)
    rows = problem.folds.subsample(problem.data, rows, fold_config.fraction, fold.seed);
  LabeledData train = problem.data.take(rows);
  LabeledData test = problem.data.take(fold.rows.test);
  FoldData data{std::make_shared<FoldTargets>(
                    FoldTargets{std::move(train.y_true), std::move(test.y_true), fold.seed}),
                train.x, test.x, problem.spec.return_train_score ? train.x : nullptr};
  data.seconds = now() - start;
  return std::make_shared<FoldData>(std::move(data));
}

FoldDataPtr transform_fold_data(const Op& op, std::span<const FoldDataPtr> inputs, bool keep_fitted,
                                ExecutionContext& execution) {
  const double start = now();
  FoldData data{inputs.front()->targets};
  for (const FoldDataPtr& input : inputs) {
    if (!input->error.empty()) return input;
    for (const Warning& warning : input->warnings) execution.warn(warning);
    data.seconds += input->seconds;
    data.test_seconds += input->test_seconds;
    data.fitted.insert(input->fitted.begin(), input->fitted.end());
  }
  const auto collect_frames = [&](FramePtr FoldData::* part) {
    std::vector<FramePtr> all;
    for (const FoldDataPtr& input : inputs) all.push_back((*input).*part);
    return all;
  };
  data.error = capture_error([&] {
    const FoldData& first = *inputs.front();
    if (op.kind == Op::Kind::kPrepare) {
      data.preparation = prepare_transformer(*op.step, first.train, data.targets->train, execution);
      std::tie(data.train, data.test, data.train_for_scoring) =
          std::tie(first.train, first.test, first.train_for_scoring);
      return;
    }
    const FitTransformResult transformed =
        fit_transform(op, collect_frames(&FoldData::train), data.targets->train, data.targets->seed,
                      execution, first.preparation.shared.get());
    if (keep_fitted) data.fitted[op.key] = transformed.fitted;
    const double fitted_at = now();
    data.test = transformed.fitted->apply(collect_frames(&FoldData::test), execution);
    data.test_seconds += now() - fitted_at;
    if (first.train_for_scoring) {
      data.train_for_scoring =
          op.cross_fitted
              ? transformed.fitted->apply(collect_frames(&FoldData::train_for_scoring), execution)
              : transformed.train;
    }
    data.train = transformed.train;
  });
  data.warnings = execution.warnings();
  data.seconds += now() - start;
  return std::make_shared<FoldData>(std::move(data));
}

}  // namespace foldwise
