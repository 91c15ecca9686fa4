#include "engine/output/report/page.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "engine/output/report/diagnostics.hpp"
#include "page_text.hpp"

namespace foldwise {
namespace {

constexpr std::string_view kDataPlaceholder = R"("the run's data")";

// Only "<" can end a script element or open a comment in it, and in JSON it occurs only in strings.
void append_for_script(std::string& page, std::string_view json) {
  for (size_t found = json.find('<'); found != std::string_view::npos; found = json.find('<')) {
    page.append(json.substr(0, found)).append("\\u003c");
    json.remove_prefix(found + 1);
  }
  page.append(json);
}

// These two append a comma too. Numbers keep seven digits, which is more than the page shows.
void append_item(std::string& page, double number) {
  if (std::isfinite(number)) {
    std::array<char, 32> digits{};
    page.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number,
                                             std::chars_format::general, 7)
                                   .ptr);
  } else {
    page += "null";
  }
  page += ',';
}

void append_item(std::string& page, std::string_view json) {
  append_for_script(page, json);
  page += ',';
}

// Trials are nearly all of a large page, so each is a bare list: these fields, the first scorer's
// score on each fold, and the mean of each other scorer.
constexpr std::array kTrialFields{"params",
                                  "state",
                                  "rank",
                                  "estimator",
                                  "mean_test_score",
                                  "std_test_score",
                                  "mean_train_score",
                                  "mean_fit_time",
                                  "finished_at",
                                  "fraction",
                                  "error"};

std::string format_trial_items(const Problem& problem, const Leaderboard& leaderboard,
                               std::span<const LeaderboardRow> rows) {
  const double nan_value = std::nan("");
  std::map<const Descriptor*, std::string> estimators;
  std::string page;
  for (const LeaderboardRow& row : rows) {
    const Trial& trial = *row.trial;
    const std::span<const double> scores = trial.test_scores(0);
    const MeanAndStd spread = row.spread(scores);
    std::string& estimator = estimators[trial.estimator];
    if (estimator.empty())
      estimator = trial.estimator != nullptr ? to_text(trial.estimator->name) : "null";
    page += &row == leaderboard.rows().data() ? "[" : ",[";
    append_item(page, trial.params_text);
    page.append("\"").append(row.state).append("\",");
    append_item(page, std::to_string(row.rank));
    append_item(page, estimator);
    for (const double number :
         {spread.mean, spread.std_dev,
          problem.spec.return_train_score ? row.spread(trial.train_scores(0)).mean : nan_value,
          trial.mean_fit_time(), trial.finished_at,
          trial.fidelity.fraction < 1 ? trial.fidelity.fraction : nan_value}) {
      append_item(page, number);
    }
    append_item(page, trial.error.empty() ? "null" : to_text(trial.error));
    for (size_t f = 0; f < problem.folds.main().folds.size(); ++f)
      append_item(page, f < scores.size() ? scores[f] : nan_value);
    for (size_t s = 1; s < problem.scorers.size(); ++s)
      append_item(page, row.spread(trial.test_scores(s)).mean);
    page.back() = ']';
  }
  return page;
}

// The best trial's steps or, for an ensemble, each member's.
Json serialize_final_pipelines(const Tuner& tuner, const ModelSelection& model_selection) {
  Json pipelines = Json::array();
  const auto add = [&](size_t trial) {
    pipelines.push_back(serialize_pipeline(*tuner.trials()[trial].candidate_pipeline->pipeline));
  };
  if (model_selection.members.empty()) add(model_selection.best_trial_index);
  for (const EnsembleMember& ensemble_member : model_selection.members) add(ensemble_member.trial);
  return pipelines;
}

// Null if the final model's out-of-fold predictions were not kept.
Json compute_final_diagnostics(const Problem& problem, const Tuner& tuner,
                               const ModelSelection& model_selection) {
  OutOfFold oof_rows = get_oof_rows(problem, tuner.partition(),
                                    tuner.trials()[model_selection.best_trial_index].folds.size());
  if (oof_rows.rows.empty() || model_selection.out_of_fold.values.size() != oof_rows.rows.size())
    return {};
  return compute_diagnostics(std::move(oof_rows.y_true), model_selection.out_of_fold,
                             problem.positive());
}

}  // namespace

std::string render_report(const Search& search, const SearchResult& search_result, const Json& head,
                          const Leaderboard& leaderboard) {
  const Tuner& tuner = search.tuners().front();
  Json summary{{"trial_fields", kTrialFields},
               {"model",
                {{"pipelines", serialize_final_pipelines(tuner, search_result.model_selection)},
                 {"diagnostics", compute_final_diagnostics(search.problem(), tuner,
                                                           search_result.model_selection)}}}};
  summary["result"] = head;

  const size_t placeholder_offset = kPageText.find(kDataPlaceholder);
  std::string page(kPageText.substr(0, placeholder_offset));
  page += R"({"summary":)";
  append_for_script(page, to_text(summary));
  return leaderboard.format_rows(
      page + R"(,"trials":[)",
      [&](std::span<const LeaderboardRow> rows) {
        return format_trial_items(search.problem(), leaderboard, rows);
      },
      std::string("]}").append(kPageText.substr(placeholder_offset + kDataPlaceholder.size())));
}

}  // namespace foldwise
