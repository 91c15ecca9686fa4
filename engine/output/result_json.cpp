#include "engine/output/result_json.hpp"

#include <algorithm>
#include <cmath>

namespace foldwise {
namespace {

// Writes trials as the items of a JSON list.
class TrialWriter {
 public:
  TrialWriter(const Problem& problem, const Leaderboard& leaderboard)
      : problem_(problem), leaderboard_(leaderboard) {}

  std::string write(std::span<const LeaderboardRow> rows) && {
    for (const LeaderboardRow& row : rows) {
      if (&row != leaderboard_.rows().data()) text_ += ',';
      write(row);
      if (&row == rows.data()) text_.reserve(rows.size() * (text_.size() + text_.size() / 8));
    }
    return std::move(text_);
  }

 private:
  void write(const LeaderboardRow& row) {
    const Trial& trial = *row.trial;
    append(R"({"params":)", trial.params_text, R"(,"state":")", row.state, R"(","rank":)",
           row.rank);
    if (trial.estimator != nullptr) append(R"(,"estimator":)", get_quoted_name(*trial.estimator));
    append(",");
    write_scores(row, 0);
    const std::vector<ScorerPtr>& scorers = problem_.scorers;
    for (size_t s = 0; s < scorers.size() && scorers.size() > 1; ++s) {
      append(s == 0 ? R"(,"scores":{)" : ",", to_text(scorers[s]->name()), ":{");
      write_scores(row, s);
      append(s + 1 < scorers.size() ? "}" : "}}");
    }
    append(R"(,"mean_fit_time":)", trial.mean_fit_time(), R"(,"finished_at":)", trial.finished_at,
           R"(,"error":)", trial.error.empty() ? "null" : to_text(trial.error));
    if (trial.fidelity.fraction < 1) append(R"(,"fraction":)", trial.fidelity.fraction);
    if (trial.origin == FW_ORIGIN_SIBLING) append(R"(,"sibling":true)");
    if (leaderboard_.omitted_count() > 0) append(R"(,"index":)", row.index);
    append("}");
  }

  void write_scores(const LeaderboardRow& row, size_t scorer) {
    write_subset(row, "test", row.trial->test_scores(scorer));
    if (!problem_.spec.return_train_score) return append(R"(,"mean_train_score":null)");
    append(",");
    write_subset(row, "train", row.trial->train_scores(scorer));
  }

  // The list has an entry for every fold, null where it has no score.
  void write_subset(const LeaderboardRow& row, std::string_view subset,
                    std::span<const double> scores) {
    const MeanAndStd spread = row.spread(scores);
    append(R"("mean_)", subset, R"(_score":)", spread.mean, R"(,"std_)", subset, R"(_score":)",
           spread.std_dev, R"(,")", subset, R"(_scores":[)");
    for (size_t f = 0; f < problem_.folds.main().folds.size(); ++f)
      append(f < scores.size() ? scores[f] : std::nan(""), ",");
    text_.back() = ']';
  }

  const std::string& get_quoted_name(const Descriptor& estimator) {
    std::string& name = names_[&estimator];
    if (name.empty()) name = to_text(estimator.name);
    return name;
  }

  void append_value(std::string_view piece) { text_ += piece; }
  void append_value(double trial_index) { append_number(text_, trial_index); }
  void append_value(size_t count) { text_ += std::to_string(count); }
  template <class... Pieces>
  void append(const Pieces&... pieces) {
    (append_value(pieces), ...);
  }

  const Problem& problem_;
  const Leaderboard& leaderboard_;
  std::map<const Descriptor*, std::string> names_;
  std::string text_;
};

Json label_scores(const Problem& problem, const std::vector<double>& scores) {
  Json named = Json::object();
  for (size_t s = 0; s < scores.size(); ++s) named[problem.scorers[s]->name()] = scores[s];
  return named;
}

void add_outer_folds(Json& result, const Search& search) {
  for (size_t t = 1; t < search.outer().size(); ++t) {
    const std::optional<OuterFoldResult>& outer = search.outer()[t];
    const bool scored = outer && !outer->evaluation.failed();
    result["outer_scores"].push_back(scored ? Json(outer->evaluation.test.front()) : Json());
    const Trial* best_trial =
        outer ? &search.tuners()[t].trials()[outer->best_trial_index] : nullptr;
    result["outer_folds"].push_back(
        {{"best_params", best_trial != nullptr ? best_trial->params : Json()},
         {"best_score", best_trial != nullptr ? Json(best_trial->mean) : Json()},
         {"scores", scored ? label_scores(search.problem(), outer->evaluation.test) : Json()}});
  }
}

void add_problem_fields(Json& result, const Problem& problem,
                        const ModelSelection& model_selection) {
  const Signature& signature = problem.data.signature;
  result["task"] = problem.class_count() > 0 ? "classification" : "regression";
  result["target"] = signature.target;
  if (problem.class_count() > 0) result["classes"] = signature.classes;
  if (problem.class_count() == 2) result["positive_class"] = signature.classes[signature.positive];
  if (model_selection.threshold) result["threshold"] = *model_selection.threshold;
  for (const ScorerPtr& scorer : problem.scorers) result["scoring"].push_back(scorer->name());
  result["strategy"] = problem.pipelines.strategy().descriptor->name;
  result["rows"] = problem.folds.main().rows.size();
  result["holdout_rows"] = problem.folds.holdout.size();
  result["folds"] = problem.folds.main().folds.size();
  result["split_by"] = problem.folds.forward                 ? "time"
                       : problem.data.targets.groups.empty() ? "row"
                                                             : "group";
}

}  // namespace

Json serialize_warnings(const std::vector<Warning>& warnings) {
  Json all = Json::array();
  for (const Warning& warning : warnings)
    all.push_back({{"code", warning.code}, {"message", warning.message}});
  return all;
}

Json make_result_head(const Search& search, const SearchResult& search_result,
                      const Leaderboard& leaderboard) {
  const Problem& problem = search.problem();
  const ModelSelection& model_selection = search_result.model_selection;
  const std::deque<Trial>& all = search.tuners().front().trials();
  const Trial& best_trial = all[model_selection.best_trial_index];
  Json result{{"estimate", nullptr},
              {"best_score", best_trial.mean},
              {"best_params", best_trial.params},
              {"best_index", leaderboard.find_row_index(best_trial)}};
  if (const auto& estimate = model_selection.estimate) {
    result["estimate"] = {{"score", estimate->score},
                          {"low", estimate->low},
                          {"high", estimate->high},
                          {"method", model_selection.method},
                          {"constant_score", estimate->constant_score}};
  }
  if (problem.spec.holdout) {
    const std::vector<double>& scores = search_result.holdout_scores;
    result["holdout_score"] = scores.empty() ? Json() : Json(scores.front());
    result["holdout_scores"] = label_scores(problem, scores);
  }
  if (search_result.refit_rows) result["refit_rows"] = *search_result.refit_rows;
  add_outer_folds(result, search);
  for (const auto& [trial_index, weight] : model_selection.members) {
    Json& ensemble = result["ensemble"];
    ensemble["score"] = model_selection.ensemble_score;
    ensemble["members"].push_back(
        {{"trial", leaderboard.find_row_index(all[trial_index])}, {"weight", weight}});
  }
  if (!problem.decisions.is_null()) result["decisions"] = problem.decisions;
  result["warnings"] = serialize_warnings(search_result.warnings);
  add_problem_fields(result, problem, model_selection);
  result["ended"] = search.stop().cancelled()   ? "cancelled"
                    : search.timed_out()        ? "seconds"
                    : search.is_out_of_memory() ? "memory"
                                                : "finished";
  result["seconds"] = search.elapsed();
  if (leaderboard.omitted_count() > 0) result["trials_left_out"] = leaderboard.omitted_count();
  return result;
}

std::string format_result(const Problem& problem, const Json& head,
                          const Leaderboard& leaderboard) {
  std::string opening = to_text(head);
  opening.back() = ',';
  return leaderboard.format_rows(
      opening + R"("trials":[)",
      [&](std::span<const LeaderboardRow> rows) {
        return TrialWriter(problem, leaderboard).write(rows);
      },
      "]}\n");
}

Json make_best_spec(const Search& search, const SearchResult& search_result) {
  Json spec = search.problem().spec.json;
  for (const char* key : {"strategy", "budget", "outer_cv"}) spec.erase(key);
  const std::deque<Trial>& trials = search.tuners().front().trials();
  const ModelSelection& model_selection = search_result.model_selection;
  if (model_selection.members.empty()) {
    spec["pipeline"] =
        serialize_pipeline(*trials[model_selection.best_trial_index].candidate_pipeline->pipeline);
    spec["space"] = Json::object();
    spec.erase("ensemble");
  } else {
    // Each member is an alternative with one point.
    spec["space"] = Json::array();
    for (const EnsembleMember& ensemble_member : model_selection.members) {
      Json point = Json::object();
      for (const auto& [name, value] : trials[ensemble_member.trial].params.items())
        point[name] = Json::array({value});
      spec["space"].push_back(std::move(point));
    }
  }
  if (model_selection.threshold) spec["threshold"] = *model_selection.threshold;
  return spec;
}

}  // namespace foldwise
