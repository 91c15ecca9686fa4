// Reads the parameters, and checks those that refer to columns.
#include "boosting/settings.hpp"

#include <algorithm>
#include <limits>
#include <string>

namespace foldwise::boosting {
namespace {

size_t read_count_or_unlimited(sdk::Value setting) {
  return setting.is_null() ? std::numeric_limits<size_t>::max() : setting.count();
}

size_t find_column(std::string_view name, const sdk::Matrix& x, const std::string& parameter) {
  for (size_t col = 0; col < x.cols(); ++col) {
    if (x.name(col) == name) return col;
  }
  throw sdk::Failure(parameter + " names \"" + std::string(name) + "\", which is not a column");
}

void require_one_per_column(sdk::Value list, const sdk::Matrix& x, const std::string& parameter) {
  if (list.size() == x.cols()) return;
  throw sdk::Failure(parameter + " has " + std::to_string(list.size()) + " items for " +
                     std::to_string(x.cols()) + " columns");
}

std::vector<int8_t> read_monotonic_constraints(sdk::Params params, const sdk::Dataset& train) {
  const sdk::Value setting = params["monotonic_cst"];
  if (setting.is_null()) return {};
  if (train.classes.size() > 2) throw sdk::Failure("monotonic_cst needs at most two classes");
  const sdk::Matrix& x = train.x;
  if (setting.is_list()) require_one_per_column(setting, x, "monotonic_cst");
  const std::vector<bool> categorical = find_categorical_columns(params["categorical_features"], x);
  std::vector<int8_t> signs(x.cols());
  for (size_t k = 0; k < setting.size(); ++k) {
    const size_t col = setting.is_list() ? k : find_column(setting.key(k), x, "monotonic_cst");
    signs[col] = static_cast<int8_t>(setting.item(k).integer());
    if (signs[col] != 0 && categorical[col]) {
      throw sdk::Failure("monotonic_cst constrains \"" + std::string(x.name(col)) +
                         "\", which is categorical");
    }
  }
  return signs;
}

double read_validation_fraction(sdk::Value setting, size_t rows) {
  if (!setting.is_int()) return setting.is_null() ? 0 : setting.number();
  // Half a row less, so that rounding up gives the number asked for.
  return (setting.number() - 0.5) / static_cast<double>(rows);
}

}  // namespace

Settings::Settings(sdk::Params params, const sdk::Dataset& train)
    : learning_rate(params["learning_rate"].number()),
      max_iter(params["max_iter"].count()),
      max_leaf_nodes(read_count_or_unlimited(params["max_leaf_nodes"])),
      max_depth(read_count_or_unlimited(params["max_depth"])),
      min_samples_leaf(std::min(params["min_samples_leaf"].count(), train.rows())),
      l2_regularization(params["l2_regularization"].number()),
      max_features(params["max_features"].number()),
      subsample(params["subsample"].number()),
      colsample_bytree(params["colsample_bytree"].number()),
      min_child_weight(params["min_child_weight"].number()),
      path_smooth(params["path_smooth"].number()),
      cat_smooth(params["cat_smooth"].number()),
      extra_trees(params["extra_trees"].flag()),
      monotonic(read_monotonic_constraints(params, train)),
      early_stopping(params["early_stopping"] == "auto" ? train.rows() > 10'000
                                                        : params["early_stopping"].flag()),
      validation_fraction(read_validation_fraction(params["validation_fraction"], train.rows())),
      n_iter_no_change(params["n_iter_no_change"].count()),
      tol(params["tol"].number()),
      keep_best_iteration(params["keep_best_iteration"].flag()) {
  if (early_stopping && validation_fraction >= 1) {
    throw sdk::Failure("validation_fraction is more than the " + std::to_string(train.rows()) +
                       " training rows");
  }
}

std::vector<bool> find_categorical_columns(sdk::Value setting, const sdk::Matrix& x) {
  std::vector<bool> categorical(x.cols());
  for (size_t k = 0; setting.is_list() && k < setting.size(); ++k) {
    const sdk::Value item = setting.item(k);
    if (item.is_bool()) {
      require_one_per_column(setting, x, "categorical_features");
      categorical[k] = item.flag();
    } else if (item.is_string()) {
      categorical[find_column(item.text(), x, "categorical_features")] = true;
    } else if (item.count() < x.cols()) {
      categorical[item.count()] = true;
    } else {
      throw sdk::Failure("categorical_features names column " + std::to_string(item.count()) +
                         ", but there are only " + std::to_string(x.cols()));
    }
  }
  for (size_t col = 0; col < x.cols(); ++col) {
    if (!sdk::holds_strings(x.kind(col)) || categorical[col]) continue;
    if (!setting.is_string()) {
      throw sdk::Failure("column \"" + std::string(x.name(col)) +
                         "\" holds strings; add it to categorical_features, or encode it");
    }
    categorical[col] = true;
  }
  return categorical;
}

}  // namespace foldwise::boosting
