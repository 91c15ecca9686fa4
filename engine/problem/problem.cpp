#include "engine/problem/problem.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "engine/metrics/score/scorer_lookup.hpp"
#include "engine/problem/automatic/leaks.hpp"
#include "engine/problem/automatic/used_levels.hpp"

namespace foldwise {
namespace {

constexpr size_t kMaxNamedClasses = 5;

// Scores perfect predictions: if that is NaN, no predictions have a score on these targets.
bool has_score(const Scorer& scorer, const Targets& y_true, size_t positive) {
  const size_t classes = y_true.class_count();
  Predictions perfect(y_true.rows(), classes, scorer.get_required_outputs({true, true, false}));
  if (!perfect.values.empty()) perfect.values = y_true.y;
  for (size_t i = 0; i < perfect.proba.size(); ++i) {
    perfect.proba[i] = y_true.label(i / classes) == i % classes ? 1 : 0;
  }
  std::fill(perfect.decision.begin(), perfect.decision.end(), 0.0);
  return !std::isnan(scorer.score(y_true, perfect, positive));
}

std::optional<Warning> check_rare_classes(const Targets& targets, size_t folds) {
  const std::vector<size_t> sizes = targets.class_sizes();
  std::string named;
  size_t count = 0;
  for (size_t c = 0; c < sizes.size(); ++c) {
    if (sizes[c] >= folds || ++count > kMaxNamedClasses) continue;
    named += fmt::format("{}\"{}\" ({} row{})", named.empty() ? "" : ", ", (*targets.classes)[c],
                         sizes[c], sizes[c] == 1 ? "" : "s");
  }
  if (count == 0) return std::nullopt;
  if (count > kMaxNamedClasses) named += fmt::format(" and {} more", count - kMaxNamedClasses);
  return Warning{"rare_class",
                 fmt::format("Too rare to appear in each of {} folds, so scores say little "
                             "about {}: {}.",
                             folds, count == 1 ? "it" : "them", named)};
}

Dataset make_dataset(const Table& table, const Spec& spec, const PipelineSpace& pipelines,
                     std::optional<Dataset>& loaded) {
  const auto used = pipelines.find_used_selectors();
  if (!loaded) return {table, spec, pipelines.task(), used};
  if (used) loaded->retain_columns(*used);
  return std::move(*loaded);
}

void collect_plugin_names(const Step& step, std::set<std::string>& names) {
  names.insert(step.descriptor->plugin);
  for (const StepPtr& child : step.children) collect_plugin_names(*child, names);
}

}  // namespace

void check_pipeline(const StepPtr& pipeline, const Spec& spec, const Dataset& data,
                    const std::vector<ScorerPtr>& scorers) {
  const std::string& estimator = pipeline->last().descriptor->name;
  if (spec.roles.weight && !pipeline->has_ability(Ability::kWeights)) {
    fail(FW_BAD_SPEC, "weight: {} cannot take row weights", estimator);
  }
  if (spec.threshold || spec.tune_threshold) {
    if (data.targets.class_count() != 2)
      fail(FW_BAD_SPEC, "threshold: it applies only to two classes");
    if (!pipeline->has_ability(Ability::kProba)) {
      fail(FW_BAD_SPEC, "threshold: {} gives no probabilities; wrap it in CalibratedClassifierCV",
           estimator);
    }
  }
  check_scorable(scorers, get_supported_outputs(*pipeline), estimator);
  if (spec.ensemble && data.targets.classes) {
    if (!pipeline->has_ability(Ability::kProba)) {
      fail(FW_BAD_SPEC,
           "ensemble: {} gives no probabilities to average; wrap it in CalibratedClassifierCV",
           estimator);
    }
    check_scorable(scorers, {true, true, false}, "an ensemble");
  }
  const LoweredPipeline lowered = lower(pipeline);
  for (const Op* op : sort_topologically(*lowered.features)) {
    if (op->kind == Op::Kind::kSelect && op->inputs.front()->kind == Op::Kind::kSource) {
      static_cast<void>(op->selected(*data.x->schema()));
    }
  }
}

Problem::Problem(const Table& table, ResolvedSpec resolved,
                 std::shared_ptr<const Registry> components)
    : registry(std::move(components)),
      spec(std::move(resolved.spec)),
      pipelines(spec, *registry),
      data(make_dataset(table, spec, pipelines, resolved.data)),
      scorers(find_scorers(spec.scoring, class_count(), *registry)),
      folds(data, spec),
      warnings(data.warnings),
      decisions(std::move(resolved.decisions)) {
  if (resolved.data) {
    warnings.insert(warnings.end(), resolved.warnings.begin(), resolved.warnings.end());
    for (Warning& warning : find_leaks(data)) warnings.push_back(std::move(warning));
  }
  for (const StepPtr& base_pipeline : pipelines.base_pipelines())
    check_pipeline(base_pipeline, spec, data, scorers);

  const Scorer& primary_scorer = *scorers.front();
  for (const Fold& fold : folds.all) {
    scorable.push_back(has_score(primary_scorer, data.targets.take(fold.rows.test), positive()));
  }
  for (const CvPartition& partition : folds.partitions) {
    const size_t count = partition.folds.size();
    const auto unscorable =
        static_cast<size_t>(std::count_if(partition.folds.begin(), partition.folds.end(),
                                          [&](uint32_t fold) { return !scorable[fold]; }));
    const char* cause = class_count() > 0 ? "lack a class" : "are too few or out of its range";
    if (unscorable == count) {
      fail(FW_BAD_DATA,
           "scoring: \"{}\" has no value on any fold, since their test rows {}; use fewer "
           "folds or another scorer",
           primary_scorer.name(), cause);
    }
    if (unscorable > 0 && !partition.outer_fold) {
      warnings.push_back({"unscored_folds",
                          fmt::format("\"{}\" has no value on {} of {} folds, whose test rows {}. "
                                      "Mean scores leave them out.",
                                      primary_scorer.name(), unscorable, count, cause)});
    }
  }
  const Splitter& cv = spec.cv.splitter;
  if (const auto rare = check_rare_classes(data.targets.take(folds.main().rows),
                                           cv.scheme == Splitter::Scheme::kFolds ? cv.count : 2)) {
    warnings.push_back(*rare);
  }
  if (data.date_column && !folds.forward && cv.scheme != Splitter::Scheme::kPredefined) {
    warnings.push_back(
        {"dated_rows_shuffled",
         fmt::format(
             "The column \"{0}\" holds dates, but the folds mix earlier and later rows. If the "
             "model is to predict the future, its scores are too high; set \"time\" to \"{0}\".",
             *data.date_column)});
  }
}

Digest Problem::spec_key() const {
  Json spec_without_budget = spec.json;
  spec_without_budget.erase("budget");
  if (const auto limit = spec.budget.predict_seconds)
    spec_without_budget["predict_seconds"] = *limit;
  return Digest().with_json(spec_without_budget);
}

std::vector<PluginInfo> Problem::plugins() const {
  std::set<std::string> used{pipelines.strategy().descriptor->plugin};
  for (const StepPtr& base_pipeline : pipelines.base_pipelines())
    collect_plugin_names(*base_pipeline, used);
  for (const ScorerPtr& scorer : scorers) {
    if (const Descriptor* custom = registry->find(scorer->name())) used.insert(custom->plugin);
  }
  std::vector<PluginInfo> all = registry->plugins();
  std::erase_if(all, [&](const PluginInfo& plugin) { return !used.contains(plugin.name); });
  std::sort(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.name < b.name; });
  return all;
}

std::string Problem::describe_build() const {
  std::string text = registry->cpu_level();
  for (const PluginInfo& plugin : plugins())
    text += fmt::format(", {} {}", plugin.name, plugin.version);
  return text;
}

std::shared_ptr<const Model> make_model(const Dataset& data, const std::vector<ScorerPtr>& scorers,
                                        std::optional<double> threshold, Json pipeline,
                                        PredictorPtr predictor, size_t training_row_count,
                                        std::shared_ptr<const Registry> registry) {
  Signature signature = data.signature;
  signature.training_row_count = training_row_count;
  signature.table_row_count = data.rows();
  remove_unused_levels(data, *predictor, signature.inputs);
  signature.has_threshold = threshold.has_value();
  signature.threshold = threshold.value_or(0.5);
  for (const ScorerPtr& scorer : scorers) signature.scoring.push_back(scorer->name());
  return std::make_shared<Model>(std::move(signature), std::move(pipeline), std::move(predictor),
                                 std::move(registry), data.x->schema());
}

}  // namespace foldwise
