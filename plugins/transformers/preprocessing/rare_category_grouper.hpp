// Replaces rare and unseen categories with one shared category, and stores only the others.
#pragma once

#include "columns/cells.hpp"
#include "preprocessing/categories.hpp"
#include "preprocessing/passthrough.hpp"

namespace foldwise::preprocessing {

class RareCategoryGrouper {
 public:
  static constexpr const char* manifest = R"json({
    "name": "RareCategoryGrouper", "kind": "transformer", "ours": true,
    "doc": "Replaces rare and unseen categories with \"(rare)\", or in a column of numbers with the integer below those kept, so that neither it nor a later step stores them. Missing cells stay missing.",
    "abilities": ["missing", "strings", "stores_levels"],
    "params": {
      "min_frequency": {"type": "int", "range": "[1, inf)", "default": 2,
        "doc": "Categories with fewer training rows are replaced."}}})json";

  static RareCategoryGrouper fit(Params params, const Dataset& train, const Context& context) {
    const Matrix& x = train.x;
    const size_t min_frequency = params["min_frequency"].count();
    RareCategoryGrouper model;
    model.features_.resize(x.cols());
    runtime::parallel_for_each(context, x.cols(), 2 * x.values().size(), [&](size_t j) {
      model.features_[j] = Categories::learn_frequent(x, j, min_frequency);
    });
    return model;
  }

  void transform(const Matrix& x, const Output& out, const Context& context) const {
    const DenseOutput dense = out.dense(x.cols());
    runtime::parallel_for_each(context, x.cols(), 2 * x.values().size(), [&](size_t j) {
      if (holds_strings(x.kind(j))) {
        out.set_levels(j, group_levels(x, j, dense.column(j)));
      } else {
        group_numbers(x, j, dense.column(j));
      }
    });
  }

  static void columns(const Shape& input, const Columns& out) { Passthrough::columns(input, out); }

  template <class Archive>
  void state(Archive& archive) {
    archive(features_);
  }

  void restore(const Shape& input) const { require_categories(features_, input); }

 private:
  static constexpr std::string_view kRareLevel = "(rare)";

  // Returns the output's levels, in byte order, which the values written to `output` index.
  std::vector<fw_string> group_levels(const Matrix& x, size_t col, std::span<double> output) const {
    const auto input_levels = x.levels(col);
    std::vector<fw_string> levels;
    std::vector<double> output_index(input_levels.size(), -1);
    size_t rare_index = 0;
    for (size_t k = 0; k < input_levels.size(); ++k) {
      const std::string_view level = view(input_levels[k]);
      if (level == kRareLevel || features_[col].find_string_code(level) == Categories::kUnknown)
        continue;
      output_index[k] = static_cast<double>(levels.size());
      levels.push_back(input_levels[k]);
      if (level < kRareLevel) rare_index = levels.size();
    }
    if (levels.size() < input_levels.size()) {
      levels.insert(levels.begin() + static_cast<ptrdiff_t>(rare_index), lend(kRareLevel));
      const auto rare = static_cast<double>(rare_index);
      for (double& index : output_index) index = index < 0 ? rare : index + (index >= rare ? 1 : 0);
    }
    std::ranges::transform(x.column(col), output.begin(), [&](double element) {
      return std::isnan(element) ? element : output_index[static_cast<size_t>(element)];
    });
    return levels;
  }

  void group_numbers(const Matrix& x, size_t col, std::span<double> output) const {
    const Categories& feature = features_[col];
    const double rare = feature.numbers().empty() ? -1 : std::ceil(feature.numbers().front()) - 1;
    std::ranges::transform(x.column(col), output.begin(), [&](double element) {
      return std::isnan(element) || feature.find_number_code(element) != Categories::kUnknown
                 ? element
                 : rare;
    });
  }

  std::vector<Categories> features_;
};

}  // namespace foldwise::preprocessing
