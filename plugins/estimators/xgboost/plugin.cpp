// XGBClassifier and XGBRegressor. XGBoost grows the trees; they are stored and walked here, because
// its own loader trusts its input and a stored model may hold anything.
#include <cmath>
#include <foldwise/sdk/plugin.hpp>
#include <foldwise/sdk/weights.hpp>

#include "booster.hpp"

namespace foldwise::xgboost {

using namespace sdk;

constexpr const char* kShared = R"json({
  "doc": "Gradient-boosted trees, grown by the XGBoost library's histogram method.",
  "differences": ["It takes XGBoost's main parameters only, and each fit uses one thread."],
  "abilities": ["missing", "weights"],
  "params": {
    "n_estimators": {"type": "int", "range": "[1, 1000000]", "default": 100, "role": "prefix",
      "search": [25, 50, 100, 200, 400], "doc": "Boosting rounds."},
    "learning_rate": {"type": "float", "range": "(0, inf)", "default": 0.3,
      "search": {"distribution": "loguniform", "low": 0.02, "high": 0.5}, "doc": "Scales each tree."},
    "max_depth": {"type": "int", "range": "[1, 30]", "default": 6,
      "search": {"distribution": "int", "low": 2, "high": 10}, "doc": "The depth of each tree."},
    "max_bin": {"type": "int", "range": "[2, 65536]", "default": 256, "doc": "Bins for each column."},
    "min_child_weight": {"type": "float", "range": "[0, inf)", "default": 1.0,
      "doc": "The least sum of second derivatives in a leaf."},
    "gamma": {"type": "float", "range": "[0, inf)", "default": 0.0, "doc": "The least gain of a split."},
    "subsample": {"type": "float", "range": "(0, 1]", "default": 1.0, "doc": "The share of rows for each tree."},
    "colsample_bytree": {"type": "float", "range": "(0, 1]", "default": 1.0,
      "doc": "The share of columns for each tree."},
    "reg_alpha": {"type": "float", "range": "[0, inf)", "default": 0.0, "doc": "The L1 penalty on leaves."},
    "reg_lambda": {"type": "float", "range": "[0, inf)", "default": 1.0, "doc": "The L2 penalty on leaves."},
    "random_state": {"type": ["null", "int"], "range": "[0, inf)", "default": null, "doc": "The seed."},
    "n_jobs": {"type": ["null", "int"], "default": null, "role": "inert", "doc": "Ignored."}}})json";

template <bool kClassifies>
struct Boosted {
  static constexpr std::array manifest{
      kShared, kClassifies ? R"({"name": "XGBClassifier", "kind": "classifier",
                                 "abilities": ["missing", "weights", "proba"]})"
                           : R"({"name": "XGBRegressor", "kind": "regressor"})"};

  static Boosted fit(Params params, const Dataset& train, const Context& context) {
    double sum = 0;
    const double total = total_weight(train.weights, train.rows());
    for (size_t row = 0; row < train.rows(); ++row) {
      sum += train.weight(row) * train.y[row];
    }
    const double base = kClassifies ? 0 : sum / total;
    return {base, boost(params, train, base, context)};
  }

  // The longest member's first rounds are each shorter member's model.
  static void fit_chain(const Members& members, const Fold& fold, const Context& context) {
    const auto rounds = [](Params params) { return params["n_estimators"].count(); };
    const std::vector<size_t> order = members.ordered_by(rounds);
    Boosted model = fit(members.params(order.back()), fold.train, context);
    for (auto member = order.rbegin(); member != order.rend(); ++member) {
      model.trees.resize(rounds(members.params(*member)) * output_count(fold.train.classes.size()));
      members.deliver(*member, fold, [&](const sdk::Matrix& x, const sdk::Predictions& out) {
        model.predict(x, out, context);
      });
    }
  }

  void predict(const Matrix& x, const Predictions& out, const Context& context) const {
    const size_t width = output_count(out.class_count());
    std::vector<double> scores(width);
    for (size_t row = 0; row < x.rows(); ++row) {
      if (row % 64 == 63) context.check_stop();
      std::fill(scores.begin(), scores.end(), base);
      for (size_t t = 0; t < trees.size(); ++t) scores[t % width] += leaf(trees[t], x, row);
      if constexpr (kClassifies) {
        out.set_logits(row, scores);
      } else {
        out.set_value(row, scores.front());
      }
    }
  }

  void state(auto& archive) { archive(base, trees); }

  void restore(const Shape& shape) const {
    for (const Tree& tree : trees) {
      require_state(!tree.empty());
      for (int32_t i = 0; const Node& node : tree) {
        require_state(node.left < 0 || (std::min(node.left, node.right) > i &&
                                        std::max(node.left, node.right) < std::ssize(tree) &&
                                        node.column < shape.cols()));
        ++i;
      }
    }
  }

  static float leaf(const Tree& tree, const Matrix& x, size_t row) {
    const Node* node = tree.data();
    while (node->left >= 0) {
      const auto cell = static_cast<float>(x(row, node->column));
      const bool left = std::isnan(cell) ? node->missing_left : cell < node->value;
      node = &tree[left ? node->left : node->right];
    }
    return node->value;
  }

  double base = 0;
  std::vector<Tree> trees;
};

}  // namespace foldwise::xgboost

FOLDWISE_PLUGIN("xgboost", FOLDWISE_VERSION, foldwise::xgboost::Boosted<true>,
                foldwise::xgboost::Boosted<false>)
