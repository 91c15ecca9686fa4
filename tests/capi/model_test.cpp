// Models through the C API: storing, predicting in batches and by the row, scoring and explaining.
#include <cmath>

#include "tests/capi/fixtures.hpp"

namespace foldwise::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;

TEST(Models, PredictTheSameFromAFileAndFromMemory) {
  const Model fitted = engine().fit(kLine, kLineSpec);
  const std::string rows = "colour,x\nred,100\nblue,0.5\n";
  EXPECT_THAT(fitted.predict(rows), ElementsAre(DoubleNear(211, 1e-4), DoubleNear(2, 1e-4)));

  const Scratch scratch;
  check(fw_model_save, fitted.handle.get(), scratch.path("m.fw").c_str());
  EXPECT_EQ(read_file(scratch.path("m.fw")), fitted.bytes());
  const Model loaded{fitted.engine, obtain(fw_model_release, fw_model_load, engine().get(),
                                           scratch.path("m.fw").c_str())};
  EXPECT_EQ(loaded.predict(rows), fitted.predict(rows));
  EXPECT_EQ(engine().load(fitted.bytes()).predict(rows), fitted.predict(rows));
  EXPECT_EQ(refusal_of([&] { engine().load(fitted.bytes().substr(0, 50)); }).status, FW_BAD_MODEL);
}

TEST(Models, DescribeScoreAndExplainThemselves) {
  const Model model = engine().fit(kLine, kLineSpec);
  EXPECT_EQ(model.describe()["target"], "y");
  EXPECT_EQ(fw_model_class_count(model.handle.get()), 0);
  EXPECT_NEAR(model.score(kLine)["r2"].get<double>(), 1, 1e-9);
  EXPECT_EQ(model.explain(kLine)["importances"][0]["column"], "x");
  EXPECT_THAT(model.predict_csv(kLine, json(R"({"keep": ["colour"]})")),
              ::testing::StartsWith("colour,prediction\nred,1"));
}

TEST(Models, GiveEachResponseInRowsOfTheRightWidth) {
  const std::string csv =
      make_csv("x,y", 30, [](int i) { return std::to_string(i) + (i < 15 ? ",low" : ",high"); });
  const Model model =
      engine().fit(csv, json(R"({"target": "y", "pipeline": [{"type": "LogisticRegression"}]})"));
  EXPECT_STREQ(fw_model_class_label(model.handle.get(), 0), "high");
  EXPECT_STREQ(fw_model_class_label(model.handle.get(), 1), "low");
  EXPECT_EQ(fw_model_class_label(model.handle.get(), 2), nullptr);
  EXPECT_THAT(model.predict("x\n0\n29\n"), ElementsAre(1, 0));
  const double second = 1 / (1 + std::exp(-model.predict("x\n14\n", FW_DECISION).at(0)));
  EXPECT_THAT(model.predict("x\n14\n", FW_PROBA),
              ElementsAre(DoubleNear(1 - second, 1e-9), DoubleNear(second, 1e-9)));

  double out[3] = {-1, -1, -1};
  const auto two_rows = engine().table("x\n0\n29\n");
  EXPECT_EQ(fw_model_predict(model.handle.get(), two_rows.get(), FW_PROBA, out, 3, nullptr),
            FW_BAD_ARGUMENT);
  EXPECT_EQ(fw_model_predict(model.handle.get(), two_rows.get(), 3, out, 3, nullptr),
            FW_BAD_ARGUMENT);
  EXPECT_THAT(out, ElementsAre(-1, -1, -1));
}

TEST(Bindings, TakeMixedRowsInTheCallersOrder) {
  const auto binding = bind_columns(engine().fit(kLine, kLineSpec), {"unused", "colour", "x"});
  EXPECT_NEAR(predict_row(binding.get(), {{}, {0, lend("red")}, {100}}), 211, 1e-4);
  EXPECT_NEAR(predict_row(binding.get(), {{}, {0, {"blueberry", 4}}, {100}}), 201, 1e-4);
  // An unseen colour sets neither indicator, so falls midway.
  EXPECT_NEAR(predict_row(binding.get(), {{}, {0, lend("green")}, {100}}), 206, 1e-2);
}

TEST(Bindings, NameTheColumnThatIsAbsentMissingOrTooLarge) {
  const Model model = engine().fit(kLine, kLineSpec);
  EXPECT_THAT(refusal_of([&] { bind_columns(model, {"x"}); }).message, HasSubstr("\"colour\""));
  const auto binding = bind_columns(model, {"x", "colour"});
  for (const double x : {std::nan(""), 1e39}) {
    const Refusal refused =
        refusal_of([&] { predict_row(binding.get(), {{x}, {0, lend("red")}}); });
    EXPECT_EQ(refused.status, FW_BAD_DATA);
    EXPECT_THAT(refused.message, HasSubstr("x\""));
  }
}

TEST(Models, RefuseAResponseThatARegressorLacks) {
  const Model model = engine().fit(kLine, kLineSpec);
  double out[40];
  for (const fw_response response : {FW_PROBA, FW_DECISION}) {
    EXPECT_EQ(fw_model_predict(model.handle.get(), engine().table(kLine).get(), response, out, 40,
                               nullptr),
              FW_BAD_SPEC);
  }
}

}  // namespace
}  // namespace foldwise::testing
