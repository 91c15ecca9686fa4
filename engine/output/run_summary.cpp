#include "engine/output/run_summary.hpp"

namespace foldwise {

RunSummary RunSummary::from_head(const Json& head, size_t listed_trial_count) {
  const Json& score =
      head.contains("ensemble") ? head.at("ensemble").at("score") : head.at("best_score");
  RunSummary summary{.ended = head.at("ended").get<std::string>(),
                     .seconds = head.at("seconds").get<double>(),
                     .trial_count = listed_trial_count + head.value("trials_left_out", size_t{0})};
  if (score.is_number() && std::isfinite(score.get<double>())) summary.score = score.get<double>();
  if (head.contains("refit_rows")) summary.refit_row_count = head.at("refit_rows").get<size_t>();
  return summary;
}

RunSummary RunSummary::from_result_text(std::string_view text) {
  // Quotes inside JSON strings are escaped, so these patterns match only keys.
  constexpr std::string_view kTrialsStart = R"(,"trials":[{"params":)";
  constexpr std::string_view kKeyOfEveryTrial = R"(,"finished_at":)";
  const size_t head_size = text.find(kTrialsStart);
  size_t trial_count = 0;
  for (size_t index = text.find(kKeyOfEveryTrial, head_size); index != std::string_view::npos;
       index = text.find(kKeyOfEveryTrial, index + 1)) {
    ++trial_count;
  }
  // A document that was reformatted is parsed in full.
  if (trial_count == 0) {
    const Json result = parse_json(text, "result.json");
    return from_head(result, result.at("trials").size());
  }
  return from_head(parse_json(std::string(text.substr(0, head_size)) + "}", "result.json"),
                   trial_count);
}

Json RunSummary::to_head() const {
  Json head{{"ended", ended},
            {"seconds", seconds},
            {"best_score", score},
            {"trials_left_out", trial_count}};
  if (refit_row_count) head["refit_rows"] = *refit_row_count;
  return head;
}

std::optional<std::string> find_regression(const RunSummary& previous, const RunSummary& next,
                                           std::optional<double> time_limit) {
  const size_t previous_row_count = previous.refit_row_count.value_or(SIZE_MAX);
  const size_t next_row_count = next.refit_row_count.value_or(SIZE_MAX);
  if (next_row_count < previous_row_count)
    return fmt::format("this run refitted on only {} rows", next_row_count);

  const bool is_finished = next.ended == "finished";
  const bool had_enough_time =
      (is_finished || next.ended == "seconds") && time_limit.value_or(HUGE_VAL) >= previous.seconds;
  // With a longer time limit, a strategy may choose fewer and more expensive trials.
  if (next.trial_count < previous.trial_count &&
      !(time_limit && had_enough_time && next.score > previous.score)) {
    return fmt::format("it has {} trials and this run has {}", previous.trial_count,
                       next.trial_count);
  }
  // A continuation replaces even a higher score, which may come from fewer folds or rows.
  const bool has_more_trials = next.trial_count > previous.trial_count;
  if (had_enough_time && (has_more_trials || (is_finished && previous.ended != "finished")))
    return std::nullopt;
  if (next.score < previous.score)
    return fmt::format("it scored {} and this run scored {}", previous.score, next.score);
  if (next.score > previous.score || has_more_trials || next_row_count > previous_row_count ||
      is_finished) {
    return std::nullopt;
  }
  return "this run ended before it completed an additional trial";
}

}  // namespace foldwise
