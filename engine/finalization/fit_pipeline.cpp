#include "engine/finalization/fit_pipeline.hpp"

#include "engine/execution/fit_failure.hpp"
#include "engine/finalization/refit.hpp"
#include "engine/metrics/score/scorer_lookup.hpp"
#include "engine/platform/parallel/resident_memory.hpp"

namespace foldwise {

std::shared_ptr<const Model> fit_model(const Table& table, Json document,
                                       std::shared_ptr<const Registry> registry,
                                       const MemoryPool& memory, std::vector<Warning>& warnings) {
  if (const Json* ensemble = find_member(document, "ensemble");
      ensemble != nullptr && *ensemble == true)
    fail(FW_BAD_SPEC, "ensemble: it needs folds, so give this spec to a search");
  if (const Json* space = find_member(document, "space"); space != nullptr && !space->empty()) {
    fail(FW_BAD_SPEC, "space: a fit takes one pipeline; run a search, or fit its best_spec.json");
  }
  if (find_member(document, "pipeline") == nullptr)
    fail(FW_BAD_SPEC, "a fit needs a spec with a \"pipeline\"; a search can find one");
  document["space"] = Json::object();
  const Spec spec(std::move(document), *registry);
  if (spec.tune_threshold) fail(FW_BAD_SPEC, "threshold: tuning it needs folds, so run a search");
  const PipelineSpace pipelines(spec, *registry);
  const Dataset data(table, spec, pipelines.task(), pipelines.find_used_selectors(),
                     Ownership::kBorrowed);
  const auto scorers = find_scorers(spec.scoring, data.targets.class_count(), *registry);
  check_pipeline(spec.pipeline, spec, data, scorers);
  const std::optional<size_t> user_limit = spec.budget.memory_mb
                                               ? std::optional<size_t>(*spec.budget.memory_mb << 20)
                                               : memory.user_limit();
  const size_t capacity = user_limit.value_or(memory.capacity());
  const ResidentMemoryMonitor monitor(user_limit, estimate_resident_bytes(data));
  ExecutionContext execution(nullptr, capacity / 2);
  execution.set_allocation_callback([&](size_t bytes) {
    check_capacity(monitor.find_required_limit(bytes).value_or(bytes), capacity);
  });
  PredictorPtr predictor;
  try {
    execution.check_allocation(monitor.fit_and_measure_save_bytes([&] {
      predictor =
          fit_predictor(spec.pipeline, data.x, data.targets, derive_refit_seed(spec), execution);
    }));
  } catch (const Failure& failure) {
    throw Failure(failure.status(), append_warnings(failure.what(), execution.warnings()));
  }
  warnings = data.warnings;
  for (const Warning& warning : execution.warnings()) warnings.push_back(warning);
  return make_model(data, scorers, spec.threshold, serialize_pipeline(*spec.pipeline),
                    std::move(predictor), data.rows(), std::move(registry));
}

}  // namespace foldwise
