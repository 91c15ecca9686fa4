#include "tests/support/probe.hpp"

#include <cmath>
#include <foldwise/sdk/plugin.hpp>
#include <mutex>

namespace foldwise::testing {
namespace {

std::mutex sightings_mutex;
Sightings sightings;

constexpr const char* kProbeManifest = R"json({
  "abilities": ["sparse", "missing", "strings", "weights"],
  "params": {"tag": {"type": "int", "default": 0}, "inner_folds": {"type": "int", "default": 0}}})json";

Sighting look_at(const sdk::Matrix& x, bool is_step) {
  Sighting seen{is_step, x.cols(), Cells(x.rows() * x.cols(), 0.0)};
  x.for_each([&](size_t row, size_t col, double value) {
    auto& cell = seen.cells[row * x.cols() + col];
    if (std::isnan(value)) {
      cell = nullptr;
    } else if (sdk::holds_strings(x.kind(col))) {
      cell = std::string(sdk::view(x.levels(col)[static_cast<size_t>(value)]));
    } else {
      cell = value;
    }
  });
  for (size_t col = 0; col < x.cols(); ++col) {
    for (const fw_string level : x.levels(col)) seen.levels.emplace_back(sdk::view(level));
  }
  return seen;
}

template <class Self, bool kIsStep>
struct Probe {
  static Self fit(sdk::Params params, const sdk::Dataset& train, const sdk::Context& context) {
    Sighting seen = look_at(train.x, kIsStep);
    seen.y.assign(train.y.begin(), train.y.end());
    seen.weights.assign(train.weights.begin(), train.weights.end());
    const auto folds = static_cast<uint32_t>(params["inner_folds"].count());
    std::vector<sdk::Split> splits;
    if (folds > 0)
      splits = folds == 1 ? std::vector{context.holdout(0.25)} : context.folds(folds, true, true);
    for (const auto& [fitted, tested] : splits) {
      seen.splits.push_back({{fitted.begin(), fitted.end()}, {tested.begin(), tested.end()}});
    }
    Self model;
    model.fitted_on = std::make_shared<Sighting>(std::move(seen));
    const std::lock_guard lock(sightings_mutex);
    sightings.fits.push_back(model.fitted_on);
    return model;
  }

  void record(const sdk::Matrix& x) const {
    Sighting seen = look_at(x, kIsStep);
    seen.fitted_on = fitted_on;
    const std::lock_guard lock(sightings_mutex);
    sightings.predictions.push_back(std::make_shared<Sighting>(std::move(seen)));
  }

  template <class Archive>
  void state(Archive& /*archive*/) {}

  std::shared_ptr<const Sighting> fitted_on;
};

template <bool kClassifies>
struct ProbeEstimator : Probe<ProbeEstimator<kClassifies>, false> {
  static constexpr std::array manifest{
      kProbeManifest, kClassifies ? R"({"name": "ProbeClassifier", "kind": "classifier"})"
                                  : R"({"name": "ProbeRegressor", "kind": "regressor"})"};

  void predict(const sdk::Matrix& x, const sdk::Predictions& out,
               const sdk::Context& /*context*/) const {
    this->record(x);
    for (size_t row = 0; row < x.rows(); ++row) out.set_value(row, 0);
  }
};

struct ProbeStep : Probe<ProbeStep, true> {
  static constexpr std::array manifest{kProbeManifest,
                                       R"({"name": "ProbeStep", "kind": "transformer"})"};

  void transform(const sdk::Matrix& x, const sdk::Output& out,
                 const sdk::Context& /*context*/) const {
    record(x);
    static_cast<void>(out.copy(x));
  }

  static void columns(const sdk::Shape& input, const sdk::Columns& out) {
    for (size_t col = 0; col < input.cols(); ++col) out.add(input.name(col), input.kind(col));
  }
};

}  // namespace

std::vector<double> Sighting::column(size_t col) const {
  std::vector<double> values;
  for (size_t i = col; i < cells.size(); i += cols) values.push_back(cells[i]);
  return values;
}

Sightings take_sightings() {
  const std::lock_guard lock(sightings_mutex);
  return std::exchange(sightings, {});
}

const fw_plugin* probe_plugin() {
  return sdk::plugin<ProbeEstimator<true>, ProbeEstimator<false>, ProbeStep>("probes", "1");
}

}  // namespace foldwise::testing
