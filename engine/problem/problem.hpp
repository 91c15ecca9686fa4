// A spec joined with a table, and checked: all that a work unit's result depends on.
#pragma once

#include "engine/problem/automatic/resolved_spec.hpp"
#include "engine/problem/candidate_pipeline.hpp"
#include "engine/problem/folds.hpp"

namespace foldwise {

// Immutable, so safe to use from many threads.
struct Problem {
  Problem(const Table& table, ResolvedSpec resolved, std::shared_ptr<const Registry> components);
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;

  [[nodiscard]] size_t class_count() const { return data.targets.class_count(); }
  [[nodiscard]] size_t positive() const { return data.signature.positive; }
  // Whether a single candidate's fold models are retained or timed, and so fitted outside any
  // chain.
  [[nodiscard]] bool keeps_models() const { return spec.ensemble || spec.budget.predict_seconds; }
  // Problems give equal results for equal units if these two, and data.key(), are equal. The first
  // digests the spec without its budget; the second names the CPU level and the plugins' versions.
  [[nodiscard]] Digest spec_key() const;
  [[nodiscard]] std::string describe_build() const;
  // The plugins that the problem uses, sorted by name.
  [[nodiscard]] std::vector<PluginInfo> plugins() const;

  std::shared_ptr<const Registry> registry;
  Spec spec;
  PipelineSpace pipelines;
  Dataset data;
  std::vector<ScorerPtr> scorers;  // the first one ranks the trials
  Folds folds;
  // By fold: whether the first scorer is defined on its test targets.
  std::vector<bool> scorable;
  std::vector<Warning> warnings;
  Json decisions;  // null unless a recipe wrote the search
};

// Throws FW_BAD_SPEC unless the pipeline can serve the spec's weights, threshold and scorers, and
// has the columns that it selects from the table.
void check_pipeline(const StepPtr& pipeline, const Spec& spec, const Dataset& data,
                    const std::vector<ScorerPtr>& scorers);

// Wraps `predictor`, fitted on `data`, in a Model.
std::shared_ptr<const Model> make_model(const Dataset& data, const std::vector<ScorerPtr>& scorers,
                                        std::optional<double> threshold, Json pipeline,
                                        PredictorPtr predictor, size_t training_row_count,
                                        std::shared_ptr<const Registry> registry);

}  // namespace foldwise
