// Runs every case in expected/, which generate.py computed with scikit-learn, at both CPU levels.
// case.py says what is compared.
#include <algorithm>
#include <cmath>
#include <map>

#include "tests/support/client.hpp"
#include "tests/support/probe.hpp"

namespace foldwise::testing {
namespace {

constexpr size_t kKeptBack = 12;

const Engine& engine_with(const std::string& cpu, int threads) {
  static std::map<std::pair<std::string, int>, Engine> engines;
  const Json options{{"cpu", cpu}, {"threads", threads}, {"oversubscribe", true}};
  return engines.try_emplace({cpu, threads}, options).first->second;
}

void expect_close(const Json& actual, const Json& expected, double tolerance,
                  const std::string& what) {
  ASSERT_EQ(actual.size(), expected.size()) << what;
  for (size_t i = 0; i < expected.size(); ++i) {
    if (expected[i].is_number() && actual[i].is_number()) {
      const auto wanted = expected[i].get<double>();
      ASSERT_NEAR(actual[i].get<double>(), wanted, tolerance * std::max(1.0, std::abs(wanted)))
          << what << ", item " << i;
    } else {
      ASSERT_EQ(actual[i], expected[i]) << what << ", item " << i;
    }
  }
}

class Parity : public ::testing::Test {
 public:
  Parity(Json expected, const std::string& cpu)
      : expected_(std::move(expected)),
        spec_(expected_["spec"]),
        one_(engine_with(cpu, 1)),
        four_(engine_with(cpu, 4)),
        whole_(sample_table(expected_["table"])) {
    size_t cut = whole_.size() - 1;
    for (size_t row = 0; row < kKeptBack; ++row) cut = whole_.rfind('\n', cut - 1);
    train_ = whole_.substr(0, cut + 1);
    rest_ = whole_.substr(0, whole_.find('\n')) + whole_.substr(cut);
  }

  void TestBody() override {
    if (expected_.contains("names")) return check_transformer();
    check_search();
    check_model();
  }

 private:
  void check_transformer() {
    const bool regression = expected_["table"].get<std::string>().ends_with("regression");
    spec_["pipeline"].push_back({{"type", regression ? "ProbeRegressor" : "ProbeClassifier"}});
    take_sightings();
    const Model model = one_.fit(train_, spec_);
    static_cast<void>(model.predict(rest_));
    static_cast<void>(four_.load(model.bytes()).predict(rest_));
    const Sightings seen = take_sightings();
    EXPECT_EQ(model.describe()["fitted"]["feature_names"], expected_["names"]);
    EXPECT_EQ(seen.predictions[0]->cells, seen.predictions[1]->cells) << "after reloading";
    EXPECT_TRUE(model.bytes() == four_.fit(train_, spec_).bytes()) << "on four threads";
    if (expected_["tolerance"].is_null()) return;
    Cells first = seen.fits[0]->cells;
    first.resize(4 * seen.fits[0]->cols);
    expect_close(first, expected_["first"], expected_["tolerance"], "the first training rows");
    expect_close(seen.predictions[0]->cells, expected_["rest"], expected_["tolerance"],
                 "the rows kept back");
  }

  void check_search() {
    const Json spec = with(spec_, R"({"refit": false, "return_train_score": true})");
    const Json result = one_.search(whole_, spec);
    EXPECT_EQ(timeless(result), timeless(four_.search(whole_, spec))) << "on four threads";
    const Json& trials = result["trials"];
    ASSERT_EQ(trials.size(), expected_["scores"].size());
    for (size_t i = 0; i < trials.size(); ++i) {
      const std::string candidate = trials[i]["params"].dump() + " " + trials[i]["error"].dump();
      expect_close(trials[i]["test_scores"], expected_["scores"][i], expected_["score_tolerance"],
                   candidate);
      if (trials.size() == 1) continue;
      Json alone = spec;
      alone["space"] = Json::object();
      for (const auto& [name, value] : trials[i]["params"].items())
        alone["space"][name] = Json::array({value});
      const Json single = one_.search(whole_, alone)["trials"][0];
      for (const char* side : {"test_scores", "train_scores"}) {
        expect_close(trials[i][side], single[side], expected_["sharing_tolerance"],
                     std::string(side) + " shared and alone, " + candidate);
      }
    }
  }

  void check_model() {
    const Json spec = with(spec_, R"({"space": null})");
    const Model model = one_.fit(train_, spec);
    EXPECT_TRUE(model.bytes() == four_.fit(train_, spec).bytes()) << "on four threads";
    const Json about = model.describe();
    const Model reloaded = four_.load(model.bytes());
    for (const auto& [name, response] :
         {std::pair("values", FW_VALUES), {"proba", FW_PROBA}, {"decision", FW_DECISION}}) {
      if (!about.value(name, true) && !expected_.contains(name)) continue;
      const std::vector<double> predicted = model.predict(rest_, response);
      EXPECT_EQ(predicted, reloaded.predict(rest_, response)) << name << " after reloading";
      if (expected_.contains(name))
        expect_close(predicted, expected_[name], expected_["tolerance"], name);
    }
  }

  Json expected_;
  Json spec_;
  const Engine& one_;
  const Engine& four_;
  std::string whole_;
  std::string train_;
  std::string rest_;
};

bool register_cases() {
  for (const auto& file :
       std::filesystem::directory_iterator(FOLDWISE_SOURCE_DIR "/tests/parity/expected")) {
    for (const Json& expected : json(read_file(file.path()))) {
      for (const std::string cpu : {"best", "baseline"}) {
        ::testing::RegisterTest((file.path().stem().string() + "/" + cpu).c_str(),
                                expected["name"].get<std::string>().c_str(), nullptr, nullptr,
                                __FILE__, __LINE__,
                                [=]() -> Parity* { return new Parity(expected, cpu); });
      }
    }
  }
  return true;
}

[[maybe_unused]] const bool kRegistered = register_cases();

}  // namespace
}  // namespace foldwise::testing
