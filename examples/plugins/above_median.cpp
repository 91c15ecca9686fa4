// A transformer: 1 where a value is above the median of all training values, else 0.
#include <foldwise/sdk/plugin.hpp>

using namespace foldwise::sdk;

struct AboveMedian {
  static constexpr const char* manifest = R"json({
    "name": "AboveMedian", "kind": "transformer",
    "doc": "Gives 1 where a value is above the median of all training values, else 0."})json";

  static AboveMedian fit(Params /*params*/, const Dataset& train, const Context& /*context*/) {
    std::vector<double> values(train.x.values().begin(), train.x.values().end());
    const auto upper = values.begin() + std::ssize(values) / 2;
    std::nth_element(values.begin(), upper, values.end());
    if (values.size() % 2 == 1) return {*upper};
    return {(*std::max_element(values.begin(), upper) + *upper) / 2};
  }

  void transform(const Matrix& x, const Output& out, const Context& /*context*/) const {
    for (double& value : out.copy(x)) value = value > median ? 1 : 0;
  }

  void state(auto& archive) { archive(median); }

  double median = 0;
};

FOLDWISE_PLUGIN("above_median", "1.0", AboveMedian)
