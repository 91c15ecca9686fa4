// Each part of the plugin ABI, through the stub library; and plugins that cannot be used.
#include <foldwise/sdk/plugin.hpp>

#include "tests/engine/stub_plugins.hpp"

namespace foldwise::testing {
namespace {

TEST(PluginAbi, OneChainServesEveryValueOfAPrefixParameter) {
  // Row 9 is tested. The mean of the first n of 0, 1, 2... is (n - 1) / 2.
  const Json result = stub_engine().search(counting(10), spec_for("FirstMean", R"({
    "space": {"n": [5, 1, 7, 3]}, "cv": [[[0, 1, 2, 3, 4, 5], [9]]],
    "scoring": "neg_mean_absolute_error"})"));
  EXPECT_EQ(each_trial(result, "/mean_test_score"), json("[-7, -9, null, -8]"));
  EXPECT_EQ(result["trials"][2]["error"], "FirstMean: n is above the number of rows");
  EXPECT_THAT(warnings_of(result, "stub_chain").at(0), HasSubstr("4 members"));
}

TEST(PluginAbi, AnAdaptiveStrategyGetsSmallerPrefixValuesFree) {
  const Json result =
      stub_engine().search(counting(100), spec_for("FirstMean", R"({"strategy": "bayes",
    "space": {"n": {"distribution": "int", "low": 1, "high": 80}}, "budget": {"trials": 4}})"));
  size_t proposed = 0;
  for (const Json& trial : result["trials"]) proposed += trial.contains("sibling") ? 0 : 1;
  EXPECT_EQ(proposed, 4U);
  EXPECT_GT(result["trials"].size(), 10U);
}

TEST(PluginAbi, EarlyStoppingWatchesASplitThatTheHostMakes) {
  // In shuffled order, the latest quarter of the rows has the target 4 and the others have 20.
  const std::string csv = table_of("t,y", 40, [](int i) {
    const double time = i * 7 % 40;
    return Numbers{time, time >= 30 ? 4.0 : 20.0};
  });
  EXPECT_EQ(
      stub_engine().fit(csv, spec_for("EarlyStopper", R"({"time": "t"})")).predict("t\n1\n")[0], 4);
  EXPECT_GT(stub_engine().fit(csv, spec_for("EarlyStopper")).predict("t\n1\n")[0], 10);
}

TEST(PluginAbi, AStrategyGetsAStratifiedFractionOfTheTrainingRows) {
  const std::string csv =
      table_of("x,y", 80, [](int i) { return Numbers{1.0 * i, i % 5 == 0 ? 1.0 : 0.0}; });
  take_sightings();
  const Json result =
      stub_engine().search(csv, spec_for("ProbeClassifier", R"({"strategy": "ladder",
    "space": {"tag": [1, 2, 3]}, "cv": 2, "refit": false})"));
  EXPECT_EQ(each_trial(result, "/state"), json(R"(["complete", "pruned", "pruned"])"));
  EXPECT_EQ(result["trials"][1]["fraction"], 0.25);
  std::multiset<size_t> sizes;
  for (const auto& tested : take_sightings().predictions) {
    const Numbers& y = tested->fitted_on->y;
    sizes.insert(y.size());
    EXPECT_EQ(5 * std::count(y.begin(), y.end(), 1.0), std::ssize(y));
    EXPECT_EQ(tested->cells.size(), 40U);
    EXPECT_TRUE(disjoint(tested->column(0), tested->fitted_on->column(0)));
  }
  EXPECT_EQ(sizes, (std::multiset<size_t>{10, 10, 10, 10, 10, 10, 40, 40}));
}

TEST(PluginAbi, ACandidateThatThrowsFailsAloneWithItsReason) {
  const Json result = stub_engine().search(counting(20), spec_for("Faulty", R"({"budget":
    {"trial_seconds": 0.05}, "cv": 2,
    "space": {"fault": ["exception", "integer", "nan", "hang", "none"]}})"));
  const Texts reasons{"Faulty: the stub broke", "unknown exception", "not all finite",
                      "trial_seconds"};
  for (size_t i = 0; i < reasons.size(); ++i)
    EXPECT_THAT(result["trials"][i]["error"].dump(), HasSubstr(reasons[i]));
  EXPECT_EQ(result["best_params"], json(R"({"fault": "none"})"));
}

TEST(PluginAbi, ACustomScorerRanksAndIsBootstrapped) {
  // Half of the targets are 0, a third are 10 and a sixth are 20.
  const std::string csv =
      table_of("x,y", 120, [](int i) { return Numbers{0, Numbers{0, 10, 0, 10, 0, 20}[i % 6]}; });
  const auto [result, model] = stub_engine().run(csv, spec_for("Faulty", R"({"cv": 4,
    "space": {"level": [20, 9.5, 1, 5]}, "scoring": ["within_one", "r2"]})"));
  EXPECT_EQ(each_trial(result, "/mean_test_score"), Json({1.0 / 6, 1.0 / 3, 0.5, 0}));
  EXPECT_LT(result["estimate"]["low"], 0.45);
  EXPECT_GT(result["estimate"]["high"], 0.55);
  EXPECT_EQ(model.score(csv)["within_one"], 0.5);
}

::testing::AssertionResult cannot_load(const std::string& file, const std::string& reason) {
  return refused(FW_BAD_PLUGIN, {file, reason}, [&] { Engine(Json{{"plugins", file}}); });
}

TEST(PluginFiles, EachFaultHasItsOwnMessage) {
  const Scratch scratch;
  const std::string whole = read_file(stub_file("stubs"));
  for (const size_t length : {size_t{100}, size_t{5000}, whole.size() / 8})
    EXPECT_TRUE(cannot_load(scratch.write("cut.so", whole.substr(0, length)), "cut short"));
  EXPECT_TRUE(cannot_load(scratch.write("text.so", counting(50)), "not a shared library"));
  EXPECT_TRUE(cannot_load(scratch.write("empty.so", ""), "not a shared library"));
  EXPECT_TRUE(cannot_load(scratch.path("absent.so"), "No such file"));
  EXPECT_TRUE(cannot_load(stub_file("no_entry"), "does not export foldwise_plugin"));
  EXPECT_TRUE(cannot_load(stub_file("unresolved"), "undefined symbol: defined_nowhere"));
  EXPECT_TRUE(cannot_load(stub_file("wrong_abi"), "built for plugin ABI 2"));
}

TEST(PluginFiles, EveryInstalledComponentIsFoundByANewEngine) {
  const Json all = json(obtain_text(
      fw_engine_describe, obtain(fw_engine_release, fw_engine_create, nullptr).get(), nullptr));
  EXPECT_GT(all["components"].size(), 50);
  for (const Json& component : all["components"]) {
    const auto fresh = obtain(fw_engine_release, fw_engine_create, nullptr);
    const std::string name = component["name"];
    EXPECT_EQ(json(obtain_text(fw_engine_describe, fresh.get(), name.c_str())), component);
  }
}

// Another plugin's idea of "Faulty".
template <uint32_t kVersion>
struct Namesake {
  static constexpr const char* manifest = R"({"name": "Faulty", "kind": "regressor"})";
  static constexpr uint32_t state_version = kVersion;

  static Namesake fit(sdk::Params /*params*/, const sdk::Dataset& /*train*/,
                      const sdk::Context& /*context*/) {
    return {};
  }
  void predict(const sdk::Matrix& /*x*/, const sdk::Predictions& /*out*/,
               const sdk::Context& /*context*/) const {}
  template <class Archive>
  void state(Archive& /*archive*/) {}
};

TEST(Case23, AModelWhosePluginIsMissingNamesIt) {
  const std::string bytes = stub_engine().fit(counting(5), spec_for("Faulty")).bytes();
  EXPECT_TRUE(refused(FW_BAD_PLUGIN, {"\"stubs\"", "not loaded"}, [&] { engine().load(bytes); }));
}

TEST(Case23, AStateNewerThanItsPluginNamesIt) {
  const Engine later;
  check(fw_engine_register, later.get(), sdk::plugin<Namesake<2>>("stubs", "2"));
  const std::string bytes = later.fit(counting(5), spec_for("Faulty")).bytes();
  EXPECT_TRUE(
      refused(FW_BAD_PLUGIN, {"\"stubs\"", "state version 2"}, [&] { stub_engine().load(bytes); }));
}

struct Impostor : Namesake<1> {
  static constexpr const char* manifest = R"({"name": "SVR", "kind": "regressor"})";

  static Impostor fit(sdk::Params /*params*/, const sdk::Dataset& /*train*/,
                      const sdk::Context& /*context*/) {
    return {};
  }
};

TEST(Case23, AnInstalledNameIsTakenBeforeItsPluginIsOpened) {
  const Engine fresh;
  EXPECT_TRUE(refused(FW_BAD_PLUGIN, {"\"svm\"", "\"rival\"", "SVR"}, [&] {
    check(fw_engine_register, fresh.get(), sdk::plugin<Impostor>("rival", "1"));
  }));
  EXPECT_EQ(json(obtain_text(fw_engine_describe, fresh.get(), "SVR"))["plugin"], "svm");
}

// Its second version added a field.
template <uint32_t kVersion>
struct Growing {
  static constexpr const char* manifest = R"({"name": "Growing", "kind": "regressor"})";
  static constexpr uint32_t state_version = kVersion;

  static Growing fit(sdk::Params /*params*/, const sdk::Dataset& /*train*/,
                     const sdk::Context& /*context*/) {
    return {3, 5};
  }
  void predict(const sdk::Matrix& x, const sdk::Predictions& out,
               const sdk::Context& /*context*/) const {
    for (size_t row = 0; row < x.rows(); ++row) out.set_value(row, first * second);
  }
  template <class Archive>
  void state(Archive& archive) {
    archive(first);
    if (archive.version() >= 2) archive(second);
  }

  double first = 0;
  double second = 1;
};

TEST(Case23, APluginReadsTheStateOfItsEarlierVersion) {
  const Engine earlier;
  const Engine later;
  check(fw_engine_register, earlier.get(), sdk::plugin<Growing<1>>("growing", "1"));
  check(fw_engine_register, later.get(), sdk::plugin<Growing<2>>("growing", "2"));
  const auto reloaded = [&](const Engine& writer) {
    return later.load(writer.fit(counting(5), spec_for("Growing")).bytes()).predict(counting(1));
  };
  EXPECT_EQ(reloaded(earlier), Numbers{3});
  EXPECT_EQ(reloaded(later), Numbers{15});
}

TEST(Case23, TwoPluginsWithOneComponentNameAreBothNamed) {
  EXPECT_TRUE(refused(FW_BAD_PLUGIN, {"\"stubs\"", "\"rival\"", "Faulty"}, [] {
    check(fw_engine_register, stub_engine().get(), sdk::plugin<Namesake<1>>("rival", "1"));
  }));
}

}  // namespace
}  // namespace foldwise::testing
