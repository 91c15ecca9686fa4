// An estimator on the C++ SDK: Nadaraya and Watson's kernel regression.
#include <cmath>
#include <foldwise/sdk/plugin.hpp>

using namespace foldwise::sdk;

struct KernelSmoother {
  static constexpr const char* manifest = R"json({
    "name": "KernelSmoother", "kind": "regressor",
    "doc": "Averages the training targets, giving nearer rows more weight.",
    "params": {"bandwidth": {"type": "float", "range": "(0, inf)", "default": 1.0,
      "search": {"distribution": "loguniform", "low": 0.1, "high": 10}}}})json";

  static KernelSmoother fit(Params params, const Dataset& train, const Context& /*context*/) {
    const auto cells = train.x.values();
    return {params["bandwidth"].number(),
            {cells.begin(), cells.end()},
            {train.y.begin(), train.y.end()}};
  }

  void predict(const Matrix& rows, const Predictions& out, const Context& context) const {
    context.parallel_for(rows.rows(), [&](size_t row) {
      context.check_stop();
      std::vector<double> far(y.size());
      for (size_t col = 0; col < rows.cols(); ++col) {
        for (size_t i = 0; i < y.size(); ++i)
          far[i] += std::pow((rows(row, col) - x[col * y.size() + i]) / bandwidth, 2);
      }
      const double nearest = *std::min_element(far.begin(), far.end());
      double sum = 0, total = 0;
      for (size_t i = 0; i < y.size(); ++i) {
        const double weight = std::exp((nearest - far[i]) / 2);  // at least one is 1
        sum += weight * y[i];
        total += weight;
      }
      out.set_value(row, sum / total);
    });
  }

  void state(auto& archive) { archive(bandwidth, x, y); }
  void restore(const Shape& shape) const {
    require_state(!y.empty() && x.size() == y.size() * shape.cols());
  }

  double bandwidth = 1;
  std::vector<double> x, y;
};

FOLDWISE_PLUGIN("smoother", "1.0", KernelSmoother)
