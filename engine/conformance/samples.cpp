#include "engine/conformance/samples.hpp"

#include <algorithm>
#include <cmath>
#include <foldwise/sdk/random.hpp>

#include "engine/data/matrix/slice.hpp"

namespace foldwise::conformance {
namespace {

constexpr size_t kTestRows = 21;

// `signal`, in [0, 1), is what the target depends on. Numbers have few levels, so that they tie,
// and no exact binary form, so that their sum depends on its order.
double draw_number(sdk::Random& random, size_t col, double signal) {
  const double lean = col % 3 == 0 ? signal : col % 3 == 1 ? 1 - signal : 0.5;
  return random.uniform() < 0.3 ? 0 : 0.13 * std::floor(20 * (lean + random.uniform()));
}

std::string draw_words(sdk::Random& random, size_t count, size_t choices, double signal) {
  std::string words;
  for (size_t i = 0; i < count; ++i) {
    const auto word = static_cast<size_t>((signal + random.uniform()) / 2 * choices);
    words += fmt::format("{}word{}", i > 0 ? " " : "", word);
  }
  return words;
}

void fill_column(MatrixBuffer& buffer, size_t col, const SampleConfig& config,
                 const std::vector<double>& signals) {
  sdk::Random random(col);
  double* values = buffer.column(col);
  std::vector<std::string> strings;
  for (size_t row = 0; row < buffer.rows; ++row) {
    const double signal = signals[row];
    values[row] = config.constant ? 1 : draw_number(random, col, signal);
    if (config.kind == FW_KIND_DATE) values[row] = std::round(1.7e9 + 1e7 * values[row]);
    if (!sdk::holds_strings(config.kind)) continue;
    strings.push_back(config.constant               ? "word"
                      : config.kind == FW_KIND_TEXT ? draw_words(random, 3 + row % 4, 20, signal)
                                                    : draw_words(random, 1, 4, signal));
  }
  if (!strings.empty()) {
    std::vector<std::string> levels = strings;
    std::sort(levels.begin(), levels.end());
    levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
    for (size_t row = 0; row < buffer.rows; ++row) {
      values[row] = static_cast<double>(
          std::lower_bound(levels.begin(), levels.end(), strings[row]) - levels.begin());
    }
    buffer.set_levels(col, Levels::own(std::move(levels)));
  }
  for (size_t row = col % 7; config.missing && row < buffer.rows; row += 7)
    values[row] = std::nan("");
}

MatrixBuffer to_sparse(const MatrixBuffer& dense) {
  MatrixBuffer buffer = MatrixBuffer::sparse(dense.rows, dense.cols, dense.rows * dense.cols);
  int64_t next = buffer.row_starts[0] = 0;
  for (size_t row = 0; row < dense.rows; ++row) {
    for (size_t col = 0; col < dense.cols; ++col) {
      if (dense.column(col)[row] == 0) continue;
      buffer.indices[next] = static_cast<int32_t>(col);
      buffer.values[next++] = dense.column(col)[row];
    }
    buffer.row_starts[row + 1] = next;
  }
  return buffer;
}

}  // namespace

std::string SampleConfig::describe() const {
  constexpr std::array kKinds{"number", "category", "text", "date"};
  return fmt::format("{} x {} {}{}{} cells{}, {}", rows, cols, constant ? "constant " : "",
                     sparse ? "sparse " : "", kKinds[kind], missing ? ", some missing" : "",
                     classes > 0 ? fmt::format("{} classes", classes) : "regression");
}

Sample::Sample(const SampleConfig& requested) : config(requested) {
  const size_t rows = config.rows + kTestRows;
  sdk::Random random(rows);
  std::vector<double> signals(rows);
  for (size_t row = 0; row < rows; ++row) {
    const size_t steps = std::max<size_t>(config.classes, 1);
    const auto label = static_cast<double>(row % steps);
    signals[row] = (label + random.uniform()) / static_cast<double>(steps);
    targets.y.push_back(config.classes > 0 ? label : config.constant ? 1 : 1 + 4 * signals[row]);
  }
  targets.y.resize(config.rows);
  Classes labels;
  while (labels.size() < config.classes) labels.push_back(std::to_string(labels.size()));
  if (!labels.empty()) targets.classes = std::make_shared<Classes>(std::move(labels));

  Schema::Builder schema;
  MatrixBuffer buffer = MatrixBuffer::dense(rows, config.cols);
  for (size_t col = 0; col < config.cols; ++col) {
    schema.add(fmt::format("x{}", col), config.kind);
    fill_column(buffer, col, config, signals);
  }
  const Frame all(schema.build(), config.sparse ? to_sparse(buffer) : std::move(buffer),
                  config.missing);
  const Rows numbers = make_row_range(rows);
  train = take_rows(all, std::span(numbers).first(config.rows));
  test = take_rows(all, std::span(numbers).last(kTestRows));
}

std::vector<SampleConfig> list_sample_configs(const Descriptor& component) {
  std::vector<SampleConfig> layouts{{}};
  if (component.has_ability(Ability::kStrings)) {
    layouts.push_back({FW_KIND_CATEGORY, 3});
    layouts.push_back({FW_KIND_TEXT, 1});
  }
  if (!component.is_estimator()) layouts.push_back({FW_KIND_DATE, 1});
  if (component.has_ability(Ability::kSparse)) layouts.push_back({.sparse = true});

  std::vector<size_t> tasks{3, component.kind == ComponentKind::kClassifier ? 2U : 0U};
  if (component.kind == ComponentKind::kRegressor) tasks = {0};
  std::vector<SampleConfig> configs;
  for (const bool missing : {false, true}) {
    if (missing && !component.has_ability(Ability::kMissing)) continue;
    for (SampleConfig config : layouts) {
      config.missing = missing;
      for (const size_t classes : tasks) {
        config.classes = classes;
        configs.push_back(config);
      }
    }
  }
  return configs;
}

}  // namespace foldwise::conformance
