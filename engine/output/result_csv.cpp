#include "engine/output/result_csv.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "engine/data/csv/csv_writer.hpp"

namespace foldwise {
namespace {

void write_value(CsvWriter& csv, const Json* value) {
  if (value == nullptr) return csv.text("");
  if (value->is_string()) return csv.write_escaped_text(value->get_ref<const std::string&>());
  if (!value->is_number()) return csv.write_escaped_text(to_text(*value));
  std::string digits;
  if (value->is_number_float()) append_number(digits, value->get<double>());
  csv.text(value->is_number_float() ? digits : to_text(*value));
}

// The columns of one scorer: "score" stands for its name when it is the only one.
class ScoreColumns {
 public:
  ScoreColumns(const Problem& problem, const Leaderboard& leaderboard, size_t scorer)
      : problem_(problem), scorer_(scorer), folds_(problem.folds.main().folds.size()) {
    if (is_single_scorer()) return;
    for (const LeaderboardRow& row : leaderboard.rows()) rank_keys_.push_back(get_rank_key(row));
    std::sort(rank_keys_.begin(), rank_keys_.end());
  }

  void write_header(CsvWriter& csv) const {
    const std::string name = is_single_scorer() ? "score" : problem_.scorers[scorer_]->name();
    const auto write_subset = [&](const char* subset) {
      for (size_t fold = 0; fold < folds_; ++fold)
        csv.text(fmt::format("split{}_{}_{}", fold, subset, name));
      for (const char* summary : {"mean", "std"})
        csv.text(fmt::format("{}_{}_{}", summary, subset, name));
    };
    write_subset("test");
    csv.text("rank_test_" + name);
    if (problem_.spec.return_train_score) write_subset("train");
  }

  void write_row(CsvWriter& csv, const LeaderboardRow& row) const {
    const auto write_subset = [&](std::span<const double> scores) {
      for (size_t fold = 0; fold < folds_; ++fold)
        csv.number(fold < scores.size() ? scores[fold] : std::nan(""));
      const MeanAndStd spread = row.spread(scores);
      csv.number(spread.mean);
      csv.number(spread.std_dev);
    };
    write_subset(row.trial->test_scores(scorer_));
    csv.text(std::to_string(is_single_scorer() ? row.rank : compute_rank(row)));
    if (problem_.spec.return_train_score) write_subset(row.trial->train_scores(scorer_));
  }

 private:
  [[nodiscard]] bool is_single_scorer() const { return problem_.scorers.size() == 1; }

  [[nodiscard]] std::pair<bool, double> get_rank_key(const LeaderboardRow& row) const {
    const double mean = row.spread(row.trial->test_scores(scorer_)).mean;
    return {std::string_view(row.state) == "complete", std::isnan(mean) ? -HUGE_VAL : mean};
  }

  [[nodiscard]] size_t compute_rank(const LeaderboardRow& row) const {
    return 1 + (rank_keys_.end() -
                std::upper_bound(rank_keys_.begin(), rank_keys_.end(), get_rank_key(row)));
  }

  const Problem& problem_;
  size_t scorer_;
  size_t folds_;
  std::vector<std::pair<bool, double>> rank_keys_;
};

}  // namespace

std::string format_cv_results_csv(const Problem& problem, const Leaderboard& leaderboard) {
  std::set<std::string> params;
  for (const LeaderboardRow& row : leaderboard.rows()) {
    for (const auto& entry : row.trial->params.get_ref<const Json::object_t&>())
      params.insert(entry.first);
  }
  std::vector<ScoreColumns> scorers;
  scorers.reserve(problem.scorers.size());
  for (size_t s = 0; s < problem.scorers.size(); ++s) scorers.emplace_back(problem, leaderboard, s);

  CsvWriter header;
  header.text("mean_fit_time");
  for (const std::string& param : params) header.text("param_" + param);
  header.text("params");
  for (const ScoreColumns& scorer : scorers) scorer.write_header(header);
  header.text("state");
  header.text("error");
  header.end_row();
  const auto write_rows = [&](std::span<const LeaderboardRow> rows) {
    CsvWriter csv;
    for (const LeaderboardRow& row : rows) {
      const Trial& trial = *row.trial;
      csv.number(trial.mean_fit_time());
      for (const std::string& param : params) write_value(csv, find_member(trial.params, param));
      csv.text(trial.params_text);
      for (const ScoreColumns& scorer : scorers) scorer.write_row(csv, row);
      csv.text(row.state);
      csv.write_escaped_text(trial.error);
      csv.end_row();
    }
    return std::move(csv).finish();
  };
  return leaderboard.format_rows(std::move(header).finish(), write_rows, "");
}

void write_out_of_fold_csv(const Search& search, const SearchResult& search_result,
                           const ByteSink& write) {
  const Problem& problem = search.problem();
  const Classes& classes = problem.data.signature.classes;
  const Predictions& predicted = search_result.full_out_of_fold
                                     ? *search_result.full_out_of_fold
                                     : search_result.model_selection.out_of_fold;
  const size_t width = predicted.proba.empty() ? 0 : classes.size();
  CsvWriter csv;
  for (const char* heading : {"row", "fold", "target", "prediction"}) csv.text(heading);
  for (size_t c = 0; c < width; ++c) csv.text("proba_" + classes[c]);
  csv.end_row();
  for (size_t f = 0, entry = 0; entry < predicted.values.size(); ++f) {
    const Fold& fold = problem.folds.all[problem.folds.main().folds[f]];
    for (const int32_t row : search_result.full_out_of_fold
                                 ? fold.rows.test
                                 : gather(fold.rows.test, fold.oof_indices)) {
      csv.text(std::to_string(problem.data.table_rows[row]));
      csv.text(std::to_string(f));
      csv.write_label(classes, problem.data.targets.y[row]);
      csv.write_label(classes, predicted.values[entry]);
      for (size_t c = 0; c < width; ++c) csv.number(predicted.proba[entry * width + c]);
      csv.end_row();
      write(std::exchange(csv, {}).finish());
      ++entry;
    }
  }
  write(std::move(csv).finish());
}

}  // namespace foldwise
