// A regressor to replace with your own. foldwise/sdk/plugin.hpp lists all that a class may define.
#include <foldwise/sdk/plugin.hpp>

using namespace foldwise::sdk;

struct MyRegressor {
  // The host checks parameters against this, and sends only input that the abilities cover.
  static constexpr const char* manifest = R"json({
    "name": "MyRegressor", "kind": "regressor",
    "doc": "Predicts the mean of the training targets, shrunk towards zero.",
    "abilities": ["weights"],
    "params": {
      "alpha": {"type": "float", "range": "(0, inf)", "default": 1.0,
        "search": {"distribution": "loguniform", "low": 0.01, "high": 100},
        "doc": "The weight of an imagined row whose target is zero."}}})json";

  // To fail a candidate, throw Failure("the reason"). In a long loop, call context.check_stop().
  static MyRegressor fit(Params params, const Dataset& train, const Context& /*context*/) {
    double sum = 0;
    double total = params["alpha"].number();
    for (size_t row = 0; row < train.rows(); ++row) {
      sum += train.weight(row) * train.y[row];
      total += train.weight(row);
    }
    return {sum / total};
  }

  // Called from many threads at once. x(row, col) is a cell.
  void predict(const Matrix& x, const Predictions& out, const Context& /*context*/) const {
    for (size_t row = 0; row < x.rows(); ++row) out.set_value(row, mean);
  }

  // Both saves and loads. If a wrong value could make predict unsafe, refuse it in restore().
  void state(auto& archive) { archive(mean); }

  double mean = 0;
};

FOLDWISE_PLUGIN("my_plugin", PLUGIN_VERSION, MyRegressor)
