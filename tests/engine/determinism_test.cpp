// The same data, spec and seed give the same bits, whatever runs the work.
#include "tests/engine/stub_plugins.hpp"

namespace foldwise::testing {
namespace {

// Its wide branch makes a fold large enough for a cache of 1 MB to keep dropping entries.
Json mixed_search(std::string_view changes) {
  return with(json(R"({"target": "target", "weight": "weight", "cv": 3, "scoring": "roc_auc",
    "holdout": 0.1, "return_train_score": true, "budget": {"trials": 12},
    "pipeline": [
      {"type": "ColumnTransformer", "name": "prep", "transformers": [
        {"type": "Pipeline", "name": "num", "columns": ["x0", "x1", "x2", "gaps", "grade"], "steps": [
          "SimpleImputer", "StandardScaler", {"type": "PolynomialFeatures", "name": "poly"}]},
        {"type": "TargetEncoder", "columns": ["colour", "town"]},
        {"type": "CountVectorizer", "columns": ["text"]}]},
      {"type": "SVC"}],
    "space": {"prep__num__poly__degree": [1, 3], "C": [0.1, 1, 10], "gamma": [1e-4, 0.01, 1]}})"),
              changes);
}

void expect_same_everywhere(const Json& spec) {
  const std::string csv = sample_table("mixed");
  const Searched first = Engine(Json{{"threads", 1}, {"cache_mb", 0}}).run(csv, spec);
  ASSERT_EQ(warnings_of(first.result, "failed_candidates"), Texts());
  for (const auto& [threads, cache_mb] : {std::pair(1, 1), {1, 512}, {4, 0}, {4, 1}, {4, 512}}) {
    const Searched again =
        Engine(Json{{"threads", threads}, {"cache_mb", cache_mb}, {"oversubscribe", true}})
            .run(csv, spec);
    EXPECT_EQ(Json::diff(timeless(first.result), timeless(again.result)).dump(), "[]")
        << threads << " threads, " << cache_mb << " MB";
    EXPECT_TRUE(first.model.bytes() == again.model.bytes());
  }
}

TEST(ThreadsAndCache, DoNotChangeAGrid) {
  expect_same_everywhere(mixed_search(R"({"strategy": "grid", "budget": null})"));
}

TEST(ThreadsAndCache, DoNotChangeARandomSearch) {
  expect_same_everywhere(mixed_search(R"({"strategy": {"type": "random", "batch_size": 3}})"));
}

TEST(ThreadsAndCache, DoNotChangeABayesianSearch) {
  expect_same_everywhere(mixed_search(R"({"strategy": "bayes"})"));
}

TEST(ThreadsAndCache, DoNotChangeHalving) {
  expect_same_everywhere(mixed_search(R"({"strategy": "halving"})"));
}

TEST(ThreadsAndCache, DoNotChangeRacing) {
  const Json spec = mixed_search(R"({"strategy": {"type": "random", "racing": true}})");
  EXPECT_THAT(each_trial(engine().search(sample_table("mixed"), spec), "/state").dump(),
              HasSubstr("pruned"));
  expect_same_everywhere(spec);
}

TEST(ThreadsAndCache, DoNotChangeANestedSearch) {
  expect_same_everywhere(mixed_search(R"({"strategy": "bayes", "outer_cv": 2})"));
}

TEST(Determinism, TheLeastMemoryGivesTheSameResult) {
  const std::string csv = sample_table("mixed");
  EXPECT_EQ(timeless(engine().search(csv, mixed_search("{}"))),
            timeless(engine().search(csv, mixed_search(R"({"budget": {"memory_mb": 16}})"))));
}

TEST(Determinism, AnotherSeedGivesOtherFoldsAndCandidates) {
  const Json spec = mixed_search(R"({"strategy": "random", "cv": null})");
  const Json a = engine().search(sample_table("mixed"), spec);
  const Json b = engine().search(sample_table("mixed"), with(spec, R"({"seed": 1})"));
  EXPECT_NE(each_trial(a, "/params"), each_trial(b, "/params"));
  EXPECT_NE(a["best_score"], b["best_score"]);
}

TEST(Determinism, UnitsComputedElsewhereInReverseOrderGiveTheSameResult) {
  const std::string csv = sample_table("mixed");
  const Json spec = mixed_search(R"({"strategy": {"type": "bayes", "racing": true}})");
  const auto search = engine().create(csv, spec);
  const auto worker = stub_engine().create(csv, spec);
  for (size_t count = 1; count > 0;) {
    const auto units = obtain(fw_units_release, fw_search_take_units, search.get());
    count = fw_units_count(units.get());
    for (size_t i = count; i-- > 0;) {
      const fw_string unit = fw_units_bytes(units.get(), i);
      const auto done = obtain(fw_units_release, fw_search_compute_units, worker.get(), &unit, 1);
      check(fw_search_submit_unit, search.get(), unit, fw_units_bytes(done.get(), 0));
    }
  }
  EXPECT_EQ(timeless(engine().finish(search.get()).result), timeless(engine().search(csv, spec)));
}

TEST(Determinism, AReloadedModelPredictsAndSavesIdentically) {
  const std::string csv = sample_table("mixed");
  const Model model = engine().run(csv, mixed_search("{}")).model;
  const Scratch scratch;
  check(fw_model_save, model.handle.get(), scratch.path("m.fw").c_str());
  const Model reloaded = stub_engine().load(read_file(scratch.path("m.fw")));
  EXPECT_EQ(reloaded.predict(csv, FW_DECISION), model.predict(csv, FW_DECISION));
  EXPECT_EQ(reloaded.describe(), model.describe());
  EXPECT_TRUE(reloaded.bytes() == model.bytes());
}

}  // namespace
}  // namespace foldwise::testing
