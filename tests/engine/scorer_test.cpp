// Scorers give scikit-learn's values, and their fast resampling agrees with scoring afresh.
#include "engine/metrics/score/scorer.hpp"

#include <cmath>

#include "engine/metrics/score/argsort.hpp"
#include "tests/engine/stub_plugins.hpp"

namespace foldwise::testing {
namespace {

TEST(ScorerParity, EveryScorerHasScikitLearnsValueWithAndWithoutWeights) {
  std::set<std::string> checked;
  for (const Json& expected :
       json(read_file(FOLDWISE_SOURCE_DIR "/tests/parity/engine/scorers.json"))) {
    const Model model = stub_engine().fit(expected["csv"], expected["spec"]);
    for (const auto& [name, wanted] : expected["scores"].items()) {
      const Json score = model.score(expected["csv"], {{"scoring", name}})[name];
      EXPECT_NEAR(score, wanted, 1e-12 * std::max(1.0, std::abs(wanted.get<double>())))
          << name << " of " << expected["spec"];
      checked.insert(name);
    }
  }
  for (const ScorerPtr& scorer : make_builtin_scorers())
    EXPECT_TRUE(checked.contains(scorer->name())) << scorer->name();
}

// Few distinct predictions, so that there are ties.
std::pair<Targets, Predictions> random_outcomes(sdk::Random& random, size_t rows, size_t classes) {
  const auto draw = [&](uint64_t bound) { return static_cast<double>(random.below(bound)); };
  Targets truth{.classes = classes > 0 ? std::make_shared<Classes>(classes) : nullptr};
  Predictions predictions(rows, classes, {.values = true, .proba = true});
  for (size_t row = 0; row < rows; ++row) {
    truth.y.push_back(draw(classes > 0 ? classes : 9));
    truth.weights.push_back(0.5 + draw(3));
    predictions.values[row] = random.below(2) == 0 ? truth.y[row] : draw(classes > 0 ? classes : 9);
    const auto proba = std::span(predictions.proba).subspan(row * classes, classes);
    double sum = 0;
    for (size_t c = 0; c < classes; ++c)
      sum += proba[c] = 1 + draw(c == truth.label(row) ? 40 : 20);
    for (double& p : proba) p /= sum;
  }
  return {truth, predictions};
}

TEST(ScorerProperty, ResamplingIsReweighting) {
  const size_t rows = 90;
  const size_t blocks = 30;
  sdk::Random random(1);
  Resamples resamples{{}, blocks, Resamples::kLanes, {}};
  for (size_t row = 0; row < rows; ++row)
    resamples.block_of_row.push_back(static_cast<int32_t>(random.below(blocks)));
  for (size_t i = 0; i < blocks * resamples.count; ++i)
    resamples.multiplicities.push_back(static_cast<float>(random.below(3)));
  for (const ScorerPtr& scorer : make_builtin_scorers()) {
    const size_t classes = std::array{0, 3, 2}[static_cast<size_t>(scorer->traits().task)];
    const auto [truth, predictions] = random_outcomes(random, rows, classes);
    const Numbers fast = scorer->resample(truth, predictions, 0, resamples);
    const Numbers afresh = scorer->Scorer::resample(truth, predictions, 0, resamples);
    for (size_t r = 0; r < resamples.count; ++r) {
      ASSERT_NEAR(fast[r], afresh[r], 1e-6 * std::max(1.0, std::abs(afresh[r]))) << scorer->name();
    }
  }
}

TEST(ScorerProperty, ScoresThatNoFloatTellsApartAreStillOrdered) {
  sdk::Random random(2);
  const Numbers scales{0, -0.0, 1, -1, 1e-300, -1e-50, 1e300, -1e300, 3e-5};
  Numbers values(2000);
  for (double& value : values)
    value =
        scales[random.below(scales.size())] * (1 + 1e-12 * static_cast<double>(random.below(9)));
  Rows expected = make_row_range(values.size());
  std::stable_sort(expected.begin(), expected.end(),
                   [&](int32_t a, int32_t b) { return values[a] < values[b]; });
  std::vector<uint8_t> tied;
  EXPECT_EQ(argsort_values(values, &tied), expected);
  for (size_t i = 1; i < values.size(); ++i)
    ASSERT_EQ(tied[i] != 0, values[expected[i]] == values[expected[i - 1]]) << i;
}

// Whole weights make the median that of a list with repeats. Heavy large errors move it out of the
// window in which it is first sought.
TEST(ScorerProperty, TheMedianErrorOfManyRowsIsThatOfTheSortedList) {
  const auto scorers = make_builtin_scorers();
  const Scorer& median = **std::ranges::find(scorers, "neg_median_absolute_error", &Scorer::name);
  sdk::Random random(3);
  for (const size_t rows : {5000, 5001}) {
    for (const uint64_t levels : {7, 1'000'000}) {
      for (const size_t heavy : {1, 9}) {
        Targets truth{.y = Numbers(rows)};
        Predictions predictions(rows, 0, {.values = true});
        Numbers list;
        for (double& error : predictions.values) {
          const uint64_t level = random.below(levels);
          const size_t weight = 4 * level > 3 * levels ? heavy : 1;
          error = static_cast<double>(level);
          truth.weights.push_back(static_cast<double>(weight));
          list.insert(list.end(), weight, error);
        }
        std::ranges::sort(list);
        EXPECT_EQ(-median.score(truth, predictions, 0),
                  (list[(list.size() - 1) / 2] + list[list.size() / 2]) / 2);
      }
    }
  }
}

}  // namespace
}  // namespace foldwise::testing
