// The estimators that minimise squares: ordinary, ridge, lasso and elastic net.
#pragma once

#include "linear/estimator.hpp"
#include "runtime/workspace_loop.hpp"

namespace foldwise::linear {

inline constexpr const char* kSquaresManifest = R"json({"kind": "regressor", "params": {
  "positive": {"type": "bool", "default": false, "role": "prepare",
    "doc": "Whether the coefficients must not be negative."},
  "copy_X": {"type": "bool", "default": true, "role": "inert",
    "doc": "Has no effect: the input is never changed."}}})json";

inline constexpr const char* kRidgeManifest = R"json({
  "differences": [
    "The data's shape chooses the method, whatever `solver` says: Cholesky on the columns' or the rows' products, or conjugate gradients when both are large."],
  "starts": [{"alpha": 1.0}],
  "params": {
    "alpha": {"type": "float", "range": "[0, inf)", "default": 1.0, "role": "path",
      "search": {"distribution": "loguniform", "low": 0.001, "high": 1000},
      "doc": "The strength of the l2 penalty."},
    "tol": {"type": "float", "range": "[0, inf)", "default": 0.0001,
      "doc": "The precision of the iterative methods."},
    "max_iter": {"type": ["null", "int"], "range": "[1, inf)", "default": null,
      "doc": "The most iterations of the iterative methods; null means 5000."},
    "solver": {"choices": ["auto", "svd", "cholesky", "lsqr", "sparse_cg", "sag", "saga", "lbfgs"],
      "default": "auto", "role": "inert", "doc": "Has no effect: all have the same optimum."}}})json";

inline constexpr const char* kLassoManifest = R"json({
  "differences": [
    "`max_iter` counts rounds of up to ten sweeps over a working set, and `tol` bounds what the coordinates could still gain, so a fit usually ends nearer the optimum."],
  "starts": [{"alpha": 0.01}],
  "params": {
    "alpha": {"type": "float", "range": "[0, inf)", "default": 1.0, "role": "path",
      "search": {"distribution": "loguniform", "low": 0.0001, "high": 100},
      "doc": "The strength of the penalty."},
    "tol": {"type": "float", "range": "[0, inf)", "default": 0.0001,
      "doc": "The precision of the solution, relative to the target's spread."},
    "max_iter": {"type": ["null", "int"], "range": "[1, inf)", "default": 1000,
      "doc": "The most rounds of coordinate descent."},
    "precompute": {"type": "bool", "default": false, "role": "inert",
      "doc": "Has no effect: the Gram matrix is used where it is quicker."},
    "selection": {"choices": ["cyclic", "random"], "default": "cyclic", "role": "inert",
      "doc": "Has no effect: both orders have the same optimum."},
    "warm_start": {"type": "bool", "default": false, "role": "inert",
      "doc": "Has no effect: a search always starts each alpha from the next larger."}}})json";

// The targets are the numbers to predict, or a column of signs per class.
inline LeastSquares prepare_least_squares(sdk::Params params, const sdk::Dataset& train,
                                          std::span<const double> weights, SolverKind solver_kind,
                                          const sdk::Context& context) {
  Dense targets = allocate_matrix(std::ssize(train.y),
                                  static_cast<Index>(sdk::output_count(train.classes.size())));
  if (train.classes.empty()) {
    std::ranges::copy(train.y, targets.data());
  } else {
    for (Index k = 0; k < targets.cols(); ++k) targets.col(k) = make_sign_targets(k, train);
  }
  return {train.x,
          std::move(targets),
          weights,
          params["fit_intercept"].flag(),
          solver_kind == SolverKind::kRidge && params["positive"].flag() ? SolverKind::kDescentPath
                                                                         : solver_kind,
          context};
}

class Ridge {
 public:
  static constexpr std::array manifest{kLinearManifest, kSquaresManifest, kSeedlessManifest,
                                       kRidgeManifest, R"json({
    "name": "Ridge", "doc": "Least squares with an l2 penalty."})json"};
  using Prepared = LeastSquares;

  static Prepared prepare(sdk::Params params, const sdk::Dataset& train,
                          const sdk::Context& context) {
    return prepare_least_squares(params, train, train.weights, SolverKind::kRidge, context);
  }

  Ridge(sdk::Params /*params*/, const Prepared& problem, const sdk::Dataset& train,
        const sdk::Context& context)
      : problem_(problem), train_(train), context_(context) {}

  [[nodiscard]] Solution solve(sdk::Params params) const {
    return solve(params, params["alpha"].number(), 0, read_limits(params));
  }

  // No penalty needs another's solution, so groups of them are solved in parallel. The strongest
  // are the quickest, and come first.
  template <class Deliver>
  void solve_all(const sdk::Members& members, const Deliver& deliver) const {
    const auto read_alpha = [](sdk::Params params) { return params["alpha"].number(); };
    const std::vector<size_t> order =
        members.ordered_by([&](sdk::Params params) { return -read_alpha(params); });
    const sdk::Params last = members.params(order.back());
    const bool solve_separately = order.size() == 1 || last["positive"].flag();
    const size_t group_size =
        solve_separately ? 1 : problem_.choose_group_size(read_alpha(last), context_);
    const auto solve_group = [&](size_t /*workspace*/, size_t group) {
      context_.check_stop();
      const auto group_members = std::span(order).subspan(
          group * group_size, std::min(group_size, order.size() - group * group_size));
      if (group_members.size() == 1)
        return members.isolate(group_members[0], [&] {
          deliver(group_members[0], solve(members.params(group_members[0])));
        });
      std::vector<double> alphas(group_members.size());
      for (size_t s = 0; s < group_members.size(); ++s)
        alphas[s] = read_alpha(members.params(group_members[s]));
      problem_.solve_ridge_group(
          alphas, read_limits(last),
          [&](size_t s, const Solution& solution) { deliver(group_members[s], solution); },
          context_);
    };
    const size_t max_workspaces =
        context_.memory_allowance() / problem_.estimate_solve_bytes(group_size);
    runtime::parallel_for_with_workspace(context_, max_workspaces,
                                         (order.size() + group_size - 1) / group_size, solve_group);
  }

  // The memory that one group needs in addition to a single solve.
  static size_t estimate_group_bytes(size_t coefficients) {
    return 16 * coefficients * LeastSquares::get_max_group_size(coefficients);
  }

 protected:
  [[nodiscard]] Solution solve(sdk::Params params, double alpha, double cutoff,
                               const StoppingCriteria& limits) const {
    if (params["positive"].flag())
      return ElasticPath(problem_, context_).solve({0, alpha, true}, limits);
    return problem_.solve_ridge(alpha, cutoff, limits, context_);
  }

  const Prepared& problem_;
  const sdk::Dataset& train_;
  const sdk::Context& context_;
};

struct RidgeClassifier : Ridge {
  static constexpr std::array manifest{kLinearManifest,           kSquaresManifest,
                                       kSeedlessManifest,         kRidgeManifest,
                                       sdk::kClassWeightManifest, R"json({
    "name": "RidgeClassifier", "kind": "classifier",
    "doc": "Ridge regression on targets of -1 and 1, one for each class.",
    "abilities": ["sparse", "weights", "decision"],
    "params": {"class_weight": {"role": "prepare"}}})json"};
  using Ridge::Ridge;

  static Prepared prepare(sdk::Params params, const sdk::Dataset& train,
                          const sdk::Context& context) {
    return prepare_least_squares(params, train,
                                 sdk::row_weights(params["class_weight"], train, false),
                                 SolverKind::kRidge, context);
  }
};

struct LinearRegression : Ridge {
  static constexpr std::array manifest{kLinearManifest, kSquaresManifest, R"json({
    "name": "LinearRegression",
    "doc": "Ordinary least squares. Of many equally good solutions it gives the one of least norm.",
    "differences": [
      "The rank comes from a pivoted Cholesky factor, so a singular value near the cut may fall on its other side. The cut is never below 1e-7.",
      "It warns when the cut at `tol` leaves out a column whose scale is far below another's."],
    "params": {
      "tol": {"type": "float", "range": "[0, inf)", "default": 1e-6,
        "doc": "For dense input, singular values below this share of the largest count as zero. Also the precision of the iterative methods."},
      "n_jobs": {"type": ["null", "int"], "default": null, "role": "inert",
        "doc": "Has no effect: the budget sets the threads."}}})json"};
  using Ridge::Ridge;

  template <class Deliver>
  void solve_all(const sdk::Members& members, const Deliver& deliver) const {
    for (size_t member = 0; member < members.size(); ++member)
      deliver(member, solve(members.params(member)));
  }

  [[nodiscard]] Solution solve(sdk::Params params) const {
    const double tol = params["tol"].number();
    const double cutoff = train_.x.sparse() ? 0 : tol;
    if (!params["positive"].flag() &&
        problem_.has_negligible_column(std::max(cutoff, 1e-7), context_)) {
      context_.warn("badly_scaled",
                    "LinearRegression may ignore a column whose spread is tiny beside another's; "
                    "put a StandardScaler before it");
    }
    return Ridge::solve(params, 0, cutoff, {tol, 5000});
  }
};

class ElasticNet {
 public:
  static constexpr std::array manifest{kLinearManifest, kSquaresManifest, kSeedlessManifest,
                                       kLassoManifest, R"json({
    "name": "ElasticNet", "doc": "Least squares with a mix of l1 and l2 penalties.",
    "params": {
      "l1_ratio": {"type": "float", "range": "[0, 1]", "default": 0.5,
        "search": [0.1, 0.5, 0.9, 1.0], "doc": "The share of the penalty that is l1."}}})json"};
  using Prepared = LeastSquares;

  static Prepared prepare(sdk::Params params, const sdk::Dataset& train,
                          const sdk::Context& context) {
    return prepare_least_squares(params, train, train.weights, SolverKind::kDescentPath, context);
  }
  static Prepared prepare_single_fit(sdk::Params params, const sdk::Dataset& train,
                                     const sdk::Context& context) {
    return prepare_least_squares(params, train, train.weights, SolverKind::kSingleDescent, context);
  }
  static double get_path_position(sdk::Params params) { return -params["alpha"].number(); }

  ElasticNet(sdk::Params /*params*/, const Prepared& problem, const sdk::Dataset& /*train*/,
             const sdk::Context& context)
      : total_weight_(problem.total_weight()), path_(problem, context) {}

  Solution solve(sdk::Params params) { return solve(params, params["l1_ratio"].number()); }

 protected:
  Solution solve(sdk::Params params, double l1_ratio) {
    const double strength = params["alpha"].number() * total_weight_;
    return path_.solve({strength * l1_ratio, strength * (1 - l1_ratio), params["positive"].flag()},
                       read_limits(params));
  }

 private:
  double total_weight_;
  ElasticPath path_;
};

struct Lasso : ElasticNet {
  static constexpr std::array manifest{kLinearManifest, kSquaresManifest, kSeedlessManifest,
                                       kLassoManifest, R"json({
    "name": "Lasso",
    "doc": "Least squares with an l1 penalty, which sets some coefficients to zero."})json"};
  using ElasticNet::ElasticNet;

  Solution solve(sdk::Params params) { return ElasticNet::solve(params, 1); }
};

}  // namespace foldwise::linear
