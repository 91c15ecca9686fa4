#include "engine/execution/chain.hpp"

#include <cmath>

#include "engine/execution/fit_failure.hpp"
#include "engine/execution/record.hpp"
#include "engine/metrics/score/scorer_lookup.hpp"
#include "engine/plugin_host/host/plugin_call.hpp"

namespace foldwise {
namespace {

class ChainRun {
 public:
  ChainRun(const Problem& problem, const Unit& unit, const PreparedFold& prepared,
           ExecutionContext& execution)
      : problem_(problem),
        unit_(unit),
        prepared_(prepared),
        estimator_(*unit.first().lowered.estimator),
        execution_(execution),
        members_(unit.members.size()) {
    const Outputs offered = get_supported_outputs(estimator_);
    retained_outputs_ = get_retained_outputs(problem, offered);
    train_outputs_ = collect_required_outputs(problem.scorers, offered);
    if (unit.fold_config.threshold >= 0)
      train_outputs_ = train_outputs_ | Outputs{.values = true, .proba = true};
    test_outputs_ = train_outputs_ | retained_outputs_;
    reset_deadline();
  }

  void fit() {
    if (prepared_.uses_chain() && is_chained(problem_, unit_)) return fit_chain();
    for (size_t m = 0; m < members_.size(); ++m)
      finish_member(m, capture_error([&] { fit_member(m); }));
  }

  // Members that were not finished fail for `reason`.
  UnitResult result(const std::string& reason) {
    UnitResult evaluations;
    evaluations.reserve(members_.size());
    for (MemberState& member : members_) {
      if (!member.finished) member.evaluation.error = reason;
      evaluations.push_back(std::move(member.evaluation));
    }
    return evaluations;
  }

 private:
  struct MemberState {
    std::vector<Predictions> sets;
    std::vector<fw_predictions> abi_buffers;
    Evaluation evaluation;
    bool finished = false;
  };

  static ChainRun& from_abi(const fw_members* members) {
    return *static_cast<ChainRun*>(members->host);
  }
  static void invoke_ignoring_errors(const std::function<void()>& work) {
    sdk::guard(work, [](fw_status, const char*) {});
  }

  void fit_member(size_t m) {
    const FoldData& data = prepared_.data();
    const LoweredPipeline& lowered = unit_.members[m]->lowered;
    const PredictorPtr fitted = fit_predictor(lowered.estimator, prepared_.train(),
                                              data.targets->train, data.targets->seed, execution_);
    MemberState& member = members_[m];
    for (const FramePtr& set : prepared_.evaluation_sets()) {
      const bool is_test = member.sets.empty();
      const double start = now();
      member.sets.push_back(predict(*fitted, set, problem_.class_count(),
                                    is_test ? test_outputs_ : train_outputs_, execution_));
      if (is_test)
        member.evaluation.predict_seconds =
            (data.test_seconds + now() - start) / static_cast<double>(set->rows());
    }
    if (!problem_.spec.ensemble) return;
    member.evaluation.model = std::make_shared<FoldModel>(FoldModel{
        Steps::gather(*lowered.features, problem_.data.x->schema(), data.fitted), fitted});
    // Dense training rows may take far more bytes in memory than in a saved state.
    const Descriptor& estimator = *lowered.estimator->descriptor;
    const bool holds_dense_rows =
        estimator.has_ability(Ability::kStoresRows) && !estimator.has_ability(Ability::kSparse);
    const Frame& train = *prepared_.train();
    const size_t row_bytes = holds_dense_rows ? train.rows() * train.cols() * sizeof(double) : 0;
    member.evaluation.model_bytes =
        static_cast<double>(std::max(fitted->save().stored_size(), row_bytes) +
                            member.evaluation.model->steps.save().stored_size());
  }

  void fit_chain() {
    std::vector<const fw_value*> params;
    params.reserve(unit_.members.size());
    for (const CandidatePipelinePtr& candidate_pipeline : unit_.members)
      params.push_back(candidate_pipeline->lowered.estimator->params->abi());
    const fw_members members{
        .size = sizeof(fw_members),
        .host = this,
        .count = params.size(),
        .params = params.data(),
        .predictions =
            [](const fw_members* abi_members, size_t m, size_t set) {
              const fw_predictions* buffers = nullptr;
              invoke_ignoring_errors(
                  [&] { buffers = from_abi(abi_members).get_prediction_buffers(m, set); });
              return buffers;
            },
        .warn =
            [](const fw_members* abi_members, size_t m, const char* code, const char* message) {
              invoke_ignoring_errors([&] {
                from_abi(abi_members)
                    .members_.at(m)
                    .evaluation.warnings.push_back(
                        {code, from_abi(abi_members).prefix_estimator_name(message)});
              });
            },
        .finish =
            [](const fw_members* abi_members, size_t m, const char* error) {
              invoke_ignoring_errors(
                  [&] { from_abi(abi_members).finish_chained_member(m, error); });
            },
    };
    const Descriptor& descriptor = *estimator_.descriptor;
    const FoldTargets& targets = *prepared_.data().targets;
    PluginCallContext call(descriptor.name, execution_, estimator_.seed(targets.seed),
                           &targets.train);
    call.check(descriptor.chain->fit(descriptor.component, call.context(), prepared_.fold(),
                                     prepared_.shared(), &members));
  }

  [[nodiscard]] std::string prefix_estimator_name(const char* message) const {
    return fmt::format("{}: {}", estimator_.descriptor->name, message);
  }

  const fw_predictions* get_prediction_buffers(size_t m, size_t set) {
    MemberState& member = members_.at(m);
    const std::lock_guard lock(mutex_);
    if (member.abi_buffers.empty()) {
      for (const FramePtr& rows : prepared_.evaluation_sets()) {
        member.sets.emplace_back(rows->rows(), prepared_.classes().present.size(),
                                 member.sets.empty() ? test_outputs_ : train_outputs_);
      }
      for (Predictions& buffers : member.sets) member.abi_buffers.push_back(buffers.abi());
    }
    return &member.abi_buffers.at(set);
  }

  void finish_chained_member(size_t m, const char* error) {
    if (members_.at(m).finished) return;
    std::string reason = error != nullptr ? error : capture_error([&] {
      get_prediction_buffers(m, 0);
      for (Predictions& predictions : members_[m].sets) {
        check_predictions(predictions.abi());
        if (prepared_.classes().complete()) continue;
        Predictions widened(predictions.rows, problem_.class_count(),
                            get_outputs(predictions.abi()));
        prepared_.classes().expand_predictions(predictions, widened.abi());
        predictions = std::move(widened);
      }
    });
    finish_member(m,
                  error != nullptr || !reason.empty() ? prefix_estimator_name(reason.c_str()) : "");
  }

  void finish_member(size_t m, const std::string& error) {
    MemberState& member = members_[m];
    member.evaluation.error = !error.empty() ? error : capture_error([&] { score_member(member); });
    member.sets = std::vector<Predictions>();
    member.abi_buffers = std::vector<fw_predictions>();
    member.finished = true;
    reset_deadline();
  }

  void score_member(MemberState& member) const {
    const FoldTargets& targets = *prepared_.data().targets;
    Evaluation& evaluation = member.evaluation;
    for (size_t set = 0; set < member.sets.size(); ++set) {
      if (unit_.fold_config.threshold >= 0) {
        apply_threshold(member.sets[set].abi(), problem_.positive(), unit_.fold_config.threshold);
      }
      for (const ScorerPtr& scorer : problem_.scorers) {
        (set == 0 ? evaluation.test : evaluation.train)
            .push_back(scorer->score(set == 0 ? targets.test : targets.train, member.sets[set],
                                     problem_.positive()));
      }
    }
    if (problem_.scorable[unit_.fold_config.fold] && !std::isfinite(evaluation.test.front())) {
      fail(FW_FIT_FAILED, "its predictions have no finite \"{}\"",
           problem_.scorers.front()->name());
    }
    Predictions& test_predictions = member.sets.front();
    const Rows& oof_indices = problem_.folds.all[unit_.fold_config.fold].oof_indices;
    const bool retains_all = oof_indices.size() == test_predictions.rows &&
                             test_outputs_.proba == retained_outputs_.proba &&
                             test_outputs_.decision == retained_outputs_.decision;
    evaluation.oof_predictions = retains_all
                                     ? std::move(test_predictions)
                                     : test_predictions.take(oof_indices, retained_outputs_);
  }

  // Each member has trial_seconds from the end of the one before.
  void reset_deadline() {
    if (const auto limit = problem_.spec.budget.trial_seconds)
      execution_.set_deadline(now() + *limit);
  }

  const Problem& problem_;
  const Unit& unit_;
  const PreparedFold& prepared_;
  const Step& estimator_;
  ExecutionContext& execution_;
  Outputs test_outputs_;
  Outputs train_outputs_;
  Outputs retained_outputs_;
  std::mutex mutex_;
  std::vector<MemberState> members_;
};

}  // namespace

size_t estimate_footprint(const Unit& unit, const PreparedFold& prepared) {
  if (!prepared.error().empty()) return 0;
  const Descriptor& descriptor = *unit.first().lowered.estimator->descriptor;
  // An estimator that declares no footprint is assumed to hold a copy of its training rows.
  if (!prepared.uses_chain() || descriptor.chain->footprint == nullptr)
    return prepared.train()->bytes();
  size_t max_bytes = 0;
  for (const CandidatePipelinePtr& candidate_pipeline : unit.members) {
    max_bytes = std::max(
        max_bytes, descriptor.chain->footprint(descriptor.component,
                                               candidate_pipeline->lowered.estimator->params->abi(),
                                               prepared.fold()));
  }
  return max_bytes;
}

UnitResult run_chain(const Problem& problem, const Unit& unit, const PreparedFold& prepared,
                     ExecutionContext& execution) {
  const double start = now();
  ChainRun run(problem, unit, prepared, execution);
  std::string reason = prepared.error();
  try {
    if (reason.empty())
      reason = capture_error([&] {
        execution.check_allocation(estimate_footprint(unit, prepared));
        run.fit();
      });
  } catch (const Failure& stopped) {
    reason = describe_cancellation(stopped, execution, problem.spec.budget);
  }
  UnitResult result =
      run.result(reason.empty() ? "the estimator ended without finishing it" : reason);

  const auto count = static_cast<double>(result.size());
  const double seconds = now() - start;
  const double element_count =
      prepared.error().empty() ? static_cast<double>(prepared.train()->view().values().size()) : 0;
  for (const Warning& warning : prepared.warnings()) execution.warn(warning);
  const std::vector<Warning> shared_warnings = execution.warnings();
  for (Evaluation& evaluation : result) {
    evaluation.warnings.insert(evaluation.warnings.end(), shared_warnings.begin(),
                               shared_warnings.end());
    evaluation.work = (execution.work() + element_count) / count;
    evaluation.seconds = seconds / count;
    evaluation.chain_seconds = prepared.data().seconds + prepared.seconds() + seconds;
  }
  return result;
}

}  // namespace foldwise
