// Mistakes in a spec are refused before any fit, with their place and a remedy.
#include "tests/engine/stub_plugins.hpp"

namespace foldwise::testing {
namespace {

void expect_bad_spec(std::string_view changes, const Texts& phrases) {
  const Json spec = json(R"({"target": "target", "pipeline": ["StandardScaler", "SVC"]})");
  EXPECT_TRUE(refused_at_once(FW_BAD_SPEC, phrases, sample_table("binary"), with(spec, changes)))
      << changes;
}

TEST(SpecMistakes, AMisspeltNameGivesItsPathAndTheNearestValidOne) {
  expect_bad_spec(R"({"scorring": "f1"})", {"scorring", "did you mean \"scoring\""});
  expect_bad_spec(R"({"budget": {"trails": 5}})", {"budget.trails", "\"trials\""});
  expect_bad_spec(R"({"cv": {"type": "KFold", "n_split": 3}})", {"cv.n_split", "\"n_splits\""});
  expect_bad_spec(R"({"cv": {"type": "Kfold"}})", {"cv.type", "\"KFold\""});
  expect_bad_spec(R"({"holdout": {"testsize": 0.2}})", {"holdout.testsize", "\"test_size\""});
  expect_bad_spec(R"({"pipeline": ["StandardScalar", "SVC"]})",
                  {"pipeline[0]", "\"StandardScaler\""});
  expect_bad_spec(R"({"pipeline": [{"type": "SVC", "gama": 1}]})",
                  {"pipeline[0].gama", "\"gamma\""});
  expect_bad_spec(R"({"space": {"svc__c": [1]}})", {"space.svc__c", "did you mean \"C\""});
  expect_bad_spec(R"({"space": {"scv__C": [1]}})", {"space.scv__C", "\"svc\""});
  expect_bad_spec(R"({"strategy": "randon"})", {"strategy.type", "\"random\""});
  expect_bad_spec(R"({"strategy": {"type": "random", "batchsize": 2}})", {"\"batch_size\""});
  expect_bad_spec(R"({"scoring": "acuracy"})", {"\"accuracy\""});
  expect_bad_spec(R"({"scoring": "log_loss"})", {"\"neg_log_loss\""});
}

TEST(SpecMistakes, AMissingColumnIsNamedWithTheNearestOne) {
  for (const std::string role : {"target", "group", "time", "weight", "id", "drop"}) {
    expect_bad_spec("{\"" + role + R"(": "wieght"})", {role, "\"wieght\"", "\"weight\""});
  }
  expect_bad_spec(R"({"column_types": {"x9": "text"}})", {"column_types", "\"x9\""});
  expect_bad_spec(R"({"pipeline": [{"type": "ColumnTransformer", "transformers": [
    {"type": "StandardScaler", "columns": ["x0", "xx1"]}]}, "SVC"]})",
                  {"pipeline[0].transformers[0].columns", "\"xx1\"", "\"x1\""});
  expect_bad_spec(R"({"target": null})", {"--target"});
}

TEST(SpecMistakes, AWrongValueSaysWhatIsAllowed) {
  expect_bad_spec(R"({"space": {"C": [1, -1]}})", {"space.C", "-1"});
  expect_bad_spec(R"({"space": {"kernel": ["rbg"]}})", {"\"rbf\""});
  expect_bad_spec(R"({"cv": 3.9})", {"cv", "whole number"});
  expect_bad_spec(R"({"cv": 1})", {"cv", "2 or more"});
  expect_bad_spec(R"({"holdout": 1.5})", {"holdout.test_size"});
  expect_bad_spec(R"({"threshold": 2})", {"threshold"});
}

TEST(SpecMistakes, PartsThatDoNotGoTogetherAreRefused) {
  expect_bad_spec(R"({"pipeline": ["SVC", "StandardScaler"]})", {"last step"});
  expect_bad_spec(R"({"pipeline": ["StandardScaler"]})", {"must be an estimator"});
  expect_bad_spec(R"({"task": "regression"})", {"SVC is a classifier"});
  expect_bad_spec(R"({"scoring": "r2"})", {"does not apply to 2 classes"});
  expect_bad_spec(R"({"scoring": "neg_log_loss"})", {"CalibratedClassifierCV"});
  expect_bad_spec(R"({"threshold": "tune"})", {"CalibratedClassifierCV"});
  expect_bad_spec(R"({"cv": "GroupKFold"})", {"\"group\""});
  expect_bad_spec(R"({"cv": {"type": "KFold", "random_state": 1}})", {"\"shuffle\""});
  expect_bad_spec(R"({"holdout": 0.2, "refit": false})", {"holdout", "refit"});
  expect_bad_spec(R"({"holdout": {"shuffle": false, "train_size": 0.5, "test_size": 0.2}})",
                  {"holdout.train_size"});
  expect_bad_spec(R"({"drop": ["target"]})", {"is the target"});
}

TEST(SpecMistakes, FaultyJsonIsRefused) {
  const auto table = stub_engine().table(counting(10));
  for (const auto& [text, phrase] :
       std::vector<std::pair<std::string, std::string>>{{R"({"target": "y",})", "line 1"},
                                                        {R"({"cv": 2, "cv": 3})", "twice"},
                                                        {"[]", "an object"},
                                                        {std::string(5000, '['), "nested"}}) {
    const char* spec = text.c_str();
    EXPECT_TRUE(refused(FW_BAD_SPEC, {phrase}, [&] {
      obtain(fw_search_release, fw_search_create, stub_engine().get(), table.get(), spec, nullptr);
    }));
  }
}

}  // namespace
}  // namespace foldwise::testing
