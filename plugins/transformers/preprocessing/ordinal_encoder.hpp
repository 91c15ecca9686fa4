// Each category as its number.
#pragma once

#include "columns/cells.hpp"
#include "preprocessing/categories.hpp"

namespace foldwise::preprocessing {

using namespace sdk;
using namespace columns;

class OrdinalEncoder {
 public:
  static constexpr std::array manifest{kEncoderManifest, kRareCategoriesManifest, R"json({
    "name": "OrdinalEncoder",
    "doc": "Numbers each column's categories from 0.",
    "differences": [
      "By default an unseen category becomes -1 instead of failing.",
      "Numeric categories that are given need not be sorted."],
    "params": {
      "handle_unknown": {"choices": ["error", "use_encoded_value"], "default": "use_encoded_value",
        "doc": "An unseen category fails, or becomes unknown_value."},
      "unknown_value": {"type": ["null", "int"], "choices": ["nan"], "default": null,
        "when": {"handle_unknown": ["use_encoded_value"]},
        "doc": "The number of an unseen category; -1 if null."},
      "encoded_missing_value": {"type": ["null", "int"], "choices": ["nan"], "default": "nan",
        "doc": "The number of a missing cell, if the training rows have any."}}})json"};

  static OrdinalEncoder fit(Params params, const Dataset& train, const Context& context) {
    const Matrix& x = train.x;
    const auto number = [](Value value) { return value.is_number() ? value.number() : NAN; };
    OrdinalEncoder model;
    model.throws_on_unknown_ = params["handle_unknown"] == "error";
    model.unknown_ = params["unknown_value"].is_null() ? -1 : number(params["unknown_value"]);
    model.missing_ = number(params["encoded_missing_value"]);
    model.features_ = learn_categories(x, params["categories"], context);
    for (size_t j = 0; j < x.cols(); ++j) {
      context.check_stop();
      Categories& feature = model.features_[j];
      feature.merge_rare(x, j, params["min_frequency"], params["max_categories"], true);
      const bool has_missing = feature.missing() != Categories::kUnknown;
      // scikit-learn does not count the merged category's number as taken.
      const size_t used_code_count =
          feature.size() - (has_missing ? 1 : 0) - (feature.rare() != Categories::kUnknown ? 1 : 0);
      const auto require_unused_code = [&](const std::string& name, double value) {
        if (!(value >= 0 && value < static_cast<double>(used_code_count))) return;
        throw Failure(name + " is already the number of a category of " + describe_column(x, j));
      };
      require_unused_code("unknown_value", model.unknown_);
      if (has_missing) require_unused_code("encoded_missing_value", model.missing_);
    }
    return model;
  }

  void transform(const Matrix& x, const Output& out, const Context& context) const {
    if (throws_on_unknown_) throw_if_unknown(features_, x);
    const DenseOutput dense = out.dense(x.cols());
    const std::vector<CodeReader> codes = make_code_readers(features_, x);
    runtime::parallel_for_elements(context, x.rows(), x.cols(), 2,
                                   [&](size_t j, size_t i, size_t end) {
                                     const int32_t missing = features_[j].missing();
                                     for (; i < end; ++i) {
                                       const int32_t code = codes[j][i];
                                       dense.column(j)[i] = code == Categories::kUnknown ? unknown_
                                                            : code == missing            ? missing_
                                                                                         : code;
                                     }
                                   });
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(features_, throws_on_unknown_, unknown_, missing_);
  }

  void restore(const Shape& input) const { require_categories(features_, input); }

 private:
  std::vector<Categories> features_;
  bool throws_on_unknown_ = false;
  double unknown_ = -1;
  double missing_ = NAN;
};

}  // namespace foldwise::preprocessing
