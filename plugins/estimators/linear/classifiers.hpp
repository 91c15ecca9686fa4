// Logistic regression and the linear support vector classifier.
#pragma once

#include <optional>

#include "linear/dual.hpp"
#include "linear/estimator.hpp"
#include "linear/row_space.hpp"

namespace foldwise::linear {

inline constexpr const char* kMarginManifest = R"json({"kind": "classifier",
  "starts": [{"C": 1.0}],
  "params": {
    "C": {"type": "float", "range": "(0, inf)", "default": 1.0, "role": "path",
      "search": {"distribution": "loguniform", "low": 0.001, "high": 100},
      "doc": "The inverse of the penalty's strength."},
    "tol": {"type": "float", "range": "[0, inf)", "default": 0.0001,
      "doc": "The precision of the solution."},
    "intercept_scaling": {"type": "float", "range": "(0, inf)", "default": 1, "role": "prepare",
      "doc": "The value of the constant column whose penalised coefficient gives the intercept."},
    "verbose": {"type": ["int", "bool"], "default": 0, "role": "inert",
      "doc": "Has no effect."}}})json";

// The design, with the intercept treated as LIBLINEAR does or left unpenalised.
inline Design prepare_classifier_design(sdk::Params params, const sdk::Dataset& train,
                                        bool penalised, const sdk::Context& context) {
  const double value = penalised ? params["intercept_scaling"].number() : 1.0;
  Design design(train.x, {params["fit_intercept"].flag() ? value : 0.0, penalised}, train.weights,
                Passes::kMany, context);
  const auto outputs = static_cast<Index>(sdk::output_count(train.classes.size()));
  if (penalised || !RowSpace::is_worthwhile(design, outputs))
    design.pack_single_precision(outputs > 1, context);
  return design;
}

class LogisticRegression {
 public:
  static constexpr std::array manifest{kLinearManifest, kMarginManifest, kSeedlessManifest,
                                       sdk::kClassWeightManifest, R"json({
    "name": "LogisticRegression",
    "doc": "Logistic regression with an l2, l1 or elastic net penalty; multinomial for more than two classes.",
    "abilities": ["sparse", "weights", "proba", "decision"],
    "differences": [
      "Every solver means Newton's method and takes every penalty. Only \"liblinear\" differs: it penalises the intercept, as in scikit-learn.",
      "`max_iter` counts Newton steps, and `tol` bounds the gain that the last step promised, so unscaled columns converge too."],
    "params": {
      "C": {"range": "(0, inf]", "when": {"penalty": ["deprecated", "l1", "l2", "elasticnet"]},
        "doc": "The inverse of the penalty's strength; \"inf\" for no penalty."},
      "alpha": {"type": "float", "range": "[0, inf)", "default": 1.0, "role": "path",
        "when": {"penalty": ["deprecated", "l1", "l2", "elasticnet"]},
        "doc": "The penalty's strength, as in scikit-learn 1.10. It is divided by `C`, so set only one."},
      "l1_ratio": {"type": ["null", "float"], "range": "[0, 1]", "default": 0.0,
        "when": {"penalty": ["deprecated", "elasticnet"]},
        "doc": "The share of the penalty that is l1."},
      "penalty": {"type": "null", "choices": ["deprecated", "l1", "l2", "elasticnet"],
        "default": "deprecated",
        "doc": "The older spelling of `l1_ratio`, which it overrides; null for no penalty."},
      "solver": {"choices": ["auto", "lbfgs", "liblinear", "newton-cd", "newton-cd-gram",
          "newton-cg", "newton-cholesky", "sag", "saga"],
        "default": "lbfgs", "role": "prepare",
        "doc": "\"liblinear\" penalises the intercept and takes two classes; the rest are alike."},
      "intercept_scaling": {"when": {"solver": ["liblinear"]}},
      "max_iter": {"type": "int", "range": "[0, inf)", "default": 100,
        "doc": "The most Newton steps."},
      "dual": {"type": "bool", "default": false, "role": "inert",
        "doc": "Has no effect: both forms have the same optimum."},
      "warm_start": {"type": "bool", "default": false, "role": "inert",
        "doc": "Has no effect: a search always starts each C from the next smaller."},
      "n_jobs": {"type": ["null", "int"], "default": null, "role": "inert",
        "doc": "Has no effect: the budget sets the threads."}}})json"};
  using Prepared = Design;

  static Prepared prepare(sdk::Params params, const sdk::Dataset& train,
                          const sdk::Context& context) {
    const bool liblinear = params["solver"] == "liblinear";
    if (liblinear && train.classes.size() > 2) {
      throw sdk::Failure("solver \"liblinear\" takes only two classes; choose another solver");
    }
    return prepare_classifier_design(params, train, liblinear, context);
  }
  static double get_path_position(sdk::Params params) {
    return params["C"].number() / params["alpha"].number();
  }

  LogisticRegression(sdk::Params params, const Design& design, const sdk::Dataset& train,
                     const sdk::Context& context)
      : design_(design), context_(context), loss_(make_loss(params, train)) {}

  Solution solve(sdk::Params params) {
    const sdk::Value name = params["penalty"];
    if (name == "elasticnet" && params["l1_ratio"].is_null()) {
      throw sdk::Failure("penalty \"elasticnet\" needs an l1_ratio");
    }
    const double strength = name.is_null() ? 0 : params["alpha"].number() / params["C"].number();
    const double l1_ratio = name == "l1" ? 1
                            : name == "l2" || params["l1_ratio"].is_null()
                                ? 0
                                : params["l1_ratio"].number();
    const Penalty penalty{strength * l1_ratio, strength * (1 - l1_ratio), false,
                          !design_.constant().penalised};
    Solution solution = minimise(penalty, read_limits(params));
    if (loss_.outputs > 1) {
      // Only the intercepts' differences matter; scikit-learn's sum to zero.
      Eigen::Map<Eigen::ArrayXd> intercepts(solution.model.intercept.data(), loss_.outputs);
      intercepts -= sum_in_order(solution.model.intercept) / static_cast<double>(loss_.outputs);
    }
    return solution;
  }

 private:
  static Loss make_loss(sdk::Params params, const sdk::Dataset& train) {
    Vector weights =
        make_weight_vector(sdk::row_weights(params["class_weight"], train), train.rows());
    if (train.classes.size() == 2)
      return {Loss::Kind::kLogistic, 1, make_sign_targets(0, train), std::move(weights)};
    return {Loss::Kind::kMultinomial, std::ssize(train.classes),
            Eigen::Map<const Vector>(train.y.data(), std::ssize(train.y)), std::move(weights)};
  }

  // Penalties come strongest first, so a path leaves the row space at most once.
  Solution minimise(const Penalty& penalty, const StoppingCriteria& limits) {
    if (!newton_ && penalty.l1 == 0 && penalty.l2 > 0 &&
        RowSpace::is_worthwhile(design_, loss_.outputs))
      min_row_space_l2_ = RowSpace::compute_min_penalty(design_) * loss_.weights.maxCoeff();
    if (!newton_ && penalty.l2 > min_row_space_l2_) {
      newton_.emplace(row_space_.emplace(design_, loss_.outputs, context_).reduced(), loss_,
                      context_);
    }
    if (row_space_ && penalty.l2 <= min_row_space_l2_) {
      Dense coef = row_space_->expand_coefficients(newton_->coef(), context_);
      newton_.emplace(design_, loss_, context_).start_from(std::move(coef));
      row_space_.reset();
    }
    if (!newton_) newton_.emplace(design_, loss_, context_);
    const bool converged = newton_->minimise(penalty, limits);
    return {
        design_.make_model(row_space_ ? row_space_->expand_coefficients(newton_->coef(), context_)
                                      : newton_->coef()),
        converged};
  }

  const Design& design_;
  const sdk::Context& context_;
  Loss loss_;
  double min_row_space_l2_ = HUGE_VAL;  // the row space is valid only above this l2
  std::optional<RowSpace> row_space_;
  std::optional<Newton> newton_;
};

class LinearSvc {
 public:
  static constexpr std::array manifest{kLinearManifest, kMarginManifest, kSeedlessManifest,
                                       sdk::kClassWeightManifest, R"json({
    "name": "LinearSVC", "doc": "A linear support vector classifier, one class against the rest.",
    "abilities": ["sparse", "weights", "decision"],
    "differences": [
      "The data's shape chooses between dual coordinate descent and Newton's method, whatever `dual` says."],
    "params": {
      "penalty": {"choices": ["l1", "l2"], "default": "l2", "doc": "The norm that is penalised."},
      "loss": {"choices": ["hinge", "squared_hinge"], "default": "squared_hinge",
        "doc": "The loss; \"hinge\" needs the l2 penalty."},
      "max_iter": {"type": "int", "range": "[0, inf)", "default": 1000,
        "doc": "The most Newton steps or passes over the rows."},
      "dual": {"type": "bool", "choices": ["auto"], "default": "auto", "role": "inert",
        "doc": "Has no effect: both forms have the same optimum."},
      "multi_class": {"choices": ["ovr", "crammer_singer"], "default": "ovr", "implemented": false,
        "doc": "How more than two classes are handled."}}})json"};
  using Prepared = Design;

  static Prepared prepare(sdk::Params params, const sdk::Dataset& train,
                          const sdk::Context& context) {
    return prepare_classifier_design(params, train, true, context);
  }
  static double get_path_position(sdk::Params params) { return params["C"].number(); }

  LinearSvc(sdk::Params params, const Design& design, const sdk::Dataset& train,
            const sdk::Context& context)
      : design_(design),
        context_(context),
        squared_(params["loss"] == "squared_hinge"),
        l1_(params["penalty"] == "l1"),
        machines_(sdk::output_count(train.classes.size())) {
    if (l1_ && !squared_) throw sdk::Failure("penalty \"l1\" needs loss \"squared_hinge\"");
    const bool many_columns =
        design.cols() > design.rows() || design.cols() > design.dense_cols() + 500;
    const bool dual = !squared_ || (!l1_ && many_columns);
    if (dual) dense_by_row_ = design.make_dense_by_row(context);
    const std::vector<double> per_class = sdk::class_weights(params["class_weight"], train);
    for (size_t k = 0; k < machines_.size(); ++k) {
      // Against several classes at once, LIBLINEAR applies class_weight only to the positive class.
      std::vector<double> weights(train.rows());
      for (size_t i = 0; i < train.rows(); ++i) {
        const bool is_weighted = machines_.size() == 1 || train.label(i) == k;
        weights[i] = train.weight(i) * (is_weighted ? per_class[train.label(i)] : 1.0);
      }
      Machine& machine = machines_[k];
      machine.loss = {Loss::Kind::kSquaredHinge, 1, make_sign_targets(k, train),
                      make_weight_vector(weights, train.rows())};
      if (dual) machine.dual.emplace(design, dense_by_row_, machine.loss, squared_, context);
    }
  }

  Solution solve(sdk::Params params) {
    Dense coef(design_.cols(), machines_.size());
    std::vector<char> converged(machines_.size());
    context_.parallel_for(machines_.size(), [&](size_t k) {
      Machine& machine = machines_[k];
      converged[k] =
          static_cast<char>(fit_machine(machine, params["C"].number(), read_limits(params)));
      coef.col(static_cast<Index>(k)) =
          machine.dual ? machine.dual->coef() : machine.newton->coef();
    });
    return {design_.make_model(coef), std::ranges::count(converged, 0) == 0};
  }

 private:
  struct Machine {
    Loss loss;
    std::optional<DualDescent> dual;
    std::optional<Newton> newton;
  };

  // Dual descent is quickest on well-scaled wide data. If it stalls on the squared hinge, Newton's
  // method takes over for the rest of the path.
  bool fit_machine(Machine& machine, double c, const StoppingCriteria& limits) const {
    constexpr size_t kMaxDualPasses = 150;
    if (machine.dual) {
      const size_t passes = squared_ ? std::min(limits.max_iter, kMaxDualPasses) : limits.max_iter;
      if (machine.dual->minimise(c, {limits.tol, passes})) return true;
      if (!squared_) return false;
    }
    Newton& newton =
        machine.newton ? *machine.newton : machine.newton.emplace(design_, machine.loss, context_);
    if (machine.dual) newton.start_from(machine.dual->coef());
    machine.dual.reset();
    return newton.minimise({l1_ ? 1 / c : 0, l1_ ? 0 : 1 / c, false, false}, limits);
  }

  const Design& design_;
  const sdk::Context& context_;
  bool squared_;
  bool l1_;
  Dense dense_by_row_;
  std::vector<Machine> machines_;
};

}  // namespace foldwise::linear
