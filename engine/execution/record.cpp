#include "engine/execution/record.hpp"

namespace foldwise {
namespace {

template <class Decode>
auto decode_or_throw(const char* what, const Decode& decode) {
  try {
    return decode();
  } catch (const Failure& failure) {
    fail(FW_BAD_ARGUMENT, "{} does not belong to this search: {}", what, failure.what());
  }
}

bool has_expected_shape(const Evaluation& evaluation, const CandidatePipeline& candidate_pipeline,
                        const Fold& fold, const Problem& problem) {
  const size_t scorers = problem.scorers.size();
  const Predictions& retained = evaluation.oof_predictions;
  const Predictions expected(
      fold.oof_indices.size(), problem.class_count(),
      get_retained_outputs(problem, get_supported_outputs(*candidate_pipeline.pipeline)));
  return evaluation.test.size() == scorers &&
         evaluation.train.size() == (problem.spec.return_train_score ? scorers : 0) &&
         retained.rows == expected.rows && retained.classes == expected.classes &&
         retained.values.size() == expected.values.size() &&
         retained.proba.size() == expected.proba.size() &&
         retained.decision.size() == expected.decision.size();
}

}  // namespace

Outputs get_retained_outputs(const Problem& problem, Outputs offered) {
  Outputs retained = problem.scorers.front()->get_required_outputs(offered);
  retained.values = true;
  retained.proba |=
      problem.spec.tune_threshold || (problem.spec.ensemble && problem.class_count() > 0);
  if (problem.class_count() != 2) return retained;
  // The report's curves: any ranking gives precision and recall, but calibration needs
  // probabilities.
  retained.proba |= offered.proba;
  retained.decision |= offered.decision && !retained.proba;
  return retained;
}

std::string encode_unit(const Unit& unit) {
  std::vector<std::string_view> members;
  members.reserve(unit.members.size());
  for (const CandidatePipelinePtr& candidate_pipeline : unit.members)
    members.push_back(candidate_pipeline->params_text);
  sdk::Writer writer;
  writer(unit.fold_config.fold, unit.fold_config.fraction, unit.fold_config.threshold, members);
  return std::move(writer.bytes());
}

Unit decode_unit(std::string_view bytes, const Problem& problem) {
  return decode_or_throw("a work unit", [&] {
    Unit unit;
    std::vector<std::string> members;
    sdk::Reader reader(bytes);
    reader(unit.fold_config.fold, unit.fold_config.fraction, unit.fold_config.threshold, members);
    reader.finish();
    sdk::require_state(
        unit.fold_config.fold < problem.folds.all.size() && unit.fold_config.fraction > 0 &&
        unit.fold_config.fraction <= 1 &&
        (unit.fold_config.threshold < 0 || problem.spec.threshold || problem.spec.tune_threshold) &&
        !members.empty());
    for (const std::string& text : members) {
      Json params = parse_json(text, "a member");
      sdk::require_state(params.is_object());
      unit.members.push_back(problem.pipelines.make_candidate_pipeline(std::move(params)));
      sdk::require_state(unit.members.back()->chain_key == unit.first().chain_key);
    }
    return unit;
  });
}

std::string encode_result(const UnitResult& result) {
  size_t capacity = 0;
  for (const Evaluation& evaluation : result)
    capacity += sizeof(evaluation) + evaluation.oof_predictions.bytes();
  sdk::Writer writer;
  writer.bytes().reserve(capacity);
  writer(result);
  return std::move(writer.bytes());
}

void check_evaluation(Evaluation& evaluation, const CandidatePipeline& candidate_pipeline,
                      FoldConfig fold_config, const Problem& problem) {
  if (evaluation.failed()) {
    evaluation.oof_predictions = {};
    return;
  }
  sdk::require_state(has_expected_shape(evaluation, candidate_pipeline,
                                        problem.folds.all[fold_config.fold], problem));
  check_predictions(evaluation.oof_predictions.abi());
}

UnitResult decode_result(std::string_view bytes, const Unit& unit, const Problem& problem) {
  return decode_or_throw("a unit's result", [&] {
    UnitResult result;
    sdk::Reader reader(bytes);
    reader(result);
    reader.finish();
    sdk::require_state(result.size() == unit.members.size());
    for (size_t m = 0; m < result.size(); ++m) {
      check_evaluation(result[m], *unit.members[m], unit.fold_config, problem);
    }
    return result;
  });
}

}  // namespace foldwise
