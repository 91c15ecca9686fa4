// Fills each column's missing values with one value.
#pragma once

#include <optional>

#include "columns/statistics.hpp"
#include "preprocessing/categories.hpp"
#include "preprocessing/quantiles.hpp"

namespace foldwise::preprocessing {

using namespace sdk;
using namespace columns;

class SimpleImputer {
 public:
  static constexpr const char* manifest = R"json({
    "name": "SimpleImputer", "kind": "transformer", "agreement": "exactly",
    "doc": "Fills missing cells with their column's mean, median or mode, or with a constant.",
    "abilities": ["sparse", "missing", "strings", "stores_levels"],
    "differences": [
      "keep_empty_features defaults to true, so every fold has the same columns.",
      "A cell that is missing in the table is filled whatever missing_values is.",
      "Beside string columns, a string fill_value leaves numeric columns as they are."],
    "params": {
      "missing_values": {"type": ["null", "float", "string"], "default": null,
        "doc": "A value that also stands for missing, such as -1 or \"?\"."},
      "strategy": {"choices": ["mean", "median", "most_frequent", "constant"], "default": "mean",
        "doc": "What to fill with. Strings need most_frequent or constant."},
      "fill_value": {"type": ["null", "float", "string"], "default": null,
        "when": {"strategy": ["constant"]},
        "doc": "The constant; if null, 0 for numbers and \"missing_value\" for strings."},
      "copy": {"type": "bool", "default": true, "role": "inert", "doc": "Has no effect."},
      "add_indicator": {"type": "bool", "default": false,
        "doc": "Add a column of 0 and 1 for each column with gaps in the training rows."},
      "keep_empty_features": {"type": "bool", "default": true,
        "doc": "Keep a column that has no values, filled with the constant."}}})json";

  static SimpleImputer fit(Params params, const Dataset& train, const Context& context) {
    const Matrix& x = train.x;
    SimpleImputer model;
    const Value marker = params["missing_values"];
    if (marker.is_number()) model.marker_ = marker.number();
    if (marker.is_string() && marker != "nan") model.marker_string_ = marker.text();
    const Value strategy = params["strategy"];
    const Value constant = params["fill_value"];
    check_kinds(x, strategy, constant);

    model.fill_numbers_.resize(x.cols());
    model.fill_strings_.resize(x.cols());
    // Without a marker, a mean or a constant needs no copy of the values.
    const bool uses_moments_only = (strategy == "mean" || strategy == "constant") &&
                                   std::isnan(model.marker_) && model.marker_string_.empty();
    std::vector<Moments> columns =
        uses_moments_only ? column_moments(x, context) : std::vector<Moments>(x.cols());
    const auto by_column = uses_moments_only ? std::nullopt : std::optional<ByColumn>(x);
    runtime::parallel_for_each(
        context, x.cols(), uses_moments_only ? x.cols() : 5 * x.values().size(), [&](size_t j) {
          std::vector<double> values;
          if (!uses_moments_only) {
            values = collect_non_missing_values((*by_column)[j]);
            if (const double missing_marker = model.get_missing_marker(x, j);
                !std::isnan(missing_marker))
              std::erase(values, missing_marker);
            columns[j] = strategy == "mean" ? compute_moments(values)
                                            : Moments{static_cast<double>(values.size())};
          }
          const bool is_constant = columns[j].count == 0 || strategy == "constant";
          if (holds_strings(x.kind(j))) {
            model.fill_strings_[j] =
                is_constant
                    ? format_fill_constant(constant)
                    : std::string(view(x.levels(j)[static_cast<size_t>(compute_mode(values))]));
          } else if (is_constant) {
            model.fill_numbers_[j] = constant.is_null()     ? 0
                                     : constant.is_string() ? NAN
                                                            : constant.number();
          } else {
            model.fill_numbers_[j] = strategy == "mean"     ? columns[j].mean
                                     : strategy == "median" ? compute_median(values)
                                                            : compute_mode(values);
          }
        });

    const bool keep_empty_features = params["keep_empty_features"].flag();
    const bool add_indicator = params["add_indicator"].flag();
    for (uint32_t j = 0; j < x.cols(); ++j) {
      if (columns[j].count > 0 || keep_empty_features) model.output_columns_.push_back(j);
      if (columns[j].count < x.rows() && add_indicator) model.indicator_columns_.push_back(j);
    }
    return model;
  }

  void transform(const Matrix& x, const Output& out, const Context& context) const {
    if (x.sparse()) return transform_sparse(x, out, context);
    const DenseOutput dense = out.dense(output_columns_.size() + indicator_columns_.size());
    runtime::parallel_for_elements(
        context, x.rows(), output_columns_.size(), 1, [&](size_t k, size_t begin, size_t end) {
          const size_t j = output_columns_[k];
          if (holds_strings(x.kind(j))) return;
          replace_missing(x.column(j).subspan(begin, end - begin), marker_, fill_numbers_[j],
                          dense.column(k).subspan(begin));
        });
    for (size_t k = 0; k < output_columns_.size(); ++k) {
      if (!holds_strings(x.kind(output_columns_[k]))) continue;
      context.check_stop();
      out.set_levels(k, impute_strings(x, output_columns_[k], dense.column(k)));
    }
    runtime::parallel_for_each(
        context, indicator_columns_.size(), x.rows() * indicator_columns_.size(), [&](size_t k) {
          const double marker = get_missing_marker(x, indicator_columns_[k]);
          std::ranges::transform(
              x.column(indicator_columns_[k]), dense.column(output_columns_.size() + k).begin(),
              [=](double element) { return is_missing(element, marker) ? 1.0 : 0.0; });
        });
  }

  void columns(const Shape& input, const Columns& out) const {
    for (const size_t j : output_columns_) out.add(input.name(j), input.kind(j));
    for (const size_t j : indicator_columns_)
      out.add("missingindicator_" + std::string(input.name(j)));
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(marker_, marker_string_, fill_numbers_, fill_strings_, output_columns_,
            indicator_columns_);
  }

  void restore(const Shape& input) const {
    require_state(fill_numbers_.size() == input.cols() && fill_strings_.size() == input.cols() &&
                  are_valid_column_indices(output_columns_, input.cols()) &&
                  are_valid_column_indices(indicator_columns_, input.cols()));
  }

  void attributes(const Attributes& out) const { out.add("statistics", fill_numbers_); }

 private:
  static void check_kinds(const Matrix& x, Value strategy, Value constant) {
    bool any_strings = false;
    for (size_t j = 0; j < x.cols(); ++j) {
      any_strings |= holds_strings(x.kind(j));
      if (any_strings && (strategy == "mean" || strategy == "median")) {
        throw Failure(describe_column(x, j) + " holds strings, which have no " +
                      std::string(strategy.text()) + R"(; use "most_frequent" or "constant")");
      }
    }
    if (constant.is_string() && !any_strings && x.cols() > 0) {
      throw Failure("fill_value is a string, but " + describe_column(x, 0) + " holds numbers");
    }
  }

  static std::string format_fill_constant(Value constant) {
    if (constant.is_number()) return format_number(constant.number(), constant.is_int());
    return std::string(constant.is_null() ? "missing_value" : constant.text());
  }

  static bool is_missing(double element, double marker) {
    return std::isnan(element) || element == marker;
  }

  static void replace_missing(std::span<const double> from, double marker, double fill,
                              std::span<double> to) {
    for (size_t i = 0; i < from.size(); ++i) to[i] = is_missing(from[i], marker) ? fill : from[i];
  }

  // The value that marks a missing entry in this column; NaN if there is none.
  [[nodiscard]] double get_missing_marker(const Matrix& x, size_t col) const {
    if (!holds_strings(x.kind(col))) return marker_;
    if (marker_string_.empty()) return NAN;
    const auto levels = x.levels(col);
    const auto found = std::ranges::lower_bound(levels, marker_string_, {}, view);
    const bool occurs = found != levels.end() && view(*found) == marker_string_;
    return occurs ? static_cast<double>(found - levels.begin()) : NAN;
  }

  // Returns the filled column's levels, which gain the fill and lose the marker.
  [[nodiscard]] std::vector<fw_string> impute_strings(const Matrix& x, size_t col,
                                                      std::span<double> to) const {
    const auto from = x.column(col);
    const double marker = get_missing_marker(x, col);
    std::vector<fw_string> levels(x.levels(col).begin(), x.levels(col).end());
    if (std::ranges::none_of(from, [=](double element) { return is_missing(element, marker); })) {
      std::ranges::copy(from, to.begin());
      return levels;
    }
    if (!std::isnan(marker)) levels.erase(levels.begin() + static_cast<ptrdiff_t>(marker));
    const std::string_view word = fill_strings_[col];
    const auto position = std::ranges::lower_bound(levels, word, {}, view);
    const auto fill = static_cast<double>(position - levels.begin());
    const bool is_new = position == levels.end() || view(*position) != word;
    if (is_new) levels.insert(position, lend(word));
    for (size_t i = 0; i < from.size(); ++i) {
      const double level = from[i] - (from[i] > marker ? 1 : 0);
      to[i] = is_missing(from[i], marker) ? fill : level + (is_new && level >= fill ? 1 : 0);
    }
    return levels;
  }

  void transform_sparse(const Matrix& x, const Output& out, const Context& context) const {
    if (marker_ == 0) throw Failure("missing_values cannot be 0 when the input is sparse");
    const size_t entries = x.values().size();
    const size_t missing_count = std::ranges::count_if(
        x.values(), [&](double element) { return is_missing(element, marker_); });
    const SparseOutput csr =
        out.sparse(output_columns_.size() + indicator_columns_.size(), entries + missing_count);
    size_t nonzero_count = 0;
    const auto append_entry = [&](std::span<const uint32_t> column_list, size_t first, uint32_t j,
                                  double value) {
      const auto found = column_list.size() == x.cols() ? column_list.begin() + j
                                                        : std::ranges::lower_bound(column_list, j);
      if (found == column_list.end() || *found != j) return;
      csr.indices[nonzero_count] = static_cast<int32_t>(first + (found - column_list.begin()));
      csr.values[nonzero_count++] = value;
    };
    csr.row_starts[0] = 0;
    for (size_t i = 0; i < x.rows(); ++i) {
      const auto [indices, elements] = x.row(i);
      for (size_t k = 0; k < elements.size(); ++k) {
        append_entry(output_columns_, 0, indices[k],
                     is_missing(elements[k], marker_) ? fill_numbers_[indices[k]] : elements[k]);
      }
      for (size_t k = 0; k < elements.size(); ++k) {
        if (is_missing(elements[k], marker_))
          append_entry(indicator_columns_, output_columns_.size(), indices[k], 1);
      }
      csr.row_starts[i + 1] = static_cast<int64_t>(nonzero_count);
    }
    context.add_work(4.0 * static_cast<double>(entries));
  }

  double marker_ = NAN;
  std::string marker_string_;
  std::vector<double> fill_numbers_;       // for numeric columns
  std::vector<std::string> fill_strings_;  // for string columns
  std::vector<uint32_t> output_columns_;
  std::vector<uint32_t> indicator_columns_;
};

}  // namespace foldwise::preprocessing
