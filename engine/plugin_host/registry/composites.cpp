#include "engine/plugin_host/registry/composites.hpp"

namespace foldwise {
namespace {

constexpr const char* kPipeline = R"json({
  "name": "Pipeline", "kind": "transformer", "agreement": "exactly",
  "doc": "Applies the components in \"steps\" in turn. It is an estimator if the last one is.",
  "params": {
    "memory": {"type": ["null", "string"], "default": null, "role": "inert",
      "doc": "Accepted; every distinct step is fitted once per fold anyway."},
    "transform_input": {"type": "null", "default": null, "implemented": false,
      "doc": "No metadata is routed."},
    "verbose": {"type": "bool", "default": false, "role": "inert", "doc": "Accepted."}}})json";

constexpr const char* kBranchingManifest = R"json({
  "kind": "transformer", "agreement": "exactly",
  "params": {
    "transformer_weights": {"type": ["null", "object"], "items": {"type": "float"}, "default": null,
      "doc": "A factor for the output of each named branch."},
    "verbose_feature_names_out": {"type": "bool", "default": true,
      "doc": "Put the branch's name before each column's."},
    "n_jobs": {"type": ["null", "int"], "default": null, "role": "inert", "doc": "Accepted."},
    "verbose": {"type": "bool", "default": false, "role": "inert", "doc": "Accepted."}}})json";

constexpr const char* kColumnTransformer = R"json({
  "name": "ColumnTransformer",
  "doc": "Gives each component in \"transformers\" its \"columns\" and joins the outputs. \"remainder\" is \"drop\", \"passthrough\" or a component for the other columns.",
  "params": {
    "sparse_threshold": {"type": "float", "range": "[0, 1]", "default": 0.3,
      "doc": "The output is sparse if a branch's is and the overall density is below this."}}})json";

constexpr const char* kFeatureUnion = R"json({
  "name": "FeatureUnion",
  "doc": "Gives each component in \"transformer_list\" every column and joins the outputs."})json";

constexpr const char* kCalibrated = R"json({
  "name": "CalibratedClassifierCV", "kind": "classifier", "agreement": "at convergence",
  "abilities": ["proba"],
  "doc": "Gives probabilities to the classifier in \"estimator\" by fitting a curve to its scores on rows that it was not fitted on.",
  "differences": ["\"estimator\" is required.", "Its folds honour the run's groups and time.",
    "The method \"temperature\" is not implemented."],
  "params": {
    "method": {"choices": ["sigmoid", "isotonic"], "default": "sigmoid",
      "doc": "Platt's logistic curve, or a rising step function."},
    "cv": {"type": ["null", "int"], "range": "[2, 1000]", "default": null,
      "doc": "The number of stratified folds; null means 5."},
    "ensemble": {"type": "bool", "choices": ["auto"], "default": "auto",
      "doc": "Average one calibrated classifier per fold; false refits one on all rows."},
    "n_jobs": {"type": ["null", "int"], "default": null, "role": "inert", "doc": "Accepted."}}})json";

constexpr const char* kDrop = R"json({
  "name": "drop", "kind": "transformer", "doc": "A branch that gives no columns."})json";

Descriptor make_composite(Composite kind, std::string_view manifest) {
  Descriptor descriptor = describe_manifest(manifest);
  descriptor.composite = kind;
  return descriptor;
}

}  // namespace

std::vector<Descriptor> make_composite_descriptors() {
  return {
      make_composite(Composite::kPipeline, kPipeline),
      make_composite(Composite::kColumns,
                     fmt::format("[{},{}]", kBranchingManifest, kColumnTransformer)),
      make_composite(Composite::kUnion, fmt::format("[{},{}]", kBranchingManifest, kFeatureUnion)),
      make_composite(Composite::kCalibrated, kCalibrated),
      make_composite(Composite::kDrop, kDrop),
  };
}

}  // namespace foldwise
