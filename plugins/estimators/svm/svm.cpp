// SVC and SVR: their parameters, their model, and chains along C.
#include <foldwise/sdk/class_weight.hpp>
#include <foldwise/sdk/plugin.hpp>
#include <numeric>
#include <utility>

#include "svm/manifests.hpp"
#include "svm/training.hpp"

namespace foldwise::svm {

using namespace sdk;

constexpr const char* kNotConverged =
    "the SVM solver stopped before it converged; scale the features, lower C or raise max_iter";

Kernel read_kernel(Params params, const TrainingSet& set) {
  const Value name = params["kernel"];
  Kernel kernel;
  kernel.kind = name == "rbf"      ? KernelKind::kRbf
                : name == "linear" ? KernelKind::kLinear
                : name == "poly"   ? KernelKind::kPoly
                                   : KernelKind::kSigmoid;
  kernel.degree = static_cast<uint32_t>(params["degree"].count());
  kernel.coef0 = params["coef0"].number();
  const Value gamma = params["gamma"];
  const auto cols = static_cast<double>(std::max<size_t>(set.layout.dense_indices.size(), 1));
  kernel.gamma = gamma.is_number()          ? gamma.number()
                 : gamma == "auto"          ? 1 / cols
                 : set.element_variance > 0 ? 1 / (cols * set.element_variance)
                                            : 1.0;
  kernel.is_narrow = kernel.gamma * set.mean_squared_distance > 4;
  // Such a gamma would magnify distances that are too small for a float.
  if (kernel.gamma > 1e30 && set.mean_squared_distance > 0 && set.mean_squared_distance < 1e-30) {
    throw Failure("the features are too small for a kernel; scale them");
  }
  return kernel;
}

SolverOptions read_solver_options(Params params, const TrainingSet& set, const Kernel& kernel) {
  const Value max_iter = params["max_iter"];
  const bool has_step_limit = max_iter.is_int() && max_iter.number() >= 0;
  const size_t default_limit = std::max<size_t>(10'000'000, 100 * set.points.size());
  return {.c = std::min(params["C"].number(), 1e30),
          .epsilon = set.one_vs_one.classes == 0 ? params["epsilon"].number() : 0.0,
          .tolerance = params["tol"].number(),
          .step_limit = has_step_limit       ? max_iter.count()
                        : max_iter.is_null() ? default_limit
                                             : SIZE_MAX,
          // Otherwise the result would depend on the other members of the chain.
          .warm_start = kernel.is_convex() && !has_step_limit};
}

// "balanced" counts rows, not their weights, as it does in scikit-learn's SVC.
std::vector<double> read_weights(Params params, const Dataset& train) {
  if (train.classes.empty()) return {train.weights.begin(), train.weights.end()};
  return row_weights(params["class_weight"], train, false);
}

Solution read_solution(Params params, const TrainingSet& set, const Trainer& trainer) {
  Solution solution = trainer.solution();
  solution.break_ties = set.one_vs_one.classes > 0 && params["break_ties"].flag();
  return solution;
}

// What every gamma and C share on one fold.
struct PreparedFold {
  PreparedFold(const Fold& fold, bool rounded, const Context& context)
      : set(fold.train, context),
        columns(set.make_columns(rounded ? set.rounding.centres : std::vector<double>())) {
    size_t rows = set.points.size();
    for (const Matrix& x : fold.scored) {
      scored.push_back(x == fold.train.x ? Points() : Points(x, set.layout, context));
      rows += scored.back().size();
    }
    const size_t row_bytes =
        columns.size() * sizeof(float) + columns.blocks.size() * sizeof(size_t);
    if (!should_cache_distances() || rows * row_bytes > context.memory_allowance()) return;
    distance_caches.emplace_back(set.points.size(), columns);
    for (const Points& points : scored) distance_caches.emplace_back(points.size(), columns);
  }

  // False for a gamma so large that it needs exact distances, which its chain then computes itself.
  [[nodiscard]] bool supports_kernel(const Kernel& kernel) const {
    return set.rounding.select_centres(kernel).size() == columns.centres().size();
  }
  // With only a few columns, computing a distance is as quick as fetching it.
  [[nodiscard]] bool should_cache_distances() const { return columns.cost() > 0.95; }
  [[nodiscard]] const DistanceCache* get_distance_cache(size_t index) const {
    return distance_caches.empty() ? nullptr : &distance_caches[index];
  }

  [[nodiscard]] size_t bytes() const {
    size_t sum = set.points.bytes() + columns.bytes();
    for (const Points& points : scored) sum += points.bytes();
    for (const DistanceCache& cached_distances : distance_caches) sum += cached_distances.bytes();
    return sum;
  }

  TrainingSet set;
  KernelColumns columns;
  std::vector<Points> scored;  // empty where it is the training rows
  std::vector<DistanceCache>
      distance_caches;  // of the training rows, then of each scored set; or none
};

// Scores solved members together, so that they share the kernel values of the scored rows.
void score_members(const Members& members, std::span<const size_t> solved,
                   std::vector<Solution> solutions, const Fold& fold, const PreparedFold& prepared,
                   const Kernel& kernel, const Context& context) {
  const TrainingSet& set = prepared.set;
  const std::vector<int32_t> support = find_support_vectors(solutions, set.one_vs_one);
  // The columns fix the order of the sums, so this choice must not depend on the memory allowance.
  const std::span centres = set.rounding.select_centres(kernel);
  const bool all_columns = prepared.supports_kernel(kernel) && prepared.should_cache_distances() &&
                           2 * support.size() > set.points.size();
  const KernelColumns support_columns =
      all_columns ? KernelColumns() : KernelColumns(set.points, support, set.labels, centres);
  const KernelColumns& columns = all_columns ? prepared.columns : support_columns;
  for (Solution& solution : solutions) solution = solution.reindex(columns.points, set.one_vs_one);

  for (size_t s = 0; s < fold.scored.size(); ++s) {
    const bool training = fold.scored[s] == fold.train.x;
    if (training && set.one_vs_one.machine_count() == 1) continue;
    std::vector<Predictions> outputs;
    for (const size_t member : solved) outputs.push_back(members.predictions(member, s));
    const DistanceCache* distance_cache =
        all_columns ? prepared.get_distance_cache(training ? 0 : s + 1) : nullptr;
    const Points& rows = training ? set.points : prepared.scored[s];
    predict_rows({kernel, Purpose::kPredicting, rows, columns, distance_cache}, set.one_vs_one,
                 solutions, outputs, context);
  }
  for (const size_t member : solved) members.finish(member);
}

void run_chain(const Members& members, const Fold& fold, const PreparedFold& prepared,
               const Context& context) {
  // Members wait to be scored together, but not after slow solves, so that a cancellation loses
  // little.
  constexpr size_t kMaxPendingMembers = 8;
  constexpr double kMaxPendingWork = 3e7;
  const TrainingSet& set = prepared.set;
  const Kernel kernel = read_kernel(members.params(0), set);
  const bool is_supported = prepared.supports_kernel(kernel);
  const KernelColumns exact = is_supported ? KernelColumns() : set.make_columns({});
  Trainer trainer(set,
                  {kernel, Purpose::kSolving, set.points, is_supported ? prepared.columns : exact,
                   is_supported ? prepared.get_distance_cache(0) : nullptr},
                  fold.train.y, read_weights(members.params(0), fold.train),
                  context.memory_allowance());
  const std::vector<size_t> order = members.ordered_by([&](Params params) {
    const SolverOptions options = read_solver_options(params, set, kernel);
    return std::pair(options.c, -options.epsilon);
  });

  std::vector<size_t> pending;
  std::vector<Solution> solutions;
  double work = 0;
  for (const size_t member : order) {
    const Params params = members.params(member);
    const bool last = member == order.back();
    const SolverResult result =
        trainer.solve(read_solver_options(params, set, kernel), last, context);
    if (!result.converged) members.warn(member, "not_converged", kNotConverged);
    for (size_t s = 0; s < fold.scored.size(); ++s) {
      if (fold.scored[s] == fold.train.x && set.one_vs_one.machine_count() == 1) {
        trainer.write_training_predictions(members.predictions(member, s));
      }
    }
    pending.push_back(member);
    solutions.push_back(read_solution(params, set, trainer));
    work += result.work;
    if (!last && pending.size() < kMaxPendingMembers && work < kMaxPendingWork) continue;
    score_members(members, std::exchange(pending, {}), std::exchange(solutions, {}), fold, prepared,
                  kernel, context);
    work = 0;
  }
}

// The support vectors and their coefficients.
class Model {
 public:
  using Prepared = PreparedFold;

  Model() = default;

  Model(Params params, const Dataset& train, const Context& context) {
    const TrainingSet set(train, context);
    kernel_ = read_kernel(params, set);
    const KernelColumns columns = set.make_columns(set.rounding.select_centres(kernel_));
    Trainer trainer(set, {kernel_, Purpose::kSolving, set.points, columns}, train.y,
                    read_weights(params, train), context.memory_allowance());
    if (!trainer.solve(read_solver_options(params, set, kernel_), true, context).converged) {
      context.warn("not_converged", kNotConverged);
    }
    const Solution full_solution = read_solution(params, set, trainer);
    const std::vector<int32_t> support = find_support_vectors({&full_solution, 1}, set.one_vs_one);
    layout_ = set.layout;
    vectors_ = set.points.subset(support);
    for (const int32_t point : support)
      labels_.push_back(set.labels.empty() ? 0 : set.labels[point]);
    solution_ = full_solution.reindex(support, set.one_vs_one);
    build_columns(set.one_vs_one);
  }

  static Prepared prepare(Params params, const Fold& fold, const Context& context) {
    return {fold, params["kernel"] == "rbf", context};
  }

  static void fit_chain(const Members& members, const Fold& fold, const Prepared& prepared,
                        const Context& context) {
    run_chain(members, fold, prepared, context);
  }

  // The working set's rows, and each machine's state with a batch of its solutions.
  static size_t footprint(Params /*params*/, const Dataset& train) {
    return std::min(train.rows() * train.rows() * sizeof(float), kMinWorkingBytes) +
           train.rows() * OneVsOne{train.classes.size()}.opponent_count() * 20 * sizeof(double);
  }

  void predict(const Matrix& x, const Predictions& out, const Context& context) const {
    const Points rows(x, layout_, context);
    predict_rows({kernel_, Purpose::kPredicting, rows, columns_}, one_vs_one_,
                 {&column_solution_, 1}, {&out, 1}, context);
  }

  void attributes(const Attributes& out) const {
    std::vector<double> counts(std::max<size_t>(one_vs_one_.classes, 1));
    for (const int32_t label : labels_) counts[label] += 1;
    out.add("n_support", counts);
    if (kernel_.kind != KernelKind::kLinear) return;
    const Hyperplanes planes =
        compute_hyperplanes(layout_, vectors_, labels_, solution_, one_vs_one_);
    out.add("coef", planes.slopes, one_vs_one_.machine_count());
    out.add("intercept", planes.intercepts);
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(kernel_, layout_, vectors_, labels_, solution_);
  }

  void restore(const Shape& shape) {
    const OneVsOne one_vs_one{shape.class_count()};
    require_state(one_vs_one.classes != 1 && kernel_.kind <= KernelKind::kSigmoid);
    require_state(kernel_.gamma >= 0);
    vectors_.check(layout_, shape.cols());
    require_state(labels_.size() == vectors_.size());
    for (const int32_t label : labels_) {
      require_state(label == 0 || static_cast<size_t>(label) < one_vs_one.classes);
    }
    require_state(solution_.coefficients.size() == one_vs_one.opponent_count() * vectors_.size());
    require_state(solution_.biases.size() == one_vs_one.machine_count());
    build_columns(one_vs_one);
  }

 private:
  void build_columns(OneVsOne one_vs_one) {
    one_vs_one_ = one_vs_one;
    std::vector<int32_t> all_points(vectors_.size());
    std::iota(all_points.begin(), all_points.end(), 0);
    columns_ = KernelColumns(vectors_, all_points, labels_,
                             FloatRounding(vectors_).select_centres(kernel_));
    column_solution_ = solution_.reindex(columns_.points, one_vs_one);
  }

  Kernel kernel_;
  kernels::Layout layout_;
  Points vectors_;
  std::vector<int32_t> labels_;
  Solution solution_;  // over vectors_

  OneVsOne one_vs_one_;
  KernelColumns columns_;
  Solution column_solution_;  // over columns_
};

struct Svc : Model {
  static constexpr std::array manifest{kMachineManifest, kClassWeightManifest, kSvcManifest};
  using Model::Model;
};

struct Svr : Model {
  static constexpr std::array manifest{kMachineManifest, kSvrManifest};
  using Model::Model;
};

}  // namespace foldwise::svm

FOLDWISE_PLUGIN("svm", FOLDWISE_VERSION, foldwise::svm::Svc, foldwise::svm::Svr)
