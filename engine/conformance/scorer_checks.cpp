// Checks of a scorer, run on synthetic predictions.
#include <algorithm>
#include <cmath>
#include <foldwise/sdk/random.hpp>

#include "engine/conformance/outputs.hpp"
#include "engine/conformance/samples.hpp"
#include "engine/metrics/score/scorer_lookup.hpp"

namespace foldwise::conformance {
namespace {

// Two classes for a scorer of classifiers, since every such scorer takes two.
class ScorerFixture {
 public:
  explicit ScorerFixture(const CheckTarget& target) {
    const size_t classes = target.component.manifest.value("task", Json()) == "regression" ? 0 : 2;
    scorer_ = find_scorers({target.component.name}, classes, target.registry).front();
    y_true_ = Sample({.cols = 1, .classes = classes}).targets;
  }

  [[nodiscard]] Rows rows() const { return make_row_range(y_true_.rows()); }

  // The score, on `row_indices`, of predictions whose errors are up to `noise`.
  [[nodiscard]] double score(double noise, const Rows& row_indices,
                             std::vector<double> weights = {}) const {
    const size_t classes = y_true_.class_count();
    Predictions all(y_true_.rows(), classes, {true, classes > 0, classes > 0});
    sdk::Random random(1);
    for (size_t row = 0; row < all.rows; ++row) {
      const double prediction = all.values[row] =
          y_true_.y[row] + noise * (2 * random.uniform() - 1);
      if (classes == 0) continue;
      all.values[row] = prediction > 0.5 ? 1 : 0;
      all.decision[row] = 4 * (prediction - 0.5);
      all.proba[2 * row + 1] = 1 / (1 + std::exp(-all.decision[row]));
      all.proba[2 * row] = 1 - all.proba[2 * row + 1];
    }
    Targets y_true = y_true_.take(row_indices);
    y_true.weights = std::move(weights);
    return scorer_->score(
        y_true, all.take(row_indices, scorer_->get_required_outputs({true, true, true})), 1);
  }

 private:
  ScorerPtr scorer_;
  Targets y_true_;
};

constexpr double kNoise = 0.95;

void require_same_score(double expected, double actual, std::string_view what) {
  require(!find_difference({{expected}}, {{actual}}, {1e-9}), "{}, the score is {}, not {}", what,
          actual, expected);
}

void scores(const CheckTarget& target) {
  const ScorerFixture fixture(target);
  const double score = fixture.score(kNoise, fixture.rows());
  require(std::isfinite(score), "ordinary predictions score {}", score);
  require(fixture.score(kNoise, fixture.rows()) == score, "the same predictions score differently");
}

void higher_is_better(const CheckTarget& target) {
  const ScorerFixture fixture(target);
  const double good = fixture.score(0.01, fixture.rows());
  const double poor = fixture.score(kNoise, fixture.rows());
  require(good > poor, "good predictions score {}, and poor ones {}; negate a loss", good, poor);
}

void scoring_order_does_not_matter(const CheckTarget& target) {
  const ScorerFixture fixture(target);
  Rows reversed = fixture.rows();
  std::reverse(reversed.begin(), reversed.end());
  require_same_score(fixture.score(kNoise, fixture.rows()), fixture.score(kNoise, reversed),
                     "with the rows reversed");
}

void weights_repeat_rows(const CheckTarget& target) {
  const ScorerFixture fixture(target);
  Rows repeated;
  std::vector<double> weights;
  for (const int32_t row : fixture.rows()) {
    repeated.insert(repeated.end(), row % 5, row);
    weights.push_back(row % 5);
  }
  require_same_score(fixture.score(kNoise, repeated),
                     fixture.score(kNoise, fixture.rows(), weights),
                     "with weights in place of repeated rows");
}

// Any score, including NaN, or an error is acceptable: this check fails only by a crash or a hang.
void scores_tiny_inputs(const CheckTarget& target) {
  const ScorerFixture fixture(target);
  for (const Rows& rows : {Rows{0}, Rows{1}, Rows{0, 2}, Rows{0, 1}}) {
    capture_rejection([&] { static_cast<void>(fixture.score(kNoise, rows)); });
    capture_rejection(
        [&] { static_cast<void>(fixture.score(kNoise, rows, std::vector(rows.size(), 0.0))); });
  }
}

}  // namespace

void add_scorer_checks(std::vector<Check>& checks) {
  checks.insert(
      checks.end(),
      {{"scores", "Ordinary predictions get a finite score, and the same one again.", scores},
       {"higher_is_better", "Good predictions score above poor ones.", higher_is_better},
       {"row_order_does_not_matter", "The score is the same in any order of the rows.",
        scoring_order_does_not_matter},
       {"weights_repeat_rows", "A row of weight 2 counts twice, as resampling needs.",
        weights_repeat_rows},
       {"takes_tiny_inputs", "One row, one class and weights of 0 are scored or refused.",
        scores_tiny_inputs}});
}

}  // namespace foldwise::conformance
