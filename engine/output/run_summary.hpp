// The figures by which a rerun is compared with the run that its output directory already holds.
#pragma once

#include <cmath>
#include <optional>

#include "engine/platform/json/json.hpp"

namespace foldwise {

struct RunSummary {
  // From a result document without its trials, of which it lists `listed_trial_count`.
  // Throws Json::exception if a field is missing or has another type.
  static RunSummary from_head(const Json& head, size_t listed_trial_count);
  // From the text of result.json, without parsing its trials. Throws if it is not such a text.
  static RunSummary from_result_text(std::string_view text);
  // A head from which from_head(head, 0) restores this summary.
  [[nodiscard]] Json to_head() const;

  // Neither cancelled nor left with a model of fewer rows than requested.
  [[nodiscard]] bool is_complete() const { return ended != "cancelled" && !refit_row_count; }

  std::string ended;
  double seconds = 0;
  double score = -HUGE_VAL;  // of the ensemble, or else of the best trial
  size_t trial_count = 0;
  std::optional<size_t> refit_row_count;  // set only if the refit was incomplete
};

// Why `next`, whose "seconds" budget was `time_limit`, must not replace `previous`, a run of the
// same data and spec. Nothing if it may.
std::optional<std::string> find_regression(const RunSummary& previous, const RunSummary& next,
                                           std::optional<double> time_limit);

}  // namespace foldwise
