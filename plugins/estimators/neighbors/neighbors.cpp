// KNeighborsClassifier and KNeighborsRegressor. One neighbour list serves every k and weighting.
#include <cmath>
#include <foldwise/sdk/plugin.hpp>
#include <mutex>

#include "neighbors/index.hpp"
#include "runtime/parallel_loops.hpp"

namespace foldwise::neighbors {

using namespace sdk;

constexpr const char* kNeighborsManifest = R"json({
  "agreement": "exactly",
  "starts": [{"n_neighbors": 5}, {"n_neighbors": 15, "weights": "distance", "p": 1}],
  "params": {
    "n_neighbors": {"type": "int", "range": "[1, inf)", "default": 5, "role": "prefix",
      "search": {"distribution": "int", "low": 1, "high": 50, "log": true},
      "doc": "How many of the nearest training rows make a prediction."},
    "weights": {"type": "null", "choices": ["uniform", "distance"], "default": "uniform",
      "role": "readout", "search": ["uniform", "distance"],
      "doc": "Whether neighbours count equally, or by the inverse of their distance."},
    "metric": {"choices": ["minkowski", "euclidean", "l2", "manhattan", "cityblock", "l1", "chebyshev", "infinity", "cosine"],
      "default": "minkowski", "role": "prepare", "doc": "How distance is measured."},
    "p": {"type": "float", "range": "(0, inf]", "default": 2, "role": "prepare",
      "when": {"metric": ["minkowski"]}, "search": [1, 2],
      "doc": "The power of the Minkowski metric: 1 is Manhattan and 2 is Euclidean."},
    "metric_params": {"type": ["null", "object"], "default": null, "implemented": false,
      "doc": "Further settings of the metric."},
    "algorithm": {"choices": ["auto", "ball_tree", "kd_tree", "brute"], "default": "auto",
      "role": "inert", "doc": "Has no effect: a tree is used where it is faster, and finds the same rows."},
    "leaf_size": {"type": "int", "range": "[1, inf)", "default": 30, "role": "inert",
      "doc": "Has no effect."},
    "n_jobs": {"type": ["null", "int"], "default": null, "role": "inert",
      "doc": "Has no effect: the budget sets the threads."}
  },
  "differences": [
    "Of training rows that are equally far away, the earlier counts as nearer.",
    "Distances come from differences, so equal rows are exactly 0 apart and precision holds far from the origin.",
    "Sparse input takes any p unless it is too large to make dense."
  ]})json";

constexpr const char* kClassifierManifest = R"json({
  "name": "KNeighborsClassifier", "kind": "classifier", "abilities": ["sparse", "proba", "stores_rows"],
  "doc": "Lets the nearest training rows vote. A tied vote goes to the first class."})json";

constexpr const char* kRegressorManifest = R"json({
  "name": "KNeighborsRegressor", "kind": "regressor", "abilities": ["sparse", "stores_rows"],
  "doc": "Averages the targets of the nearest training rows."})json";

// The maximum number of neighbours buffered at once, which bounds memory for any row count and k.
constexpr size_t kMaxBufferedNeighbors = size_t{1} << 20;

Metric read_metric(Params params) {
  const Value name = params["metric"];
  if (name == "minkowski") return {params["p"].number()};
  if (name == "manhattan" || name == "cityblock" || name == "l1") return {1};
  if (name == "chebyshev" || name == "infinity") return {std::numeric_limits<double>::infinity()};
  return {2, name == "cosine"};
}

// How a neighbour list becomes a prediction.
struct VotingRule {
  static VotingRule read(Params params) {
    return {static_cast<size_t>(std::min(params["n_neighbors"].number(), 1e18)),
            params["weights"] == "distance"};
  }

  [[nodiscard]] std::string format_too_few_rows(size_t rows) const {
    return "n_neighbors is " + std::to_string(k) + ", but there are only " + std::to_string(rows) +
           " training rows";
  }

  // Predicts the rows from `first` on. With `by_distance`, neighbours at distance 0, if any, get
  // all the weight.
  void predict_rows(const NeighborLists& lists, size_t first, size_t count,
                    std::span<const double> targets, const Predictions& out,
                    const Context& context) const {
    const size_t work = count * (3 * k + 2 * out.class_count() + 10);
    runtime::parallel_for_blocks(context, count, work, [&](size_t begin, size_t end) {
      predict_range(lists, first, begin, end, targets, out);
    });
  }

  void predict_range(const NeighborLists& lists, size_t first, size_t begin, size_t end,
                     std::span<const double> targets, const Predictions& out) const {
    const bool is_classifier = out.class_count() > 0;
    std::vector<double> sums(is_classifier ? out.class_count() : 1);
    for (size_t query = begin; query < end; ++query) {
      const auto nearest = lists.get_list(query).first(k);
      if (!std::isfinite(nearest.back().distance)) {
        throw Failure(FW_BAD_DATA, "a distance overflows; scale the features or lower p");
      }
      const bool has_exact_match = nearest.front().distance == 0;
      std::ranges::fill(sums, 0.0);
      double total = 0;
      for (const auto [distance, row] : nearest) {
        const double weight = !by_distance      ? 1
                              : has_exact_match ? (distance == 0 ? 1 : 0)
                                                : 1 / distance;
        total += weight;
        if (is_classifier) {
          sums[static_cast<size_t>(targets[row])] += weight;
        } else {
          sums[0] += weight * targets[row];
        }
      }
      for (double& sum : sums) sum /= total;
      is_classifier ? out.set_proba(first + query, sums) : out.set_value(first + query, sums[0]);
    }
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(k, by_distance);
  }

  size_t k = 1;
  bool by_distance = false;
};

// Calls visit(lists, first, count) for successive batches of the rows of `x`.
template <class Visitor>
void for_each_query_batch(const Index& index, const Matrix& x, size_t k, const Context& context,
                          const Visitor& visit) {
  const kernels::Points queries = index.make_queries(x, context);
  const size_t batch_size = kMaxBufferedNeighbors / k + 1;
  for (size_t first = 0; first < x.rows(); first += batch_size) {
    const size_t count = std::min(batch_size, x.rows() - first);
    visit(index.search(queries, first, first + count, k, context), first, count);
  }
}

// A fold's index, and the longest lists found so far for each scored set. With those, a strategy
// that proposes one k at a time searches little more often than a grid does.
class PreparedFold {
 public:
  PreparedFold(Params params, const Fold& fold, const Context& context)
      : index(fold.train.x, read_metric(params), context), caches_(fold.scored.size()) {
    size_t rows = 1;
    for (const Matrix& x : fold.scored) rows += x.rows();
    const size_t capacity =
        std::min(context.memory_allowance() / sizeof(Neighbor), kMaxBufferedNeighbors);
    max_cached_k_ = std::min({kMaxCachedK, index.size(), capacity / rows});
    list_bytes_ = max_cached_k_ * rows * sizeof(Neighbor);
  }

  [[nodiscard]] size_t bytes() const { return index.bytes() + list_bytes_; }

  // Lists of at least k neighbours, or null if k exceeds max_cached_k_.
  std::shared_ptr<const NeighborLists> get_cached_lists(const Fold& fold, size_t set, size_t k,
                                                        const Context& context) const {
    if (k > max_cached_k_) return nullptr;
    std::unique_lock lock(caches_[set].mutex);
    std::shared_ptr<const NeighborLists> found = caches_[set].lists;
    lock.unlock();
    if (found && found->k >= k) return found;
    const Matrix& x = fold.scored[set];
    found = std::make_shared<const NeighborLists>(index.search(
        index.make_queries(x, context), 0, x.rows(), found ? max_cached_k_ : k, context));
    lock.lock();
    return caches_[set].lists = found;
  }

  Index index;

 private:
  static constexpr size_t kMaxCachedK = 64;

  struct ListCache {
    std::mutex mutex;  // never held during a search
    std::shared_ptr<const NeighborLists> lists;
  };

  size_t max_cached_k_ = 0;
  size_t list_bytes_ = 0;
  mutable std::vector<ListCache> caches_;
};

// The training rows and their targets.
class Model {
 public:
  using Prepared = PreparedFold;

  Model() = default;

  Model(Params params, const Dataset& train, const Context& context)
      : voting_rule_(VotingRule::read(params)), targets_(train.y.begin(), train.y.end()) {
    if (voting_rule_.k > train.rows())
      throw Failure(voting_rule_.format_too_few_rows(train.rows()));
    index_ = Index(train.x, read_metric(params), context);
  }

  static Prepared prepare(Params params, const Fold& fold, const Context& context) {
    return {params, fold, context};
  }

  static void fit_chain(const Members& members, const Fold& fold, const Prepared& prepared,
                        const Context& context) {
    const Index& index = prepared.index;
    std::vector<std::pair<size_t, VotingRule>> member_rules;
    size_t max_k = 0;
    for (const size_t member : members.ordered_by([](Params p) { return VotingRule::read(p).k; })) {
      const VotingRule voting_rule = VotingRule::read(members.params(member));
      if (voting_rule.k > index.size()) {
        members.fail(member, voting_rule.format_too_few_rows(index.size()));
      } else {
        member_rules.emplace_back(member, voting_rule);
        max_k = std::max(max_k, voting_rule.k);
      }
    }
    for (size_t set = 0; set < fold.scored.size() && max_k > 0; ++set) {
      const Matrix& x = fold.scored[set];
      const auto predict_members = [&](const NeighborLists& lists, size_t first, size_t count) {
        // Finishing each member as soon as it can be lets the host reuse its buffers.
        const bool last = set + 1 == fold.scored.size() && first + count == x.rows();
        context.parallel_for(member_rules.size(), [&](size_t rule_index) {
          const auto& [member, voting_rule] = member_rules[rule_index];
          voting_rule.predict_rows(lists, first, count, fold.train.y,
                                   members.predictions(member, set), context);
          if (last) members.finish(member);
        });
      };
      if (const auto cached = prepared.get_cached_lists(fold, set, max_k, context)) {
        predict_members(*cached, 0, x.rows());
      } else {
        for_each_query_batch(index, x, max_k, context, predict_members);
      }
      context.add_work(static_cast<double>(x.rows()) * index.estimate_cost(max_k));
    }
  }

  void predict(const Matrix& x, const Predictions& out, const Context& context) const {
    for_each_query_batch(index_, x, voting_rule_.k, context,
                         [&](const auto& lists, size_t first, size_t count) {
                           voting_rule_.predict_rows(lists, first, count, targets_, out, context);
                         });
    context.add_work(static_cast<double>(x.rows()) * index_.estimate_cost(voting_rule_.k));
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(voting_rule_, targets_, index_);
  }

  void restore(const Shape& shape) {
    index_.restore(shape.cols());
    require_state(targets_.size() == index_.size() && voting_rule_.k >= 1 &&
                  voting_rule_.k <= index_.size());
    const auto classes = static_cast<double>(shape.class_count());
    for (const double target : targets_) {
      require_state(classes == 0 ? std::isfinite(target) : target >= 0 && target < classes);
    }
  }

 private:
  VotingRule voting_rule_;
  std::vector<double> targets_;
  Index index_;
};

struct Classifier : Model {
  static constexpr std::array manifest{kNeighborsManifest, kClassifierManifest};
  using Model::Model;
};

struct Regressor : Model {
  static constexpr std::array manifest{kNeighborsManifest, kRegressorManifest};
  using Model::Model;
};

}  // namespace foldwise::neighbors

FOLDWISE_PLUGIN("neighbors", FOLDWISE_VERSION, foldwise::neighbors::Classifier,
                foldwise::neighbors::Regressor)
