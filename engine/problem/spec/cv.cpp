#include "engine/problem/spec/cv.hpp"

#include <limits>

namespace foldwise {
namespace {

constexpr int64_t kMaxSplits = 1'000'000;
constexpr int64_t kMaxRows = std::numeric_limits<int32_t>::max();

uint32_t parse_random_state(const Fields& fields, uint32_t seed) {
  return static_cast<uint32_t>(
      fields.integer("random_state", 0, std::numeric_limits<uint32_t>::max()).value_or(seed));
}

std::optional<SplitSize> parse_split_size(const Fields& fields, std::string_view key) {
  const Json* value = fields.find(key);
  if (value == nullptr) return std::nullopt;
  if (!value->is_number() || *value <= 0 || (value->is_number_float() && *value >= 1)) {
    fail_expected(fields.path(key), "a share between 0 and 1, or a whole number of rows", *value);
  }
  return SplitSize{value->get<double>(), value->is_number_float()};
}

void read_sizes(const Fields& fields, double default_test_fraction, Splitter& splitter) {
  splitter.scheme = Splitter::Scheme::kShuffles;
  splitter.shuffle = true;
  splitter.test_size = parse_split_size(fields, "test_size");
  splitter.train_size = parse_split_size(fields, "train_size");
  if (!splitter.test_size && !splitter.train_size)
    splitter.test_size = SplitSize{default_test_fraction};
}

Rows parse_rows(const Json& json, const std::string& path) {
  if (!json.is_array()) fail_expected(path, "a list of row numbers", json);
  Rows rows;
  for (const Json& row : json)
    rows.push_back(static_cast<int32_t>(as_integer(row, path, 0, kMaxRows)));
  return rows;
}

Splitter parse_explicit_folds(const Json& folds, const std::string& path) {
  if (folds.empty()) fail_expected(path, "at least one fold", folds);
  Splitter splitter{.scheme = Splitter::Scheme::kPredefined};
  for (const Json& fold : folds) {
    const std::string fold_path = join_json_path(path, splitter.predefined_splits.size());
    if (fold.is_array() && fold.size() == 2) {
      splitter.predefined_splits.push_back(
          {parse_rows(fold[0], fold_path), parse_rows(fold[1], fold_path)});
    } else {
      const Fields fields(fold, fold_path, {"train", "test"});
      splitter.predefined_splits.push_back(
          {parse_rows(fields.require("train"), fields.path("train")),
           parse_rows(fields.require("test"), fields.path("test"))});
    }
  }
  return splitter;
}

Splitter parse_time_series_split(const Fields& fields) {
  const auto rows = [&](std::string_view key) -> std::optional<SplitSize> {
    const std::optional<int64_t> count = fields.integer(key, 1, kMaxRows);
    if (!count) return std::nullopt;
    return SplitSize{static_cast<double>(*count), false};
  };
  return {.scheme = Splitter::Scheme::kForward,
          .count = static_cast<size_t>(fields.integer("n_splits", 2, kMaxSplits).value_or(5)),
          .test_size = rows("test_size"),
          .train_size = rows("max_train_size"),
          .gap = static_cast<size_t>(fields.integer("gap", 0, kMaxRows).value_or(0))};
}

Cv parse_named_cv(const Json& json, const std::string& path, uint32_t seed) {
  const Json* type = find_member(json, "type");
  if (type == nullptr)
    fail_expected(path, "a number, a splitter such as {\"type\": \"KFold\"} or a list of folds",
                  json);
  as_choice_index(
      *type, join_json_path(path, "type"),
      {"KFold", "StratifiedKFold", "RepeatedKFold", "RepeatedStratifiedKFold", "GroupKFold",
       "StratifiedGroupKFold", "TimeSeriesSplit", "ShuffleSplit", "StratifiedShuffleSplit",
       "GroupShuffleSplit", "LeaveOneOut", "LeaveOneGroupOut"});
  const auto type_contains = [&](const char* part) {
    return as_string(*type, path).find(part) != std::string::npos;
  };
  Cv cv{path,
        {.stratify = type_contains("Stratified")},
        type_contains("Group"),
        type_contains("Stratified")};
  Splitter& splitter = cv.splitter;
  if (type_contains("TimeSeries")) {
    splitter = parse_time_series_split(
        Fields(json, path, {"type", "n_splits", "max_train_size", "test_size", "gap"}));
  } else if (type_contains("LeaveOne")) {
    const Fields none(json, path, {"type"});
    splitter.scheme = Splitter::Scheme::kLeaveOneOut;
  } else if (type_contains("Shuffle")) {
    const Fields fields(json, path,
                        {"type", "n_splits", "test_size", "train_size", "random_state"});
    splitter.count = fields.integer("n_splits", 1, kMaxSplits).value_or(cv.needs_groups ? 5 : 10);
    splitter.seed = parse_random_state(fields, seed);
    read_sizes(fields, cv.needs_groups ? 0.2 : 0.1, splitter);
  } else {
    const bool repeated = type_contains("Repeated");
    const Fields fields(json, path,
                        {"type", "n_splits", repeated ? "n_repeats" : "shuffle", "random_state"});
    splitter.count = fields.integer("n_splits", 2, kMaxSplits).value_or(5);
    splitter.repeats = fields.integer("n_repeats", 1, kMaxSplits).value_or(repeated ? 10 : 1);
    splitter.shuffle = fields.flag("shuffle").value_or(repeated);
    splitter.seed = parse_random_state(fields, seed);
    if (!splitter.shuffle && fields.find("random_state") != nullptr) {
      fail(FW_BAD_SPEC, "{}: it has no effect unless \"shuffle\" is true",
           fields.path("random_state"));
    }
  }
  return cv;
}

}  // namespace

Cv parse_cv(const Json* json, const std::string& path, uint32_t seed) {
  if (json == nullptr) return {path, {.stratify = true, .shuffle = true, .seed = seed}};
  if (json->is_number()) {
    return {
        path,
        {.count = static_cast<size_t>(as_integer(*json, path, 2, kMaxSplits)), .stratify = true}};
  }
  if (json->is_array()) return {path, parse_explicit_folds(*json, path)};
  return parse_named_cv(json->is_string() ? Json{{"type", *json}} : *json, path, seed);
}

Cv parse_holdout(const Json& json, uint32_t seed) {
  const Json object = json.is_number() ? Json{{"test_size", json}} : json;
  const Fields fields(object, "holdout",
                      {"test_size", "train_size", "random_state", "stratify", "shuffle"});
  Cv holdout{"holdout",
             {.count = 1,
              .stratify = fields.flag("stratify").value_or(true),
              .seed = parse_random_state(fields, seed)}};
  holdout.needs_classes = fields.flag("stratify").value_or(false);
  read_sizes(fields, 0.25, holdout.splitter);
  if (fields.flag("shuffle").value_or(true)) return holdout;
  holdout.splitter.scheme = Splitter::Scheme::kLatest;
  if (holdout.splitter.test_size && holdout.splitter.train_size) {
    fail(FW_BAD_SPEC,
         "holdout.train_size: without shuffling, all rows before the held-out ones are trained on; "
         "give only one of the sizes");
  }
  return holdout;
}

}  // namespace foldwise
