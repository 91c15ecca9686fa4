// The categories of one column, numbered from zero: what every encoder learns first.
#pragma once

#include <cmath>
#include <foldwise/sdk/plugin.hpp>
#include <string>
#include <vector>

namespace foldwise::preprocessing {

// Formats `number` as Python does: as an int if `as_integer` is true and it is integral, otherwise
// as a float.
std::string format_number(double number, bool as_integer);

class Categories {
 public:
  static constexpr int32_t kUnknown = -1;

  // The values that occur, in order, with missing last; or those of `specified`, if that is a list.
  static Categories learn(const sdk::Matrix& x, size_t col, sdk::Value specified);
  // Only the values that occur in at least `min_row_count` rows. Missing is not a category.
  static Categories learn_frequent(const sdk::Matrix& x, size_t col, size_t min_row_count);

  // Merges the rare categories into one, which comes last. If `keep_missing_separate`, missing is
  // never rare, does not count towards `max_categories` and follows the merged category.
  void merge_rare(const sdk::Matrix& x, size_t col, sdk::Value min_frequency,
                  sdk::Value max_categories, bool keep_missing_separate);

  [[nodiscard]] size_t size() const { return static_cast<size_t>(size_); }
  // These codes are kUnknown if there is no such category.
  [[nodiscard]] int32_t missing() const { return missing_; }
  [[nodiscard]] int32_t rare() const { return rare_; }
  [[nodiscard]] int32_t find_code(sdk::Value value) const;
  [[nodiscard]] int32_t find_string_code(std::string_view word) const;
  [[nodiscard]] int32_t find_number_code(double number) const;

  // The known values of a numeric column, ascending.
  [[nodiscard]] std::span<const double> numbers() const { return numbers_; }

  // For each code, the suffix of its output column name.
  [[nodiscard]] std::vector<std::string> labels() const;

  // Returns a message that describes the column's first value with no category; empty if there is
  // none.
  [[nodiscard]] std::string describe_first_unknown(const sdk::Matrix& x, size_t col) const;

  template <class Archive>
  void state(Archive& archive) {
    archive(strings_, numbers_, codes_, size_, missing_, rare_);
  }

  [[nodiscard]] bool is_valid() const;

 private:
  friend class CodeReader;

  [[nodiscard]] std::vector<double> count_rows(const sdk::Matrix& x, size_t col) const;
  void collect_observed(const sdk::Matrix& x, size_t col);
  void assign_specified(const sdk::Matrix& x, size_t col, sdk::Value specified);

  // One of these two holds the known values, ascending, and `codes_` gives the category of each.
  std::vector<std::string> strings_;
  std::vector<double> numbers_;
  std::vector<int32_t> codes_;
  int32_t size_ = 0;
  int32_t missing_ = kUnknown;
  int32_t rare_ = kUnknown;
};

// Maps each row of one column to its category code.
class CodeReader {
 public:
  CodeReader(const Categories& categories, const sdk::Matrix& x, size_t col);

  int32_t operator[](size_t row) const {
    const double element = elements_[row];
    if (codes_by_level_.empty())
      return std::isnan(element) ? categories_->missing_ : categories_->find_number_code(element);
    return codes_by_level_[static_cast<int32_t>(element < level_count_ ? element : level_count_)];
  }

 private:
  const Categories* categories_;
  const double* elements_;
  double level_count_;
  std::vector<int32_t> codes_by_level_;  // for strings; the last is for a missing value
};

// The codes of every column.
std::vector<CodeReader> make_code_readers(std::span<const Categories> features,
                                          const sdk::Matrix& x);

// Categories::learn for every column, where `specified` is "auto" or holds a list for each.
std::vector<Categories> learn_categories(const sdk::Matrix& x, sdk::Value specified,
                                         const sdk::Context& context);

// Throws for the first value with no category, as handle_unknown="error" requires.
void throw_if_unknown(std::span<const Categories> features, const sdk::Matrix& x);

// Rejects stored categories that do not suit the input or could index out of range.
void require_categories(std::span<const Categories> features, const sdk::Shape& input);

inline constexpr const char* kEncoderManifest = R"json({
  "kind": "transformer", "agreement": "exactly",
  "abilities": ["missing", "strings", "stores_levels"],
  "params": {
    "categories": {"type": "list", "choices": ["auto"], "default": "auto",
      "items": {"type": "list", "items": {"type": ["null", "float", "string"]}},
      "doc": "Each column's categories in order, with null for missing; else those seen."}}})json";

inline constexpr const char* kRareCategoriesManifest = R"json({"params": {
  "min_frequency": {"type": ["null", "int", "float"], "range": "(0, 1)", "int_range": "[1, inf)",
    "default": null, "doc": "Categories with fewer rows, or a smaller share, are merged."},
  "max_categories": {"type": ["null", "int"], "range": "[1, inf)", "default": null,
    "doc": "The most categories per column; the rarest are merged into one of them."},
  "dtype": {"type": "string", "default": "float64", "role": "inert",
    "doc": "Has no effect."}}})json";

}  // namespace foldwise::preprocessing
