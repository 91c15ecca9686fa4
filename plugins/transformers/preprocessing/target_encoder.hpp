// Each category as the target's mean within it, shrunk towards the overall mean (Micci-Barreca,
// 2001). No training row's encoding depends on its own target.
#pragma once

#include <numeric>

#include "columns/cells.hpp"
#include "preprocessing/categories.hpp"

namespace foldwise::preprocessing {

using namespace sdk;
using namespace columns;

// The encodings that `rows` give: for each target (the number, or each class's indicator), one per
// category and then the overall mean, which unseen categories get. A negative `smooth` selects
// empirical Bayes smoothing.
inline std::vector<double> compute_smoothed_means(const Dataset& train,
                                                  std::span<const int32_t> rows,
                                                  std::span<const uint32_t> codes,
                                                  size_t categories, double smooth) {
  const size_t stride = categories + 1;
  const bool is_classification = !train.classes.empty();
  std::vector<double> counts(stride);
  std::vector<double> table(stride * std::max<size_t>(train.classes.size(), 1));
  for (const int32_t i : rows) {
    ++counts[codes[i]];
    table[(is_classification ? train.label(i) * stride : 0) + codes[i]] +=
        is_classification ? 1 : train.y[i];
  }
  if (train.classes.size() == 2) table.erase(table.begin(), table.begin() + stride);

  const auto n = static_cast<double>(rows.size());
  std::vector<double> squares(stride);  // of the distances from each category's mean
  for (size_t start = 0; start < table.size(); start += stride) {
    const std::span<double> sums = std::span(table).subspan(start, stride);
    const double mean = std::accumulate(sums.begin(), sums.end(), 0.0) / n;
    double variance = is_classification ? mean * (1 - mean) : 0;
    if (!is_classification && smooth < 0) {
      for (const int32_t i : rows) {
        const double within = train.y[i] - sums[codes[i]] / counts[codes[i]];
        squares[codes[i]] += within * within;
        variance += (train.y[i] - mean) * (train.y[i] - mean) / n;
      }
    }
    for (size_t c = 0; c < categories; ++c) {
      if (is_classification) squares[c] = sums[c] * (1 - sums[c] / counts[c]);
      const double prior_rows = smooth < 0 ? squares[c] / counts[c] / variance : smooth;
      const double smoothed_mean = (sums[c] + prior_rows * mean) / (counts[c] + prior_rows);
      sums[c] = std::isnan(smoothed_mean) ? mean : smoothed_mean;  // no rows, or a constant target
    }
    sums[categories] = mean;
  }
  return table;
}

class TargetEncoder {
 public:
  static constexpr std::array manifest{kEncoderManifest, R"json({
    "name": "TargetEncoder",
    "abilities": ["missing", "strings", "cross_fitted", "stores_levels"],
    "doc": "Replaces each category with the target's mean in it, cross-fitted on the training rows.",
    "differences": [
      "The folds honour the spec's group and time, so cv is only their number.",
      "With time, the earliest rows, which no fold predicts, all get their own mean.",
      "The target's type follows from the task, and there is a column for every class of the run."],
    "params": {
      "target_type": {"choices": ["auto", "continuous", "binary", "multiclass"], "default": "auto",
        "doc": "If given, it must agree with the task."},
      "smooth": {"type": "float", "range": "[0, inf)", "choices": ["auto"], "default": "auto",
        "doc": "How many rows the overall mean counts for in each category."},
      "cv": {"type": "int", "range": "[2, 1000000]", "default": 5,
        "doc": "The folds of the cross-fitting."},
      "shuffle": {"type": "bool", "default": true, "doc": "Shuffle the rows before folding."},
      "random_state": {"type": ["null", "int"], "range": "[0, inf)", "default": null,
        "doc": "Seeds the shuffle."}}})json"};

  static TargetEncoder fit_transform(Params params, const Dataset& train, const Output& out,
                                     const Context& context) {
    check_target(params["target_type"], train.classes.size());
    const Matrix& x = train.x;
    const double smooth = params["smooth"].is_number() ? params["smooth"].number() : -1;
    TargetEncoder model;
    for (const fw_string label : train.classes) {
      if (train.classes.size() > 2) model.classes_.emplace_back(view(label));
    }
    model.features_ = learn_categories(x, params["categories"], context);
    model.tables_.resize(x.cols());

    const std::vector<Split> folds =
        context.folds(static_cast<uint32_t>(params["cv"].count()), true, params["shuffle"].flag());
    const std::vector<int32_t> untested_rows = find_untested_rows(folds, x.rows());
    std::vector<int32_t> all_rows(x.rows());
    std::iota(all_rows.begin(), all_rows.end(), 0);
    const DenseOutput dense = out.dense(x.cols() * model.target_count());
    runtime::parallel_for_each(context, x.cols(), 8 * x.values().size(), [&](size_t j) {
      const size_t categories = model.features_[j].size();
      std::vector<uint32_t> codes(x.rows());
      const CodeReader column(model.features_[j], x, j);
      for (size_t i = 0; i < x.rows(); ++i) codes[i] = get_table_index(column[i], categories);
      const auto encode = [&](const Split& split, bool by_category) {
        context.check_stop();
        const std::vector<double> table =
            compute_smoothed_means(train, split.train, codes, categories, smooth);
        for (size_t t = 0; t < model.target_count(); ++t) {
          const std::span<double> elements = dense.column(j * model.target_count() + t);
          const double* const means = &table[t * (categories + 1)];
          for (const int32_t i : split.test)
            elements[i] = means[by_category ? codes[i] : categories];
        }
      };
      runtime::parallel_for_each(context, folds.size(),
                                 3 * folds.size() * x.rows() + 2 * x.rows() * model.target_count(),
                                 [&](size_t fold) { encode(folds[fold], true); });
      if (!untested_rows.empty()) encode({untested_rows, untested_rows}, false);
      model.tables_[j] = compute_smoothed_means(train, all_rows, codes, categories, smooth);
    });
    return model;
  }

  void transform(const Matrix& x, const Output& out, const Context& context) const {
    const DenseOutput dense = out.dense(x.cols() * target_count());
    const std::vector<CodeReader> codes = make_code_readers(features_, x);
    runtime::parallel_for_elements(
        context, x.rows(), x.cols() * target_count(), 2, [&](size_t col, size_t i, size_t end) {
          const size_t j = col / target_count();
          const size_t categories = features_[j].size();
          const double* const means = &tables_[j][col % target_count() * (categories + 1)];
          for (; i < end; ++i)
            dense.column(col)[i] = means[get_table_index(codes[j][i], categories)];
        });
  }

  void columns(const Shape& input, const Columns& out) const {
    for (size_t j = 0; j < input.cols(); ++j) {
      if (classes_.empty()) out.add(input.name(j));
      for (const std::string& label : classes_) out.add(std::string(input.name(j)) + '_' + label);
    }
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(features_, tables_, classes_);
  }

  void restore(const Shape& input) const {
    require_categories(features_, input);
    require_state(tables_.size() == features_.size());
    for (size_t j = 0; j < tables_.size(); ++j) {
      require_state(tables_[j].size() == target_count() * (features_[j].size() + 1));
    }
  }

 private:
  static void check_target(Value type, size_t classes) {
    const std::string actual = classes == 0 ? "continuous" : classes > 2 ? "multiclass" : "binary";
    if (type == "auto" || type == actual) return;
    throw Failure("target_type is \"" + std::string(type.text()) + "\", but the task's target is " +
                  actual + "; change the spec's task, or leave target_type out");
  }

  static std::vector<int32_t> find_untested_rows(std::span<const Split> folds, size_t rows) {
    std::vector<bool> tested(rows);
    for (const Split& fold : folds) {
      for (const int32_t i : fold.test) tested[i] = true;
    }
    std::vector<int32_t> untested_rows;
    for (size_t i = 0; i < rows; ++i) {
      if (!tested[i]) untested_rows.push_back(static_cast<int32_t>(i));
    }
    return untested_rows;
  }

  static uint32_t get_table_index(int32_t code, size_t categories) {
    return static_cast<uint32_t>(code == Categories::kUnknown ? categories : code);
  }

  [[nodiscard]] size_t target_count() const { return std::max<size_t>(classes_.size(), 1); }

  std::vector<Categories> features_;
  std::vector<std::vector<double>> tables_;  // compute_smoothed_means of each column
  std::vector<std::string> classes_;         // empty unless there are more than two
};

}  // namespace foldwise::preprocessing
