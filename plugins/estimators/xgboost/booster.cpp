#include "booster.hpp"

#include <xgboost/c_api.h>

#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>

namespace foldwise::xgboost {
namespace {

using Handle = std::unique_ptr<void, int (*)(void*)>;

void check(int status) {
  if (status == 0) return;
  // A stack trace follows the first line.
  const std::string message = XGBGetLastError();
  throw sdk::Failure(message.substr(0, message.find('\n')));
}

Handle make_matrix(const sdk::Dataset& train) {
  const size_t cols = train.x.cols();
  std::vector<float> cells(train.rows() * cols);
  train.x.for_each([&](size_t row, size_t col, double value) {
    cells[row * cols + col] = static_cast<float>(value);
  });
  DMatrixHandle raw = nullptr;
  check(XGDMatrixCreateFromMat_omp(cells.data(), train.rows(), cols, NAN, &raw, 1));
  Handle matrix(raw, XGDMatrixFree);
  for (const auto& [field, values] : {std::pair{"label", train.y}, {"weight", train.weights}}) {
    const std::vector<float> narrow(values.begin(), values.end());
    if (!narrow.empty()) check(XGDMatrixSetFloatInfo(raw, field, narrow.data(), narrow.size()));
  }
  return matrix;
}

// The host runs a fit on each of its threads, so each fit keeps to one.
nlohmann::json booster_settings(sdk::Params params, size_t classes, double base_score,
                                uint64_t seed) {
  nlohmann::json settings{{"nthread", 1},
                          {"verbosity", 0},
                          {"tree_method", "hist"},
                          {"seed", seed % (uint64_t{1} << 31)},
                          {"seed_per_iteration", 1},
                          {"base_score", classes > 0 ? 0.5 : base_score},
                          {"num_class", classes > 2 ? classes : 0},
                          {"objective", classes > 2    ? "multi:softprob"
                                        : classes == 2 ? "binary:logistic"
                                                       : "reg:squarederror"}};
  for (const char* name : {"max_depth", "max_bin"}) settings[name] = params[name].integer();
  for (const char* name : {"learning_rate", "min_child_weight", "gamma", "subsample",
                           "colsample_bytree", "reg_alpha", "reg_lambda"}) {
    settings[name] = params[name].number();
  }
  return settings;
}

std::vector<Tree> copy_trees(BoosterHandle booster) {
  bst_ulong length = 0;
  const char* text = nullptr;
  check(XGBoosterSaveModelToBuffer(booster, R"({"format": "json"})", &length, &text));
  const nlohmann::json model = nlohmann::json::parse(text, text + length);
  std::vector<Tree> trees;
  for (const auto& stored : model.at("learner").at("gradient_booster").at("model").at("trees")) {
    Tree& tree = trees.emplace_back();
    for (size_t i = 0; i < stored.at("left_children").size(); ++i) {
      const auto field = [&](const char* name) -> const auto& { return stored.at(name).at(i); };
      tree.push_back({field("left_children"), field("right_children"), field("split_indices"),
                      field("split_conditions"), field("default_left") != 0});
    }
  }
  return trees;
}

}  // namespace

std::vector<Tree> boost(sdk::Params params, const sdk::Dataset& train, double base_score,
                        const sdk::Context& context) {
  const Handle matrix = make_matrix(train);
  DMatrixHandle rows = matrix.get();
  BoosterHandle raw = nullptr;
  check(XGBoosterCreate(&rows, 1, &raw));
  const Handle booster(raw, XGBoosterFree);
  const nlohmann::json settings =
      booster_settings(params, train.classes.size(), base_score, context.seed());
  for (const auto& [name, value] : settings.items()) {
    const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
    check(XGBoosterSetParam(raw, name.c_str(), text.c_str()));
  }
  const auto rounds = static_cast<int>(params["n_estimators"].integer());
  for (int round = 0; round < rounds; ++round) {
    context.check_stop();
    check(XGBoosterUpdateOneIter(raw, round, rows));
  }
  std::vector<Tree> trees = copy_trees(raw);
  context.add_work(5.0 * static_cast<double>(trees.size() * train.x.values().size()));
  return trees;
}

}  // namespace foldwise::xgboost
