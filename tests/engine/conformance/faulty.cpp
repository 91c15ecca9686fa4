// Components with one deliberate fault each, which their names describe.
#include <cmath>
#include <csignal>
#include <ctime>
#include <foldwise/sdk/plugin.hpp>
#include <foldwise/sdk/sampler.hpp>
#include <mutex>
#include <thread>

namespace {

using namespace foldwise::sdk;

template <size_t kLength>
struct Name {
  constexpr Name(const char (&name)[kLength]) { std::copy_n(name, kLength, text); }
  constexpr bool operator==(std::string_view other) const { return other == text; }
  char text[kLength]{};
};

std::string manifest_of(const char* name, const char* kind, const std::string& more = "") {
  return std::string(R"({"name": ")") + name + R"(", "kind": ")" + kind + '"' + more + "}";
}

std::string able(const char* ability) {
  return std::string(R"(, "abilities": [")") + ability + "\"]";
}

// Sound, it predicts the mean target plus the first column.
template <Name kName>
struct Regressor {
  static inline const std::string text = manifest_of(
      kName.text, "regressor",
      kName == "IgnoresWeights" || kName == "Sound"            ? able("weights")
      : kName == "SpreadsMissing"                              ? able("missing")
      : kName == "MisreadsSparse"                              ? able("sparse")
      : kName == "RemembersCodes" || kName == "RefusesStrings" ? able("strings")
      : kName == "BreaksOnAChoice" ? R"(, "params": {"odd": {"type": "bool", "default": false}})"
                                   : "");
  static inline const char* manifest = text.c_str();

  static Regressor fit(Params params, const Dataset& train, const Context& context) {
    if (kName == "Crashes") std::raise(SIGSEGV);
    if (kName == "Exits") std::exit(0);
    if (kName == "Hangs") std::this_thread::sleep_for(std::chrono::hours(1));
    if (kName == "Sound") std::puts("A plugin may print.");
    if (kName == "RefusesStrings" && holds_strings(train.x.kind(0))) throw Failure("no strings");
    if (kName == "NeverStops" && train.rows() > 5000) {
      for (const auto start = std::clock(); std::clock() - start < CLOCKS_PER_SEC * 6 / 10;)
        continue;
    }
    double sum = 0;
    double total = 0;
    std::mutex mutex;
    const auto add = [&](size_t row) {
      const std::lock_guard lock(mutex);
      const double weight = kName == "IgnoresWeights" ? 1 : train.weight(row);
      sum += weight * train.y[row];
      total += weight;
    };
    if (kName == "SumsInTaskOrder") {
      context.parallel_for(train.rows(), add);
    } else {
      for (size_t row = 0; row < train.rows(); ++row) add(row);
    }
    static std::atomic<int> fits = 0;
    if (kName == "KeepsAGlobal") sum += ++fits;
    if (kName == "ReadsAllowance" && context.memory_allowance() == 0) sum += 1e-9;
    if (kName == "NeedsRows" && train.rows() < 3) sum = total = 0;
    if (kName == "BreaksOnAChoice" && params["odd"].flag()) total = 0;
    return {sum / total};
  }

  void predict(const Matrix& x, const Predictions& out, const Context& /*context*/) const {
    if (kName == "TrustsState" && column >= x.cols()) std::abort();
    for (size_t row = 0; row < x.rows(); ++row) {
      double cell = x.sparse() ? 0 : x(row, 0);
      if (kName == "ReadsRowNumber") cell += static_cast<double>(row);
      if (kName == "ReadsBatchSize") cell /= static_cast<double>(x.rows());
      out.set_value(row, mean + cell);
    }
  }

  void state(auto& archive) {
    try {
      archive(column);
      if (kName != "ForgetsAField") archive(mean);
    } catch (const Failure&) {
      if (kName != "LoadsAnything") throw;
    }
  }

  double mean = 0;
  size_t column = 0;
};

struct ChainIgnoresMembers : Regressor<"Base"> {
  static constexpr const char* manifest = R"({"name": "ChainIgnoresMembers", "kind": "regressor",
    "params": {"k": {"type": "int", "default": 8, "role": "prefix"}}})";

  static ChainIgnoresMembers fit(Params params, const Dataset& /*train*/,
                                 const Context& /*context*/) {
    return {{params["k"].number()}};
  }

  static void fit_chain(const Members& members, const Fold& fold, const Context& context) {
    const ChainIgnoresMembers first = fit(members.params(0), fold.train, context);
    for (size_t m = 0; m < members.size(); ++m) {
      members.deliver(m, fold, [&](const Matrix& x, const Predictions& out) {
        first.predict(x, out, context);
      });
    }
  }
};

struct ChainReadsAllowance : Regressor<"Base"> {
  static constexpr const char* manifest = R"({"name": "ChainReadsAllowance", "kind": "regressor"})";

  static ChainReadsAllowance fit(Params /*params*/, const Dataset& /*train*/,
                                 const Context& /*context*/) {
    return {};
  }

  static void fit_chain(const Members& members, const Fold& fold, const Context& context) {
    const Regressor<"Base"> model{context.memory_allowance() == 0 ? 1e-9 : 0};
    members.deliver(
        0, fold, [&](const Matrix& x, const Predictions& out) { model.predict(x, out, context); });
  }
};

struct Stateless {
  void state(auto& /*archive*/) {}
};

struct GivesOddsForProba : Stateless {
  static constexpr const char* manifest =
      R"({"name": "GivesOddsForProba", "kind": "classifier", "abilities": ["proba"]})";

  static GivesOddsForProba fit(Params /*params*/, const Dataset& /*train*/,
                               const Context& /*context*/) {
    return {};
  }

  static void predict(const Matrix& x, const Predictions& out, const Context& /*context*/) {
    for (size_t row = 0; row < x.rows(); ++row)
      out.set_proba(row, std::vector(out.class_count(), 1.0));
  }
};

template <Name kName>
struct Transformer : Stateless {
  static inline const std::string text = manifest_of(kName.text, "transformer");
  static inline const char* manifest = text.c_str();

  static Transformer fit_transform(Params /*params*/, const Dataset& train, const Output& out,
                                   const Context& /*context*/) {
    out.copy(train.x).front() += kName == "LeaksTarget" ? train.y.back() : 0;
    return {};
  }

  static void transform(const Matrix& x, const Output& out, const Context& /*context*/) {
    static_cast<void>(kName == "LeavesCellsUnwritten" ? out.dense(x.cols()).values : out.copy(x));
  }
};

struct PreparesForOneCandidate : Transformer<"Base"> {
  static constexpr const char* manifest =
      R"({"name": "PreparesForOneCandidate", "kind": "transformer",
    "params": {"shift": {"type": "float", "default": 1.0}}})";

  struct Prepared {
    static size_t bytes() { return 0; }
    double shift;
  };

  static Prepared prepare(Params params, const Dataset& /*train*/, const Context& /*context*/) {
    return {params["shift"].number()};
  }

  static PreparesForOneCandidate fit_transform(Params /*params*/, const Dataset& train,
                                               const Prepared& prepared, const Output& out,
                                               const Context& context) {
    const PreparesForOneCandidate fitted{{}, prepared.shift};
    fitted.transform(train.x, out, context);
    return fitted;
  }

  void transform(const Matrix& x, const Output& out, const Context& /*context*/) const {
    for (double& cell : out.copy(x)) cell += shift;
  }

  void state(auto& archive) { archive(shift); }

  double shift = 0;
};

template <Name kName>
struct Strategy {
  static inline const std::string text = manifest_of(kName.text, "strategy");
  static inline const char* manifest = text.c_str();
  static inline std::atomic<uint64_t> made = 0;

  Strategy(Params /*params*/, const fw_search_info& info, const Context& context)
      : sampler(Space(*info.space), kName == "ignores_seed" ? ++made : context.seed()) {
    if (kName == "needs_dimensions" && info.space->count == 0) throw Failure("no dimensions");
  }

  void ask(Batch& batch, const Context& /*context*/) {
    if (kName == "needs_answers" && waiting) throw Failure("a trial is running");
    const std::optional<Point> point = sampler.draw_new(batch);
    waiting = kName != "proposes_nothing" && point && batch.propose(*point);
  }

  void tell(const fw_observation& seen) {
    waiting = false;
    if (kName == "needs_scores" && std::isnan(seen.score)) std::abort();
  }

  Sampler sampler;
  bool waiting = false;
};

template <Name kName>
struct Scorer {
  static inline const std::string text =
      manifest_of(kName.text, "scorer", R"(, "task": "regression", "reads": "values")");
  static inline const char* manifest = text.c_str();

  static double score(std::span<const double> truth, const fw_predictions& predicted,
                      std::span<const double> weights, size_t /*positive*/) {
    double loss = 0;
    for (size_t row = 0; row < truth.size(); ++row) {
      const double weight = weights.empty() || kName == "unweighted_score" ? 1 : weights[row];
      loss += weight * std::abs(truth[row] - predicted.values[row]);
    }
    return kName == "positive_loss" ? loss : -loss;
  }
};

// Sound, it serves regression alone.
template <Name kName>
struct Recipe {
  static inline const std::string text = manifest_of(kName.text, "recipe");
  static inline const char* manifest = text.c_str();

  static std::string plan(std::string_view request) {
    if (request.find(R"("task":"regression")") == std::string_view::npos) throw Failure("classes");
    static int calls = 0;
    const std::string estimator = kName == "names_no_estimator" ? "Unknown" : "Sound";
    return R"({"decisions": [], "warnings": [], "spec": {"space": {}, "pipeline": [")" + estimator +
           R"("], "seed": )" + std::to_string(kName == "counts_its_calls" ? ++calls : 0) + "}}";
  }
};

}  // namespace

FOLDWISE_PLUGIN("faulty", "1", Regressor<"Sound">, Regressor<"Crashes">, Regressor<"Exits">,
                Regressor<"Hangs">, Regressor<"NeverStops">, Regressor<"IgnoresWeights">,
                Regressor<"SpreadsMissing">, Regressor<"MisreadsSparse">,
                Regressor<"RefusesStrings">, Regressor<"RemembersCodes">,
                Regressor<"BreaksOnAChoice">, Regressor<"SumsInTaskOrder">,
                Regressor<"KeepsAGlobal">, Regressor<"ReadsAllowance">, Regressor<"NeedsRows">,
                Regressor<"ReadsRowNumber">, Regressor<"ReadsBatchSize">, Regressor<"TrustsState">,
                Regressor<"ForgetsAField">, Regressor<"LoadsAnything">, ChainIgnoresMembers,
                ChainReadsAllowance, PreparesForOneCandidate, GivesOddsForProba,
                Transformer<"LeaksTarget">, Transformer<"LeavesCellsUnwritten">,
                Strategy<"proposes_nothing">, Strategy<"ignores_seed">,
                Strategy<"needs_dimensions">, Strategy<"needs_scores">, Strategy<"needs_answers">,
                Scorer<"sound_score">, Scorer<"positive_loss">, Scorer<"unweighted_score">,
                Recipe<"sound_recipe">, Recipe<"names_no_estimator">, Recipe<"counts_its_calls">)
