// What every linear estimator shares: its model, and fitting one candidate or a path of them.
#pragma once

#include <foldwise/sdk/class_weight.hpp>

#include "linear/least_squares.hpp"

namespace foldwise::linear {

inline constexpr const char* kLinearManifest = R"json({
  "agreement": "at convergence", "abilities": ["sparse", "weights"],
  "params": {
    "fit_intercept": {"type": "bool", "default": true, "role": "prepare",
      "doc": "Whether the model has an intercept."}}})json";

inline constexpr const char* kSeedlessManifest = R"json({"params": {
  "random_state": {"type": ["null", "int"], "range": "[0, 4294967295]", "default": null,
    "role": "inert", "doc": "Has no effect: the solution does not depend on a seed."}}})json";

// 1 for the rows of the class that an output stands for, and -1 for the rest.
inline Vector make_sign_targets(size_t output, const sdk::Dataset& train) {
  const size_t positive_class = train.classes.size() == 2 ? 1 : output;
  auto signs = allocate_matrix<Vector>(std::ssize(train.y), 1);
  for (Index i = 0; i < signs.size(); ++i)
    signs[i] = train.y[i] == static_cast<double>(positive_class) ? 1 : -1;
  return signs;
}

inline StoppingCriteria read_limits(sdk::Params params) {
  constexpr size_t kDefaultMaxIter = 5000;
  return {params["tol"].number(),
          params["max_iter"].is_null() ? kDefaultMaxIter : params["max_iter"].count()};
}

inline void predict_linear(const linalg::Affine& model, const sdk::Matrix& x,
                           const sdk::Predictions& out, const sdk::Context& context) {
  model.for_each_row(x, context, [&](size_t row, std::span<double> scores) {
    if (out.class_count() == 0) return out.set_value(row, scores[0]);
    out.set_decision(row, scores);
    if (out.wants_proba()) out.set_logits(row, scores);
  });
}

// `Method` supplies the manifest and the mathematics:
//   using Prepared; static Prepared prepare(Params, const Dataset&, const Context&)
//   static Prepared prepare_single_fit(...)  optional: the same when only one fit follows
//   static double get_path_position(Params)  ascends from the strongest penalty
//   Method(Params, const Prepared&, const Dataset&, const Context&)
//   Solution solve(Params)                   called in order of path position
//   void solve_all(Members, deliver)         optional, for a chain instead; it calls
//                                            deliver(member, Solution)
template <class Method>
class Estimator {
 public:
  static constexpr auto manifest = Method::manifest;
  using Prepared = typename Method::Prepared;

  static Estimator fit(sdk::Params params, const sdk::Dataset& train, const sdk::Context& context) {
    const Prepared prepared = [&] {
      if constexpr (requires { &Method::prepare_single_fit; }) {
        return Method::prepare_single_fit(params, train, context);
      } else {
        return Method::prepare(params, train, context);
      }
    }();
    Solution solution = Method(params, prepared, train, context).solve(params);
    if (!solution.converged) context.warn("not_converged", kNotConverged);
    Estimator fitted;
    fitted.model_ = std::move(solution.model);
    return fitted;
  }

  static Prepared prepare(sdk::Params params, const sdk::Fold& fold, const sdk::Context& context) {
    return Method::prepare(params, fold.train, context);
  }

  static void fit_chain(const sdk::Members& members, const sdk::Fold& fold,
                        const Prepared& prepared, const sdk::Context& context) {
    const auto deliver = [&](size_t member, const Solution& solution) {
      if (!solution.converged) members.warn(member, "not_converged", kNotConverged);
      members.deliver(member, fold, [&](const sdk::Matrix& x, const sdk::Predictions& out) {
        predict_linear(solution.model, x, out, context);
      });
    };
    Method method(members.params(0), prepared, fold.train, context);
    if constexpr (requires { method.solve_all(members, deliver); }) {
      method.solve_all(members, deliver);
    } else {
      for (const size_t member : members.ordered_by(Method::get_path_position))
        deliver(member, method.solve(members.params(member)));
    }
  }

  // The vectors per row and per column, and a few matrices of products. A support can outgrow the
  // rows.
  static size_t footprint(sdk::Params /*params*/, const sdk::Dataset& train) {
    const size_t side = std::min<size_t>({4 * train.rows(), train.x.cols(), 2048});
    const size_t outputs = sdk::output_count(train.classes.size());
    size_t bytes = 96 * outputs * (train.rows() + train.x.cols()) + 24 * side * side;
    if constexpr (requires { &Method::estimate_group_bytes; })
      bytes += Method::estimate_group_bytes(outputs * (train.x.cols() + 1));
    return bytes;
  }

  void predict(const sdk::Matrix& x, const sdk::Predictions& out,
               const sdk::Context& context) const {
    predict_linear(model_, x, out, context);
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(model_);
  }
  void restore(const sdk::Shape& shape) const {
    model_.check(shape.cols(), sdk::output_count(shape.class_count()));
  }
  void attributes(const sdk::Attributes& out) const { model_.list(out, "coef", "intercept"); }

 private:
  static constexpr const char* kNotConverged =
      "a linear model stopped before it converged; scale the features or raise max_iter";

  linalg::Affine model_;
};

}  // namespace foldwise::linear
