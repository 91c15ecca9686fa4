// The decomposition plugin: PCA and TruncatedSVD.
#include "decomposition/projection.hpp"

namespace foldwise::decomposition {

using namespace sdk;

inline constexpr const char* kProjectionManifest = R"json({
  "kind": "transformer", "agreement": "exactly", "abilities": ["sparse"],
  "params": {
    "n_oversamples": {"type": "int", "range": "[1, 1000000]", "default": 10,
      "doc": "Spare vectors for the randomized solver."},
    "power_iteration_normalizer": {"choices": ["auto", "QR", "LU", "none"], "default": "auto",
      "role": "inert", "doc": "Has no effect: every iteration is orthonormalised."},
    "tol": {"type": "float", "range": "[0, inf)", "default": 0.0, "implemented": false,
      "doc": "Lets arpack stop early."},
    "random_state": {"type": ["null", "int"], "range": "[0, inf)", "default": null,
      "doc": "Seeds the starting vectors of an iterative solver."}}})json";

struct PCA : Projection {
  static constexpr std::array manifest{kProjectionManifest, R"json({
    "name": "PCA",
    "doc": "Projects rows onto the directions in which the training rows vary most.",
    "differences": [
      "Where scikit-learn's solver is randomized, results agree in distribution, and are exact if that is faster.",
      "Every exact solver works from the covariance or Gram matrix, as covariance_eigh does.",
      "Whitening gives 0, not amplified rounding error, along a direction with no variance.",
      "n_components cannot be \"mle\"."],
    "params": {
      "n_components": {"type": ["null", "int", "float"], "range": "(0, 1)",
        "int_range": "[0, inf)", "default": null,
        "doc": "How many directions to keep, or the share of the variance; all if null."},
      "whiten": {"type": "bool", "default": false, "doc": "Give each output a variance of 1."},
      "svd_solver": {"choices": ["auto", "full", "covariance_eigh", "arpack", "randomized"],
        "default": "auto", "role": "prepare",
        "doc": "An exact solver, or an approximate one for large inputs."},
      "iterated_power": {"type": "int", "range": "[0, inf)", "choices": ["auto"],
        "default": "auto", "doc": "Iterations of the randomized solver."},
      "copy": {"type": "bool", "default": true, "role": "inert", "doc": "Has no effect."}}})json"};

  static PreparedInput prepare(Params params, const Dataset& train, const Context& context) {
    return {train.x, true, {select_method(params["svd_solver"], train.x, 1), 10, 7}, context};
  }

  static PCA fit_transform(Params params, const Dataset& train, const PreparedInput& prepared,
                           const Output& out, const Context& context) {
    const Matrix& x = train.x;
    const size_t max_components = std::min(x.rows(), x.cols());
    const Value components = params["n_components"];
    const Value solver = params["svd_solver"];
    Request request{.whitens = params["whiten"].flag()};
    if (components.is_float()) {
      request.variance_fraction = components.number();
    } else {
      const bool arpack =
          select_method(solver, x, max_components) == SolverOptions::Method::kConverged;
      request.count = components.is_int() ? components.count() : max_components - (arpack ? 1 : 0);
      const Value power = params["iterated_power"];
      const size_t iterations = power.is_int()                        ? power.count()
                                : 10 * request.count < max_components ? 7
                                                                      : 4;
      request.solver_options = {select_method(solver, x, request.count),
                                params["n_oversamples"].count(), iterations};
    }
    PCA model;
    model.learn(x, prepared, request, out, context);
    return model;
  }

  void columns(const Shape& /*input*/, const Columns& out) const { add_column_names("pca", out); }

 private:
  // "auto" is resolved as in scikit-learn.
  static SolverOptions::Method select_method(Value solver, const Matrix& x, size_t count) {
    if (solver == "arpack" || (solver == "auto" && x.sparse()))
      return SolverOptions::Method::kConverged;
    const bool tall = x.cols() <= 1000 && x.rows() >= 10 * x.cols();
    const bool approximates =
        !tall && std::max(x.rows(), x.cols()) > 500 && 5 * count < 4 * std::min(x.rows(), x.cols());
    return solver == "randomized" || (solver == "auto" && approximates)
               ? SolverOptions::Method::kApproximate
               : SolverOptions::Method::kExact;
  }
};

struct TruncatedSVD : Projection {
  static constexpr std::array manifest{kProjectionManifest, R"json({
    "name": "TruncatedSVD",
    "doc": "Projects rows onto the leading singular vectors without centring, which suits text.",
    "differences": [
      "The randomized algorithm agrees in distribution, and is exact if that is faster.",
      "More components than training rows is an error, not silently fewer columns."],
    "params": {
      "n_components": {"type": "int", "range": "[1, inf)", "default": 2,
        "doc": "How many directions to keep."},
      "algorithm": {"choices": ["arpack", "randomized"], "default": "randomized", "role": "prepare",
        "doc": "Solve to convergence, or for n_iter iterations."},
      "n_iter": {"type": "int", "range": "[0, inf)", "default": 5,
        "when": {"algorithm": ["randomized"]}, "doc": "Iterations of the randomized solver."}}})json"};

  static PreparedInput prepare(Params params, const Dataset& train, const Context& context) {
    return {train.x, false, {select_method(params)}, context};
  }

  static TruncatedSVD fit_transform(Params params, const Dataset& train,
                                    const PreparedInput& prepared, const Output& out,
                                    const Context& context) {
    const SolverOptions solver_options{select_method(params), params["n_oversamples"].count(),
                                       params["n_iter"].count()};
    TruncatedSVD model;
    model.learn(train.x, prepared,
                {.count = params["n_components"].count(), .solver_options = solver_options}, out,
                context);
    return model;
  }

  void columns(const Shape& /*input*/, const Columns& out) const {
    add_column_names("truncatedsvd", out);
  }

 private:
  static SolverOptions::Method select_method(Params params) {
    return params["algorithm"] == "arpack" ? SolverOptions::Method::kConverged
                                           : SolverOptions::Method::kApproximate;
  }
};

}  // namespace foldwise::decomposition

FOLDWISE_PLUGIN("decomposition", FOLDWISE_VERSION, foldwise::decomposition::PCA,
                foldwise::decomposition::TruncatedSVD)
