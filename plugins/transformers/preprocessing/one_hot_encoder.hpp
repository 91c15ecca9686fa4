// One column of zeros and ones for each category.
#pragma once

#include "preprocessing/categories.hpp"
#include "preprocessing/indicators.hpp"

namespace foldwise::preprocessing {

using namespace sdk;
using namespace columns;

class OneHotEncoder {
 public:
  static constexpr std::array manifest{kEncoderManifest, kRareCategoriesManifest, R"json({
    "name": "OneHotEncoder",
    "doc": "Makes a column of 0 and 1 for each category. Missing is a category of its own.",
    "differences": [
      "handle_unknown defaults to \"infrequent_if_exist\", so an unseen category does not fail.",
      "Numeric categories that are given need not be sorted."],
    "params": {
      "drop": {"type": ["null", "list"], "choices": ["first", "if_binary"], "default": null,
        "items": {"type": ["null", "float", "string"]},
        "doc": "The category of each column that gets no output."},
      "sparse_output": {"type": "bool", "default": true, "doc": "Give a sparse matrix."},
      "handle_unknown": {"choices": ["error", "ignore", "infrequent_if_exist", "warn"],
        "default": "infrequent_if_exist",
        "doc": "An unseen category fails, is all zeros, or joins the rare ones if there are any."},
      "feature_name_combiner": {"choices": ["concat"], "default": "concat",
        "doc": "Outputs are named column_category."}}})json"};

  static OneHotEncoder fit(Params params, const Dataset& train, const Context& context) {
    const Matrix& x = train.x;
    const Value drop = params["drop"];
    if (drop.is_list() && drop.size() != x.cols()) {
      throw Failure("drop has " + std::to_string(drop.size()) + " categories for " +
                    std::to_string(x.cols()) + " columns");
    }
    OneHotEncoder model;
    const Value unknown = params["handle_unknown"];
    model.throws_on_unknown_ = unknown == "error";
    model.warns_on_unknown_ = unknown == "warn";
    model.unknown_is_rare_ = unknown != "ignore";
    model.sparse_ = params["sparse_output"].flag();
    model.features_ = learn_categories(x, params["categories"], context);
    for (size_t j = 0; j < x.cols(); ++j) {
      context.check_stop();
      model.features_[j].merge_rare(x, j, params["min_frequency"], params["max_categories"], false);
      model.dropped_codes_.push_back(find_dropped_code(model.features_[j], drop, x, j));
    }
    model.compute_output_offsets();
    return model;
  }

  void transform(const Matrix& x, const Output& out, const Context& context) const {
    if (throws_on_unknown_) throw_if_unknown(features_, x);
    for (size_t j = 0; j < x.cols() && warns_on_unknown_; ++j) {
      const std::string unknown = features_[j].describe_first_unknown(x, j);
      if (!unknown.empty()) context.warn("unknown_category", unknown);
    }
    const std::vector<CodeReader> codes = make_code_readers(features_, x);
    write_indicators(x.rows(), output_offsets_, sparse_, out, context, [&](size_t row, size_t j) {
      int32_t code = codes[j][row];
      if (code == Categories::kUnknown && unknown_is_rare_) code = features_[j].rare();
      return code == dropped_codes_[j] ? -1 : code - (code > dropped_codes_[j] ? 1 : 0);
    });
  }

  void columns(const Shape& input, const Columns& out) const {
    for (size_t j = 0; j < input.cols(); ++j) {
      const std::string prefix = std::string(input.name(j)) + '_';
      int32_t code = 0;
      for (const std::string& label : features_[j].labels()) {
        if (code++ != dropped_codes_[j]) out.add(prefix + label);
      }
    }
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(features_, dropped_codes_, sparse_, throws_on_unknown_, warns_on_unknown_,
            unknown_is_rare_);
  }

  void restore(const Shape& input) {
    require_categories(features_, input);
    require_state(dropped_codes_.size() == features_.size());
    for (size_t j = 0; j < features_.size(); ++j) {
      require_state(dropped_codes_[j] == kKeepAll ||
                    static_cast<size_t>(dropped_codes_[j]) < features_[j].size());
    }
    compute_output_offsets();
  }

 private:
  static constexpr int32_t kKeepAll = std::numeric_limits<int32_t>::max();

  static int32_t find_dropped_code(const Categories& feature, Value drop, const Matrix& x,
                                   size_t col) {
    if (!drop.is_list()) {
      const bool drops = drop == "first" || (drop == "if_binary" && feature.size() == 2);
      return drops && feature.size() > 0 ? 0 : kKeepAll;
    }
    const int32_t code = feature.find_code(drop.item(col));
    if (code == Categories::kUnknown || code == feature.rare()) {
      throw Failure("the category to drop from " + describe_column(x, col) +
                    (code == Categories::kUnknown ? " is not in the training rows"
                                                  : " is merged with the other rare ones"));
    }
    return code;
  }

  void compute_output_offsets() {
    output_offsets_ = {0};
    for (size_t j = 0; j < features_.size(); ++j) {
      output_offsets_.push_back(output_offsets_.back() + features_[j].size() -
                                (dropped_codes_[j] == kKeepAll ? 0 : 1));
    }
  }

  std::vector<Categories> features_;
  std::vector<int32_t> dropped_codes_;
  bool sparse_ = true;
  bool throws_on_unknown_ = false;
  bool warns_on_unknown_ = false;
  bool unknown_is_rare_ = true;
  std::vector<size_t> output_offsets_;
};

}  // namespace foldwise::preprocessing
