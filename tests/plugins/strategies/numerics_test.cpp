// The numerics behind the Bayesian strategies, against finite differences and closed forms.
#include <gmock/gmock.h>

#include <numbers>
#include <set>

#include "bayes/gp/acquisition.hpp"
#include "bayes/gp/likelihood.hpp"
#include "bayes/gp/projected_bfgs.hpp"
#include "bayes/gp/subset.hpp"
#include "bayes/gp/warp.hpp"
#include "bayes/halving/schedule.hpp"
#include "bayes/initial_design.hpp"

namespace foldwise::bayes::gp {
namespace {

double central_difference(const Objective& objective, VectorXd x, Index along) {
  constexpr double kStep = 1e-5;
  VectorXd unused;
  x[along] += kStep;
  const double above = objective(x, unused);
  x[along] -= 2 * kStep;
  return (above - objective(x, unused)) / (2 * kStep);
}

// Sixty scored points in two ordered dimensions and one of three alternatives.
class GaussianProcess : public testing::Test {
 protected:
  GaussianProcess() {
    sdk::Random random(1);
    for (Index i = 0; i < rows.rows(); ++i) {
      rows(i, 0) = random.uniform();
      rows(i, 1) = random.uniform();
      rows(i, 2) = (static_cast<double>(random.below(3)) + 0.5) / 3;
      scores.push_back(std::sin(9 * rows(i, 0)) + rows(i, 2));
    }
    hyperparameters[kNoise] = -5;
  }

  [[nodiscard]] Posterior posterior() const {
    Posterior result(Kernel(space, hyperparameters), rows.cols());
    for (Index i = 0; i < rows.rows(); ++i) result.append(rows.row(i), result.kernel().noise());
    result.condition(VectorXd::Map(scores.data(), rows.rows()));
    return result;
  }

  fw_dimension number{.ordered = 1, .parent = -1};
  fw_dimension choice{.levels = 3, .parent = -1};
  std::array<const fw_dimension*, 3> dimensions{&number, &number, &choice};
  fw_space raw{.count = 3, .dimensions = dimensions.data()};
  sdk::Space space{raw};
  MatrixXd rows{60, 3};
  std::vector<double> scores;
  VectorXd hyperparameters = get_default_hyperparameters(space);
  VectorXd probe = Eigen::Vector3d(0.93, 0.07, 0.5);
};

TEST_F(GaussianProcess, EvidenceHasTheGradientOfItsValue) {
  const Objective evidence = [&](const VectorXd& at, VectorXd& gradient) {
    return compute_log_posterior(space, rows, compute_gaps_to_best(scores), at, gradient);
  };
  hyperparameters[kFirstLengthScale] += 0.7;
  VectorXd gradient;
  evidence(hyperparameters, gradient);
  for (Index i = 0; i < gradient.size(); ++i) {
    EXPECT_NEAR(gradient[i], central_difference(evidence, hyperparameters, i), 1e-5) << i;
  }
}

TEST_F(GaussianProcess, GivesAnIrrelevantDimensionALongLengthScale) {
  const VectorXd fitted =
      fit_hyperparameters(space, rows, compute_gaps_to_best(scores), hyperparameters);
  EXPECT_GT(fitted[kFirstLengthScale + 1], fitted[kFirstLengthScale] + std::log(5));
}

TEST_F(GaussianProcess, PredictsASmoothFunctionWithinItsOwnDoubt) {
  hyperparameters[kFirstLengthScale + 1] = 2;
  const Prediction prediction = posterior().predict({&probe, 1})[0];
  EXPECT_NEAR(prediction.mean, std::sin(9 * 0.93) + 0.5, 2 * std::sqrt(prediction.variance));
  EXPECT_LT(prediction.variance, 0.05);
}

TEST_F(GaussianProcess, ImprovementHasTheGradientOfItsValue) {
  const Posterior model = posterior();
  const auto acquisition = [](Prediction prediction) {
    return compute_log_expected_improvement(prediction, 2);
  };
  const Objective acquisition_value = [&](const VectorXd& x, VectorXd& gradient) {
    return model.differentiate(x, acquisition, gradient);
  };
  VectorXd gradient;
  EXPECT_NEAR(acquisition_value(probe, gradient), acquisition(model.predict({&probe, 1})[0]).value,
              1e-8);
  for (const Index d : {0, 1})
    EXPECT_NEAR(gradient[d], central_difference(acquisition_value, probe, d), 1e-4);
}

TEST_F(GaussianProcess, ARunningTrialRemovesDoubtAndKeepsTheMean) {
  Posterior model = posterior();
  const Prediction before = model.predict({&probe, 1})[0];
  model.append(probe, 1e-8);
  const Prediction after = model.predict({&probe, 1})[0];
  EXPECT_NEAR(after.mean, before.mean, 1e-12);
  EXPECT_GT(before.variance, 1e-3);
  EXPECT_LT(after.variance, 1e-7);
}

TEST_F(GaussianProcess, ASubsetHoldsTheBestAndTheLatestAndNoRowTwice) {
  const auto chosen = select_representative_rows(Kernel(space, hyperparameters), rows, 7, 20);
  EXPECT_THAT(std::set(chosen.begin(), chosen.end()),
              testing::AllOf(testing::SizeIs(20), testing::IsSupersetOf({7, 58, 59})));
}

TEST(LogExpectedImprovement, MatchesTheIntegralEvenWhereItUnderflows) {
  for (const double z : {2.0, 0.0, -5.0, -29.0, -31.0, -100.0}) {
    // The integral of t pdf(t - z) over t > 0, with pdf(z) taken out.
    constexpr double kStep = 1e-4;
    double integral = 0;
    for (int i = 0; i < 100000; ++i) {
      const double t = (i + 0.5) * kStep;
      integral += t * std::exp(t * z - t * t / 2) * kStep;
    }
    const double expected = std::log(3 * integral / std::sqrt(2 * std::numbers::pi)) - z * z / 2;
    EXPECT_NEAR(compute_log_expected_improvement({1 + 3 * z, 9}, 1).value, expected, 1e-4) << z;
  }
}

TEST(Warp, KeepsTheOrderOfExtremeScoresAndPutsFailuresLast) {
  const std::vector scores{1.7e308, 1e300, -1e307, -1.7e308, kFailed};
  const VectorXd targets = Warp(compute_gaps_to_best(scores), 0).targets;
  EXPECT_TRUE(targets.allFinite());
  for (Index i = 1; i < targets.size(); ++i) EXPECT_LT(targets[i], targets[i - 1]);
}

TEST(Ascent, StopsAtABoundAndOptimisesTheRest) {
  // With x held at 1, the top of -(x - 2)^2 - 10 (y - x / 2)^2 is at y = 0.5.
  const Objective objective = [](const VectorXd& at, VectorXd& gradient) {
    const double ridge = at[1] - at[0] / 2;
    gradient = Eigen::Vector2d(-2 * (at[0] - 2) + 10 * ridge, -20 * ridge);
    return -(at[0] - 2) * (at[0] - 2) - 10 * ridge * ridge;
  };
  const VectorXd top = maximise_in_box(objective, Eigen::Vector2d(0.1, 0.9), VectorXd::Zero(2),
                                       VectorXd::Ones(2), {50, 0.1, 1e-12});
  EXPECT_EQ(top[0], 1);
  EXPECT_NEAR(top[1], 0.5, 1e-5);
}

TEST(Sobol, SixteenPointsFillEveryIntervalAndEverySquare) {
  std::set<int> squares;
  std::set<int> intervals;
  for (uint64_t index = 0; index < 16; ++index) {
    const Point point = generate_sobol_point(4000, index, 5);
    squares.insert(4 * static_cast<int>(4 * point[0]) + static_cast<int>(4 * point[1]));
    intervals.insert(static_cast<int>(16 * point.back()));
  }
  EXPECT_EQ(squares.size(), 16);
  EXPECT_EQ(intervals.size(), 16);
  EXPECT_NE(generate_sobol_point(2, 3, 5), generate_sobol_point(2, 3, 6));
}

TEST(Schedule, HyperbandHasThePublishedBracketSizes) {
  using testing::FieldsAre;
  // ceil(5 / (depth + 1) * 3^depth), for a resource of 81 units.
  EXPECT_THAT(halving::plan_hyperband({200, 1.0 / 81, 3}),
              testing::ElementsAre(FieldsAre(81, 4), FieldsAre(34, 3), FieldsAre(15, 2),
                                   FieldsAre(8, 1), FieldsAre(5, 0)));
}

TEST(Schedule, HalvingIsLimitedByTheLeastFractionAndByTheCandidates) {
  EXPECT_EQ(halving::plan_halving({1000, 0.1, 3})[0].depth, 2);
  EXPECT_EQ(halving::plan_halving({27, 1e-6, 3})[0].depth, 2);
  EXPECT_EQ(halving::plan_halving({1, 1e-6, 3})[0].depth, 0);
}

}  // namespace
}  // namespace foldwise::bayes::gp
