// How automatic mode treats columns: their order, their cardinality and their rare values.
#include <foldwise/sdk/random.hpp>
#include <numeric>

#include "tests/support/client.hpp"

namespace foldwise::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

double draw_normal(int row, int stream) {
  return sdk::Random(sdk::derive_seed(stream, row)).normal();
}

using CellWriter = std::function<std::string(int row, int column)>;

// The columns "c0", "c1" and so on in this order, then the target "y".
std::string make_table(const std::vector<int>& order, int row_count, const CellWriter& write_cell,
                       const std::function<double(int)>& target) {
  std::string header;
  for (const int column : order) header += "c" + std::to_string(column) + ",";
  return make_csv(header + "y", row_count, [&](int row) {
    std::string line;
    for (const int column : order) line += write_cell(row, column) + ",";
    return line + std::to_string(target(row));
  });
}

TEST(AutomaticColumns, ResultIsTheSameInAnyColumnOrder) {
  const CellWriter write_cell = [](int row, int column) {
    const double value = draw_normal(row, column);
    if (column == 1 || column == 2) return std::string(value > 0 ? "up" : "down");
    if (column == 3 || column == 4) return "k" + std::to_string(std::lround(20 * value));
    return std::to_string(value);
  };
  const auto target = [](int row) { return draw_normal(row, 0) + draw_normal(row, 1); };
  // Past 100 numeric columns, the recipe selects them by kind.
  for (const auto& [column_count, trial_count] : {std::pair(9, 6), std::pair(110, 1)}) {
    Json spec = json(R"({"target": "y", "cv": 2})");
    spec["budget"]["trials"] = trial_count;
    std::vector<int> order(column_count);
    std::iota(order.begin(), order.end(), 0);
    const std::string table = make_table(order, 150, write_cell, target);
    sdk::Random(1).shuffle(order);
    const Searched first = engine().run(table, spec);
    const Searched second = engine().run(make_table(order, 150, write_cell, target), spec);
    EXPECT_EQ(timeless(first.result)["trials"], timeless(second.result)["trials"]);
    EXPECT_EQ(first.model.predict(table), second.model.predict(table));
  }
}

// A sample of 10,000 rows is over 95% distinct, though each key has three rows.
TEST(AutomaticColumns, ManyRecurringKeysAreACategory) {
  constexpr int kKeyCount = 120'000;
  for (const std::string prefix : {"s", ""}) {
    const std::string table = make_csv("shop_id,y", 3 * kKeyCount, [&](int row) {
      const int key = row % kKeyCount;
      return prefix + std::to_string(key) + "," +
             std::to_string(draw_normal(key, 0) + 0.01 * draw_normal(row, 1));
    });
    const Json result = engine().search(table, json(R"({"target": "y", "budget": {"trials": 1},
      "cv": {"type": "ShuffleSplit", "n_splits": 1, "test_size": 0.05}, "estimators": ["Ridge"],
      "strategy": "random", "refit": false})"));
    EXPECT_THAT(warnings_of(result, "column_left_out"), IsEmpty());
    EXPECT_THAT(warnings_of(result, "repeated_rows"), IsEmpty());
    EXPECT_THAT(result["decisions"].dump(), HasSubstr("shop_id: by target statistics"));
    EXPECT_GT(result["best_score"].get<double>(), 0.8);
  }
}

TEST(AutomaticColumns, ModelStoresNoValueOfASingleRow) {
  const auto write_cell = [](int row, int column) {
    const std::string value = row % 25 == 0
                                  ? "secret" + std::to_string(row)
                                  : "shared" + std::to_string(row % (column == 0 ? 3 : 60));
    return column == 2 ? "a note on " + value : value;
  };
  const std::string table =
      make_table({0, 1, 2}, 300, write_cell, [](int row) { return row % 3 + draw_normal(row, 0); });
  for (const char* estimator : {"HistGradientBoostingRegressor", "Ridge", "ExtraTreesRegressor"}) {
    Json spec = json(R"({"target": "y", "cv": 3, "budget": {"trials": 2},
      "column_types": {"c2": "text"}})");
    spec["estimators"] = {estimator};
    const std::string bytes = engine().run(table, spec).model.bytes();
    EXPECT_FALSE(bytes.contains("secret")) << estimator;
    EXPECT_TRUE(bytes.contains("shared59")) << estimator;
  }
}

TEST(StoredValues, SchemaKeepsOnlyTheLevelsThatAStepUses) {
  const Model model =
      engine().fit("used,ignored,x,y\nfan,secret1,0,1\npump,secret2,0,5\n", json(R"({
    "target": "y", "pipeline": [{"type": "ColumnTransformer", "remainder": "passthrough",
      "transformers": [{"type": "OneHotEncoder", "columns": ["used"]},
                       {"type": "drop", "columns": ["ignored"]}]},
      {"type": "DecisionTreeRegressor"}]})"));
  EXPECT_FALSE(model.bytes().contains("secret"));
  EXPECT_THAT(engine().load(model.bytes()).predict("used,ignored,x\nFan,a,0\nPump,b,0\n"),
              ElementsAre(1, 5));
}

TEST(StoredValues, DescriptionNamesTheComponentsThatHoldTrainingRows) {
  const auto find_holders = [](const char* estimator) {
    Json spec = json(R"({"target": "target", "drop": ["weight"]})");
    spec["pipeline"] = Json::array({json(estimator)});
    const Model model = engine().load(engine().fit(sample_table("binary"), spec).bytes());
    return model.describe()["training_rows_stored_by"].get<std::vector<std::string>>();
  };
  EXPECT_THAT(find_holders(R"({"type": "LogisticRegression"})"), IsEmpty());
  EXPECT_THAT(find_holders(R"({"type": "KNeighborsClassifier"})"),
              ElementsAre("KNeighborsClassifier"));
  EXPECT_THAT(find_holders(R"({"type": "AdaptiveKernelClassifier"})"),
              ElementsAre("AdaptiveKernelClassifier"));
  EXPECT_THAT(find_holders(R"({"type": "CalibratedClassifierCV", "estimator": {"type": "SVC"}})"),
              ElementsAre("SVC"));
}

TEST(StoredValues, KernelModelStoresOneHotRowsCompactly) {
  const std::string table = make_csv("key,y", 600, [](int row) {
    return "k" + std::to_string(row % 300) + "," + std::to_string(draw_normal(row % 300, 0));
  });
  const Model model = engine().fit(table, json(R"({"target": "y", "pipeline": [
    {"type": "OneHotEncoder"}, {"type": "AdaptiveKernelRegressor", "metric_rounds": 0}]})"));
  EXPECT_LT(model.bytes().size(), size_t{600} * 300 * sizeof(float) / 5);
  EXPECT_EQ(engine().load(model.bytes()).predict(table), model.predict(table));
}

TEST(RareCategoryGrouper, GivesRareAndUnseenValuesOneCategory) {
  const auto fit_on = [](const std::string& rows) {
    return engine().fit("key,y\n" + rows, json(R"({"target": "y", "pipeline": [
      {"type": "RareCategoryGrouper"}, {"type": "OneHotEncoder"}, {"type": "DecisionTreeRegressor"}]})"));
  };
  const Model words = fit_on("#a,1\n#a,1\nz,2\nz,2\nb,6\nzz,8\n,4\n");
  EXPECT_EQ(words.describe()["fitted"]["feature_names"],
            json(R"json(["key_#a", "key_(rare)", "key_z", "key_nan"])json"));
  EXPECT_THAT(words.predict("key,x\nz,0\nb,0\nnew,0\n#a,0\n,0\n"), ElementsAre(2, 7, 7, 1, 4));
  const Model numbers = fit_on("3,1\n3,1\n5,2\n5,2\n2,6\n9,8\n,4\n");
  EXPECT_THAT(numbers.predict("key,x\n5,0\n9,0\n4,0\n3,0\n,0\n"), ElementsAre(2, 7, 7, 1, 4));
}

TEST(Limits, RefusalsStateTheLimit) {
  const auto get_message = [](int row_count, int class_count, const Json& changes) {
    Json spec = json(R"({"target": "y", "pipeline": [{"type": "DummyClassifier"}]})");
    spec.update(changes);
    const std::string table = make_csv(
        "x,y", row_count, [&](int row) { return "1,c" + std::to_string(row % class_count); });
    return refusal_of([&] { engine().search(table, spec); }).message;
  };
  const Json network{{"type", "MLPClassifier"}, {"hidden_layer_sizes", std::vector<int>(65, 1)}};
  EXPECT_THAT(get_message(20, 2, {{"pipeline", Json::array({network})}}), HasSubstr("at most 64"));
  EXPECT_THAT(get_message(20'002, 10'001, Json::object()), HasSubstr("limit is 10000 classes"));
  EXPECT_THAT(get_message(23'000, 2, {{"cv", "LeaveOneOut"}}), HasSubstr("at most 500000000"));
}

}  // namespace
}  // namespace foldwise::testing
