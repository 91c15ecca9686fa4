#include "engine/model/permutation_importance.hpp"

#include <algorithm>
#include <foldwise/sdk/random.hpp>

#include "engine/data/matrix/slice.hpp"
#include "engine/data/split/subsample.hpp"
#include "engine/metrics/score/mean_and_std.hpp"
#include "engine/platform/parallel/threads.hpp"

namespace foldwise {
namespace {

constexpr double kMaxExplainedRows = 10'000;

FramePtr shuffle_column(const Frame& frame, size_t shuffled, uint64_t seed) {
  MatrixBuffer buffer = MatrixBuffer::dense(frame.rows(), frame.cols());
  std::copy_n(frame.view().values().begin(), frame.rows() * frame.cols(), buffer.values.get());
  for (size_t col = 0; col < frame.cols(); ++col) buffer.set_levels(col, frame.levels(col));
  std::span column(buffer.column(shuffled), frame.rows());
  sdk::Random(seed).shuffle(column);
  return std::make_shared<Frame>(frame.schema(), std::move(buffer), frame.may_be_missing());
}

}  // namespace

Json permutation_importance(const Model& model, LabeledData rows, const ScorerPtr& scorer,
                            size_t repeats, uint64_t seed) {
  if (const auto row_count = static_cast<double>(rows.x->rows()); row_count > kMaxExplainedRows) {
    const Rows sampled_rows =
        draw_subsample({rows.y_true.y, rows.y_true.classes}, kMaxExplainedRows / row_count, seed);
    rows = {take_rows(*rows.x, sampled_rows), rows.y_true.take(sampled_rows)};
  }
  rows.x = to_dense(rows.x);
  const double baseline_score = score_model(model, rows, {scorer}).front();
  const size_t cols = rows.x->cols();
  std::vector<double> score_drops(cols * repeats);
  parallel_for(score_drops.size(), [&](size_t i) {
    const FramePtr x = shuffle_column(*rows.x, i / repeats, sdk::derive_seed(seed, i % repeats));
    score_drops[i] = baseline_score - score_model(model, {x, rows.y_true}, {scorer}).front();
  });

  std::vector<Json> importances;
  for (size_t col = 0; col < cols; ++col) {
    const auto column_drops = std::span(score_drops).subspan(col * repeats, repeats);
    const MeanAndStd spread = compute_mean_and_std(column_drops);
    importances.push_back(
        {{"column", rows.x->schema()->name(col)}, {"mean", spread.mean}, {"std", spread.std_dev}});
  }
  std::stable_sort(importances.begin(), importances.end(),
                   [](const Json& a, const Json& b) { return a["mean"] > b["mean"]; });
  return {{"scoring", scorer->name()},
          {"score", baseline_score},
          {"rows", rows.x->rows()},
          {"importances", std::move(importances)}};
}

}  // namespace foldwise
