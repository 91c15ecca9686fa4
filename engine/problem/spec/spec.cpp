#include "engine/problem/spec/spec.hpp"

#include <limits>

namespace foldwise {
namespace {

Roles parse_roles(const Fields& fields) {
  const std::optional<std::string> target = fields.text("target");
  if (!target) {
    fail(FW_BAD_SPEC, "name the column to predict, with \"target\" in the spec or with --target");
  }
  return {*target,
          fields.text("group"),
          fields.text("time"),
          fields.text("weight"),
          fields.text("id"),
          fields.texts("drop"),
          parse_column_types(fields.find("column_types"))};
}

Budget parse_budget(const Json* json) {
  if (json == nullptr) return {};
  const Fields fields(
      *json, "budget",
      {"trials", "seconds", "trial_seconds", "memory_mb", "threads", "predict_seconds"});
  return {fields.integer("trials", 1),           fields.positive("seconds"),
          fields.positive("trial_seconds"),      fields.integer("memory_mb", 16, int64_t{1} << 40),
          fields.integer("threads", 1, 1 << 16), fields.positive("predict_seconds")};
}

Refit parse_refit(const Json* json) {
  if (json == nullptr || *json == true) return Refit::kYes;
  if (*json != false && *json != "all") fail_expected("refit", "true, false or \"all\"", *json);
  return *json == false ? Refit::kNo : Refit::kAll;
}

}  // namespace

std::vector<std::pair<std::string, fw_kind>> parse_column_types(const Json* json) {
  std::vector<std::pair<std::string, fw_kind>> types;
  if (json == nullptr) return types;
  if (!json->is_object())
    fail_expected("column_types", "an object from column name to type", *json);
  for (const auto& [name, kind] : json->items()) {
    types.emplace_back(name, as_kind(kind, join_json_path("column_types", name)));
  }
  return types;
}

Spec::Spec(Json document, const Registry& registry) : json(std::move(document)) {
  if (!json.is_object()) fail_expected("the spec", "an object", json);
  const Fields fields(json, "",
                      {"target",
                       "task",
                       "pipeline",
                       "space",
                       "strategy",
                       "budget",
                       "cv",
                       "outer_cv",
                       "holdout",
                       "scoring",
                       "positive_class",
                       "threshold",
                       "group",
                       "time",
                       "weight",
                       "id",
                       "drop",
                       "column_types",
                       "refit",
                       "return_train_score",
                       "seed",
                       "ensemble",
                       "estimate",
                       "estimators",
                       "recipe"});
  roles = parse_roles(fields);
  if (const auto named = fields.get_choice_index("task", {"classification", "regression"})) {
    task = static_cast<Task>(*named);
  }
  if (const Json* steps = fields.find("pipeline"))
    pipeline = parse_pipeline(*steps, "pipeline", registry);
  for (const char* key : {"estimators", "recipe"}) {
    if (pipeline && find(key) != nullptr)
      fail(FW_BAD_SPEC, "{}: it applies only to a spec without a \"pipeline\"", key);
  }
  if (!pipeline && find("space") != nullptr)
    fail(FW_BAD_SPEC, "space: it needs a \"pipeline\" to apply to");
  budget = parse_budget(fields.find("budget"));
  seed = fields.integer("seed", 0, std::numeric_limits<uint32_t>::max()).value_or(0);
  cv = parse_cv(fields.find("cv"), "cv", seed);
  if (const Json* outer = fields.find("outer_cv")) outer_cv = parse_cv(outer, "outer_cv", seed);
  if (const Json* holdout_json = fields.find("holdout"))
    holdout = parse_holdout(*holdout_json, seed);
  scoring = fields.texts("scoring");
  if (const Json* threshold_json = fields.find("threshold")) {
    tune_threshold = *threshold_json == "tune";
    if (!tune_threshold &&
        !(threshold_json->is_number() && *threshold_json >= 0 && *threshold_json <= 1)) {
      fail_expected("threshold", "a probability or \"tune\"", *threshold_json);
    }
    if (!tune_threshold) threshold = threshold_json->get<double>();
  }
  refit = parse_refit(fields.find("refit"));
  return_train_score = fields.flag("return_train_score").value_or(false);
  estimate = fields.flag("estimate").value_or(true);

  ensemble = fields.flag("ensemble").value_or(false);
  if (ensemble && (outer_cv || refit == Refit::kNo)) {
    fail(FW_BAD_SPEC, "ensemble: it cannot be used with {}",
         outer_cv ? "\"outer_cv\"" : "\"refit\": false");
  }
  if (holdout && refit == Refit::kNo) {
    fail(FW_BAD_SPEC, "holdout: only the refitted model meets it, so \"refit\" cannot be false");
  }
  if (cv.splitter.scheme == Splitter::Scheme::kPredefined && (holdout || outer_cv)) {
    fail(FW_BAD_SPEC,
         "cv: listed folds number the whole table's rows, so they cannot be used with "
         "\"holdout\" or \"outer_cv\"");
  }
  if (outer_cv && outer_cv->splitter.scheme == Splitter::Scheme::kPredefined && holdout) {
    fail(FW_BAD_SPEC, "outer_cv: listed folds cannot be used with \"holdout\"");
  }
}

const Json* Spec::find(std::string_view key) const {
  const Json* value = find_member(json, key);
  return value == nullptr || value->is_null() ? nullptr : value;
}

}  // namespace foldwise
