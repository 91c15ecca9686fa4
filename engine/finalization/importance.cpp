#include "engine/finalization/importance.hpp"

#include <cmath>

#include "engine/execution/fit_failure.hpp"
#include "engine/model/cancellable_model.hpp"
#include "engine/model/permutation_importance.hpp"

namespace foldwise {
namespace {

constexpr size_t kPermutationCount = 5;
// A score on fewer rows is too noisy.
constexpr double kMinShuffledRows = 100;

// As many of the rows as one thread can score, once for each shuffle, in the time left.
Rows subsample_for_deadline(const Problem& problem, const Model& model, const Rows& rows,
                            const CancellationToken& stop) {
  const double min_fraction = kMinShuffledRows / static_cast<double>(rows.size());
  if (std::isinf(stop.seconds_left()) || min_fraction >= 1) return rows;
  const auto subsample_rows = [&](double fraction) {
    return problem.folds.subsample(problem.data, rows, fraction, problem.spec.seed);
  };
  const LabeledData probe = problem.data.take(subsample_rows(min_fraction));
  const double start = now();
  score_model(model, probe, {problem.scorers.front()});
  const double seconds =
      (now() - start) * static_cast<double>(kPermutationCount * probe.x->cols() + 1);
  const double fraction = min_fraction * std::max(1.0, 0.7 * stop.seconds_left() / seconds);
  return fraction < 1 ? subsample_rows(fraction) : rows;
}

}  // namespace

Json compute_importance_json(const Search& search, const CancellationToken& stop,
                             SearchResult& search_result) {
  if (!search_result.model) return {};
  const Problem& problem = search.problem();
  const bool unseen = problem.spec.holdout && !search_result.is_fitted_on_holdout;
  const Rows& rows = unseen ? problem.folds.holdout : problem.folds.main().rows;
  const std::shared_ptr<const Model> model = make_cancellable(search_result.model, stop);
  Json json;
  std::string reason = "there was no time for them; `foldwise explain` gives them";
  const auto compute = [&] {
    json = permutation_importance(
        *model, problem.data.take(subsample_for_deadline(problem, *model, rows, stop)),
        problem.scorers.front(), kPermutationCount, problem.spec.seed);
    json["on"] = unseen ? "holdout" : "training";
  };
  if (!search.stop().cancelled()) run_unless_cancelled([&] { reason = capture_error(compute); });
  if (!reason.empty())
    search_result.warnings.push_back({"no_importance", "There are no importances: " + reason});
  return json;
}

}  // namespace foldwise
