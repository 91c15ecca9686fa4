// Baselines that learn nothing from the features.
#include <foldwise/sdk/class_weight.hpp>
#include <foldwise/sdk/plugin.hpp>
#include <foldwise/sdk/quantile.hpp>
#include <foldwise/sdk/random.hpp>
#include <numeric>

#include "columns/sums.hpp"

namespace foldwise::dummy {

using namespace sdk;

// A seed for each row from its values alone, the same in either layout and in any batch.
std::vector<uint64_t> compute_row_seeds(const Matrix& x, uint64_t seed) {
  std::vector<uint64_t> seeds(x.rows(), seed);
  x.for_each([&](size_t row, size_t col, double value) {
    const bool is_string = holds_strings(x.kind(col));
    if (value == 0 && !is_string) return;
    uint64_t& row_seed = seeds[row];
    row_seed = derive_seed(row_seed, col);
    if (std::isnan(value)) return;
    if (!is_string) {
      row_seed = derive_seed(row_seed, std::bit_cast<uint64_t>(value));
      return;
    }
    for (const char byte : view(x.levels(col)[static_cast<size_t>(value)])) {
      row_seed = derive_seed(row_seed, static_cast<unsigned char>(byte));
    }
  });
  return seeds;
}

class DummyClassifier {
 public:
  static constexpr const char* manifest = R"json({
    "name": "DummyClassifier", "kind": "classifier",
    "doc": "A baseline that guesses from the classes' frequencies alone.",
    "agreement": "exactly",
    "abilities": ["sparse", "missing", "strings", "weights", "proba", "stores_levels"],
    "differences": ["\"stratified\" and \"uniform\" agree in distribution. Their draw follows from the seed and the row's cells, so equal rows get equal guesses."],
    "params": {
      "strategy": {"choices": ["most_frequent", "prior", "stratified", "uniform", "constant"],
        "default": "prior", "doc": "How the class and its probabilities are guessed."},
      "constant": {"type": ["null", "bool", "int", "string"], "default": null,
        "when": {"strategy": ["constant"]}, "doc": "The label to predict."},
      "random_state": {"type": ["null", "int"], "range": "[0, 4294967295]", "default": null,
        "when": {"strategy": ["stratified", "uniform"]}, "doc": "The seed of the draws."}}})json";

  static DummyClassifier fit(Params params, const Dataset& train, const Context& context) {
    const Value strategy = params["strategy"];
    const double total = total_weight(train.weights, train.rows());
    DummyClassifier model;
    model.seed_ = context.seed();
    model.draws_class_ = strategy == "stratified" || strategy == "uniform";
    model.draws_proba_ = strategy == "stratified";
    std::vector<double>& proba = model.proba_;
    proba = class_totals(train);
    for (double& probability : proba) probability /= total;
    if (strategy == "uniform") std::ranges::fill(proba, 1 / static_cast<double>(proba.size()));
    if (strategy == "most_frequent" || strategy == "constant") {
      const size_t chosen = strategy == "constant"
                                ? find_constant_class(params["constant"], train)
                                : std::ranges::max_element(proba) - proba.begin();
      std::ranges::fill(proba, 0);
      proba[chosen] = 1;
    }
    return model;
  }

  void predict(const Matrix& x, const Predictions& out, const Context& /*context*/) const {
    for (size_t i = 0; i < x.rows(); ++i) out.set_proba(i, proba_);
    if (!draws_class_) return;
    const std::vector<uint64_t> seeds = compute_row_seeds(x, seed_);
    std::vector<double> one_hot(proba_.size());
    for (size_t i = 0; i < x.rows(); ++i) {
      size_t drawn = 0;
      double remaining_mass = Random(seeds[i]).uniform();
      while (drawn + 1 < proba_.size() && remaining_mass >= proba_[drawn])
        remaining_mass -= proba_[drawn++];
      one_hot[drawn] = 1;
      if (draws_proba_) out.set_proba(i, one_hot);
      out.set_value(i, static_cast<double>(drawn));
      one_hot[drawn] = 0;
    }
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(proba_, seed_, draws_class_, draws_proba_);
  }
  void restore(const Shape& shape) const {
    require_state(!proba_.empty() && proba_.size() == shape.class_count() &&
                  std::ranges::all_of(proba_, [](double p) { return p >= 0 && p <= 1; }));
  }

 private:
  static size_t find_constant_class(Value constant, const Dataset& train) {
    if (constant.is_null()) throw Failure("strategy \"constant\" needs a constant");
    const std::string label =
        constant.is_string() ? std::string(constant.text()) : std::to_string(constant.integer());
    const std::array<std::string_view, 3> bool_spellings =
        constant.flag() ? std::array<std::string_view, 3>{"true", "True", "TRUE"}
                        : std::array<std::string_view, 3>{"false", "False", "FALSE"};
    if (const auto k = find_label(train.classes, label, view)) return *k;
    for (size_t k = 0; k < train.classes.size() && constant.is_bool(); ++k) {
      if (std::ranges::count(bool_spellings, view(train.classes[k])) > 0) return k;
    }
    throw Failure("constant is \"" + label + "\", which is not a class of the training rows");
  }

  std::vector<double> proba_;
  uint64_t seed_ = 0;
  bool draws_class_ = false;
  bool draws_proba_ = false;
};

double compute_target_quantile(const Dataset& train, double quantile_level) {
  if (train.weights.empty()) {
    std::vector<double> values(train.y.begin(), train.y.end());
    return quantile(values, quantile_level);
  }
  std::vector<size_t> rows;
  for (size_t row = 0; row < train.rows(); ++row) {
    if (train.weights[row] > 0) rows.push_back(row);
  }
  require_weight(static_cast<double>(rows.size()));
  std::ranges::stable_sort(rows, {}, [&](size_t row) { return train.y[row]; });
  return train
      .y[weighted_quantile(rows, quantile_level, [&](size_t row) { return train.weights[row]; })];
}

class DummyRegressor {
 public:
  static constexpr const char* manifest = R"json({
    "name": "DummyRegressor", "kind": "regressor",
    "doc": "A baseline that predicts one number for every row.",
    "agreement": "exactly",
    "abilities": ["sparse", "missing", "strings", "weights", "stores_levels"],
    "params": {
      "strategy": {"choices": ["mean", "median", "quantile", "constant"], "default": "mean",
        "doc": "Which number is predicted."},
      "constant": {"type": ["null", "float"], "default": null, "when": {"strategy": ["constant"]},
        "doc": "The number to predict."},
      "quantile": {"type": ["null", "float"], "range": "[0, 1]", "default": null,
        "when": {"strategy": ["quantile"]}, "doc": "The quantile of the target to predict."}}})json";

  static DummyRegressor fit(Params params, const Dataset& train, const Context& /*context*/) {
    const std::string strategy(params["strategy"].text());
    DummyRegressor model;
    if (strategy == "mean") {
      model.value_ =
          columns::sum_of(train.rows(), [&](size_t i) { return train.weight(i) * train.y[i]; }) /
          total_weight(train.weights, train.rows());
    } else if (strategy == "median") {
      model.value_ = compute_target_quantile(train, 0.5);
    } else {
      // The other two strategies each read the parameter of their own name.
      const Value specified = params[strategy];
      if (specified.is_null()) throw Failure("strategy \"" + strategy + "\" needs a " + strategy);
      model.value_ = strategy == "constant" ? specified.number()
                                            : compute_target_quantile(train, specified.number());
    }
    return model;
  }

  void predict(const Matrix& x, const Predictions& out, const Context& /*context*/) const {
    for (size_t i = 0; i < x.rows(); ++i) out.set_value(i, value_);
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(value_);
  }
  void restore(const Shape& shape) const {
    require_state(shape.class_count() == 0 && std::isfinite(value_));
  }
  void attributes(const Attributes& out) const { out.add("constant", {&value_, 1}); }

 private:
  double value_ = 0;
};

}  // namespace foldwise::dummy

FOLDWISE_PLUGIN("dummy", FOLDWISE_VERSION, foldwise::dummy::DummyClassifier,
                foldwise::dummy::DummyRegressor)
