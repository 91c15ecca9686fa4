// Ratios, sums and differences of pairs of columns, which give trees oblique splits.
#include <algorithm>
#include <cmath>
#include <foldwise/sdk/plugin.hpp>
#include <limits>
#include <numeric>

namespace foldwise::pairwise {

using namespace sdk;

struct ColumnSummary {
  double mean = 0;
  double deviation = 0;
  double minimum = HUGE_VAL;
  // Fraction of its variance explained by the target, linearly or by class.
  double relevance = 0;
  bool is_non_binary = false;  // it has more than two values
};

ColumnSummary summarise(std::span<const double> column, const Dataset& train) {
  ColumnSummary summary;
  double count = 0;
  double maximum = -HUGE_VAL;
  double target_mean = 0;
  for (size_t row = 0; row < column.size(); ++row) {
    if (std::isnan(column[row])) continue;
    ++count;
    summary.mean += column[row];
    target_mean += train.y[row];
    summary.minimum = std::min(summary.minimum, column[row]);
    maximum = std::max(maximum, column[row]);
  }
  summary.mean /= count;
  target_mean /= count;
  std::vector<std::pair<double, double>> by_class(train.classes.size());  // sum, count
  double squares = 0;
  double product = 0;
  double target_squares = 0;
  for (size_t row = 0; row < column.size(); ++row) {
    if (std::isnan(column[row])) continue;
    const double centred = column[row] - summary.mean;
    summary.is_non_binary |= column[row] > summary.minimum && column[row] < maximum;
    squares += centred * centred;
    product += centred * (train.y[row] - target_mean);
    target_squares += std::pow(train.y[row] - target_mean, 2);
    if (by_class.empty()) continue;
    by_class[train.label(row)].first += centred;
    ++by_class[train.label(row)].second;
  }
  summary.deviation = std::sqrt(squares / count);
  summary.is_non_binary &= summary.deviation > 0;
  double explained =
      by_class.empty() && target_squares > 0 ? product * product / target_squares : 0;
  for (const auto& [sum, size] : by_class) explained += size > 0 ? sum * sum / size : 0;
  summary.relevance = summary.is_non_binary ? explained / squares : 0;
  return summary;
}

struct ColumnPair {
  template <class Archive>
  void state(Archive& archive) {
    archive(first, second, factor);
  }

  // first + factor * second or, if the factor is 0, their ratio.
  [[nodiscard]] double evaluate(double a, double b) const {
    constexpr double kMaxMagnitude = std::numeric_limits<float>::max();
    return std::clamp(factor != 0 ? a + factor * b : a / b, -kMaxMagnitude, kMaxMagnitude);
  }

  uint32_t first = 0;
  uint32_t second = 0;
  double factor = 0;
};

struct PairwiseFeatures {
  static constexpr const char* manifest = R"json({
    "name": "PairwiseFeatures", "kind": "transformer", "ours": true, "abilities": ["missing"],
    "doc": "For each pair of columns with more than two values, gives their ratio if neither is ever negative, and otherwise their sum and difference at equal scale. The output suits trees, and may have missing cells.",
    "params": {
      "max_columns": {"type": "int", "range": "[2, 200]", "default": 10,
        "doc": "The most columns to pair. Those most related to the target are taken."}}})json";

  static PairwiseFeatures fit(Params params, const Dataset& train, const Context& context) {
    std::vector<ColumnSummary> summaries(train.x.cols());
    context.parallel_for(summaries.size(), [&](size_t col) {
      summaries[col] = summarise(train.x.column(col), train);
    });
    std::vector<uint32_t> cols(summaries.size());
    std::iota(cols.begin(), cols.end(), 0);
    std::erase_if(cols, [&](uint32_t col) { return !summaries[col].is_non_binary; });
    std::stable_sort(cols.begin(), cols.end(), [&](uint32_t a, uint32_t b) {
      return summaries[a].relevance > summaries[b].relevance;
    });
    cols.resize(std::min(cols.size(), params["max_columns"].count()));
    std::sort(cols.begin(), cols.end());

    PairwiseFeatures model;
    for (size_t i = 0; i < cols.size(); ++i) {
      for (size_t j = i + 1; j < cols.size(); ++j) {
        const ColumnSummary& a = summaries[cols[i]];
        const ColumnSummary& b = summaries[cols[j]];
        if (a.minimum >= 0 && b.minimum >= 0) {
          model.pairs.push_back({cols[i], cols[j], 0});
          continue;
        }
        for (const double sign : {1, -1})
          model.pairs.push_back({cols[i], cols[j], sign * a.deviation / b.deviation});
      }
    }
    return model;
  }

  void transform(const Matrix& x, const Output& out, const Context& /*context*/) const {
    const DenseOutput dense = out.dense(pairs.size());
    for (size_t p = 0; p < pairs.size(); ++p) {
      const auto first = x.column(pairs[p].first);
      std::transform(first.begin(), first.end(), x.column(pairs[p].second).begin(),
                     dense.column(p).begin(),
                     [pair = pairs[p]](double a, double b) { return pair.evaluate(a, b); });
    }
  }

  void columns(const Shape& input, const Columns& out) const {
    for (const ColumnPair& pair : pairs) {
      const char* sign = pair.factor == 0 ? " / " : pair.factor > 0 ? " + " : " - ";
      out.add(std::string(input.name(pair.first)).append(sign).append(input.name(pair.second)));
    }
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(pairs);
  }

  void restore(const Shape& shape) const {
    for (const ColumnPair& pair : pairs)
      require_state(pair.first < shape.cols() && pair.second < shape.cols());
  }

  std::vector<ColumnPair> pairs;
};

}  // namespace foldwise::pairwise

FOLDWISE_PLUGIN("pairwise", FOLDWISE_VERSION, foldwise::pairwise::PairwiseFeatures)
