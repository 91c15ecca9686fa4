// A search as the user describes it, checked as far as it can be without the table.
#pragma once

#include <optional>

#include "engine/model/pipeline/step.hpp"
#include "engine/problem/spec/cv.hpp"

namespace foldwise {

enum class Task : uint8_t { kClassification, kRegression };

// Column names as the user wrote them.
struct Roles {
  std::string target;
  std::optional<std::string> group;
  std::optional<std::string> time;
  std::optional<std::string> weight;
  std::optional<std::string> id;
  std::vector<std::string> drop;
  std::vector<std::pair<std::string, fw_kind>> types;
};

struct Budget {
  std::optional<uint64_t> trials;
  std::optional<double> seconds;
  std::optional<double> trial_seconds;
  std::optional<size_t> memory_mb;
  std::optional<size_t> threads;
  std::optional<double> predict_seconds;
};

enum class Refit : uint8_t { kNo, kYes, kAll };

// docs/spec.md defines each field.
struct Spec {
  Spec(Json document, const Registry& registry);

  // A key of the document, or null if it is absent.
  [[nodiscard]] const Json* find(std::string_view key) const;

  Json json;
  Roles roles;
  std::optional<Task> task;
  StepPtr pipeline;  // null in automatic mode
  Budget budget;
  uint32_t seed = 0;
  Cv cv;
  std::optional<Cv> outer_cv;
  std::optional<Cv> holdout;
  std::vector<std::string> scoring;
  std::optional<double> threshold;
  bool tune_threshold = false;
  Refit refit = Refit::kYes;
  bool return_train_score = false;
  bool ensemble = false;
  bool estimate = true;
};

std::vector<std::pair<std::string, fw_kind>> parse_column_types(const Json* json);

}  // namespace foldwise
