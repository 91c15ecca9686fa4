// The recipe of automatic mode: from a table's profile to a spec that searches a portfolio.
#include <algorithm>
#include <cmath>
#include <foldwise/sdk/plugin.hpp>

#include "recipe/portfolio.hpp"

namespace foldwise::recipe {
namespace {

// Costs are planned for this core count, so that the spec is the same on every machine.
constexpr double kPlannedCores = 2;
constexpr double kDefaultBudgetSeconds = 60;
constexpr int kTimedBatchSize = 16;
constexpr double kMaxTestRows = 30'000;

struct Validation {
  Json cv;
  double fits = 1;  // in units of one fit on all rows
  std::string description;
};

// More folds give each model more rows and the ensemble more models, so this picks the largest fold
// count that leaves time for about ten candidates. A table too large for three folds gets one
// split. `first_entry_fit_count` is how many fits of the first entry the budget allows; with many
// classes that entry is an MLP, which remains the most expensive relevant one.
Validation choose_validation(const Json& request, const ColumnRoles& roles,
                             double first_entry_fit_count) {
  const Json& spec = request["spec"];
  const double fits_per_candidate = first_entry_fit_count / (roles.classes > 4 ? 12 : 50);
  const auto rows = static_cast<double>(roles.rows);
  const size_t groups = request["groups"];
  const size_t times = request["times"];
  const std::string prefix = roles.classes > 0 ? "Stratified" : "";
  if (fits_per_candidate < 0.6 && rows >= 20'000 && groups == 0) {
    const double test_fraction = std::min(0.15, kMaxTestRows / rows);
    return {{{"type", prefix + "ShuffleSplit"}, {"n_splits", 1}, {"test_size", test_fraction}},
            1 - test_fraction,
            "one split, since the table is large for the time"};
  }
  size_t folds = fits_per_candidate >= 4 ? 8 : fits_per_candidate >= 1 ? 5 : 3;
  if (times > 0) {
    folds = std::clamp<size_t>(times - 1, 2, std::min<size_t>(folds, 4));
    return {{{"type", "TimeSeriesSplit"}, {"n_splits", folds}},
            static_cast<double>(folds) / 2,
            std::to_string(folds) + " folds, each later than the rows that it is fitted on"};
  }
  folds = std::clamp<size_t>((groups > 0 ? groups : roles.rows) /
                                 (spec.contains("holdout") || spec.contains("outer_cv") ? 2 : 1),
                             2, folds);
  // On few rows the variance of a single partition into folds outweighs what more candidates could
  // add.
  const auto repeats =
      static_cast<size_t>(std::clamp(std::min(fits_per_candidate / 25, 4000 / rows), 1.0, 3.0));
  return {{{"type", "Repeated" + prefix + "KFold"}, {"n_splits", folds}, {"n_repeats", repeats}},
          static_cast<double>((folds - 1) * repeats),
          std::to_string(folds) + " folds" +
              (repeats > 1 ? ", drawn " + std::to_string(repeats) + " times" : "")};
}

Json make_alternative(const PortfolioEntry& entry, const ColumnRoles& roles) {
  Json estimator = entry.estimator;
  Json space{{"prepare", Json::array()}, {"model", nullptr}};
  for (const DerivedFeatures derived : entry.derived_features)
    space["prepare"].push_back(make_preprocessor(entry.preset, derived, roles));
  for (const auto& [name, values] : entry.ranges.items()) {
    space["model__" + name] = values;
    estimator.erase(name);
  }
  space["model"] = Json::array({std::move(estimator)});
  return space;
}

}  // namespace

struct Portfolio {
  static constexpr const char* manifest = R"json({
    "name": "portfolio", "kind": "recipe", "default_for": {"any_table": 1},
    "doc": "Writes the search of automatic mode: the columns' preparation, a portfolio of learners and the folds."})json";

  static std::string plan(std::string_view text) {
    const Json request = Json::parse(text);
    DecisionLog decision_log;
    const ColumnRoles roles(request, decision_log);
    if (estimate_width(PreprocessingPreset::kNative, roles) == 0) {
      throw sdk::Failure(
          FW_BAD_DATA,
          "every column is constant, a row number or an identifier; to use one of the last two, "
          "give its type in \"column_types\"");
    }
    const Json budget = request["spec"].value("budget", Json::object());
    const double core_seconds = kPlannedCores * budget.value("seconds", kDefaultBudgetSeconds);
    std::vector<PortfolioEntry> entries =
        build_portfolio(request["estimators"], roles, core_seconds);
    if (entries.empty())
      throw sdk::Failure(FW_BAD_SPEC,
                         "none of the estimators allowed gives probabilities or decision scores");
    const Validation validation =
        choose_validation(request, roles, core_seconds / entries.front().seconds);
    entries = build_portfolio(request["estimators"], roles, core_seconds / validation.fits);
    if (!request["spec"].contains("cv"))
      decision_log.add_decision("validation", validation.description);

    Json space = Json::array();
    Json strategy{{"type", "frugal"}};
    // With a time budget a batch is also limited to a fraction of the remaining time, so it reaches
    // this size only with many cores.
    if (budget.contains("seconds")) strategy["batch_size"] = kTimedBatchSize;
    Names families;
    for (const PortfolioEntry& entry : entries) {
      space.push_back(make_alternative(entry, roles));
      const std::string family = entry.estimator.value("estimator", entry.estimator)["type"];
      if (std::find(families.begin(), families.end(), family) == families.end())
        families.push_back(family);
      strategy["families"].push_back(std::find(families.begin(), families.end(), family) -
                                     families.begin());
      strategy["costs"].push_back(entry.seconds * validation.fits / kPlannedCores);
      strategy["growth"].push_back(entry.cost_exponent);
    }
    Json model = entries.front().estimator;
    model["name"] = "model";
    const Json spec{
        {"pipeline", {{{"type", "passthrough"}, {"name", "prepare"}}, std::move(model)}},
        {"space", std::move(space)},
        {"strategy", std::move(strategy)},
        {"cv", validation.cv}};
    return Json{
        {"spec", spec}, {"decisions", decision_log.decisions}, {"warnings", decision_log.warnings}}
        .dump();
  }
};

}  // namespace foldwise::recipe

FOLDWISE_PLUGIN("recipe", FOLDWISE_VERSION, foldwise::recipe::Portfolio)
