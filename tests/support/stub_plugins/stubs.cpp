// Components so simple that a test can work out their results by hand. Each uses one part of the
// plugin ABI.
#include <cmath>
#include <foldwise/sdk/plugin.hpp>
#include <thread>

namespace stubs {

using namespace foldwise::sdk;

// A regressor that predicts one number for every row.
struct Level {
  void predict(const Matrix& x, const Predictions& out, const Context& /*context*/) const {
    for (size_t row = 0; row < x.rows(); ++row) out.set_value(row, level);
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(level);
  }

  double level = 0;
};

// The mean of the first n targets. A chain reads them once, and tells how many members it had.
struct FirstMean : Level {
  static constexpr const char* manifest = R"json({"name": "FirstMean", "kind": "regressor",
    "params": {"n": {"type": "int", "range": "[1, inf)", "default": 1, "role": "prefix"}}})json";

  static FirstMean fit(Params params, const Dataset& train, const Context& /*context*/) {
    const auto first = train.y.first(std::min(params["n"].count(), train.rows()));
    return {{std::accumulate(first.begin(), first.end(), 0.0) / static_cast<double>(first.size())}};
  }

  static void fit_chain(const Members& members, const Fold& fold, const Context& context) {
    context.warn("stub_chain", std::to_string(members.size()) + " members");
    double sum = 0;
    size_t read = 0;
    for (const size_t m : members.ordered_by([](Params params) { return params["n"].count(); })) {
      const size_t n = members.params(m)["n"].count();
      if (n > fold.train.rows()) {
        members.fail(m, "n is above the number of rows");
        continue;
      }
      while (read < n) sum += fold.train.y[read++];
      for (size_t set = 0; set < fold.scored.size(); ++set) {
        Level{sum / static_cast<double>(n)}.predict(fold.scored[set], members.predictions(m, set),
                                                    context);
      }
      members.finish(m);
    }
  }
};

// Counts up from 0 until its squared error stops falling on a quarter of the rows.
struct EarlyStopper : Level {
  static constexpr const char* manifest = R"({"name": "EarlyStopper", "kind": "regressor"})";

  static EarlyStopper fit(Params /*params*/, const Dataset& train, const Context& context) {
    const Split split = context.holdout(0.25);
    const auto error = [&](double level) {
      double sum = 0;
      for (const int32_t row : split.test) sum += std::pow(train.y[row] - level, 2);
      return sum;
    };
    EarlyStopper model;
    while (error(model.level + 1) < error(model.level)) ++model.level;
    return model;
  }
};

// Predicts `level`, unless `fault` says otherwise. It takes no weights.
struct Faulty : Level {
  static constexpr const char* manifest = R"json({"name": "Faulty", "kind": "regressor",
    "params": {"level": {"type": "float", "default": 0},
      "fault": {"choices": ["none", "exception", "integer", "nan", "hang", "warning"],
                "default": "none"}}})json";

  static Faulty fit(Params params, const Dataset& /*train*/, const Context& context) {
    const Value fault = params["fault"];
    if (fault == "exception") throw std::logic_error("the stub broke");
    if (fault == "integer") throw 7;
    if (fault == "warning") context.warn("not_converged", "it gave up");
    while (fault == "hang") context.check_stop();
    return {{fault == "nan" ? std::nan("") : params["level"].number()}};
  }
};

// Takes time without using a core, and predicts how many rows it was fitted on. A fit on more than
// `most_rows` never ends, and nor does predicting more than `most_predicted`.
struct Sleeper : Level {
  static constexpr const char* manifest = R"json({"name": "Sleeper", "kind": "regressor",
    "params": {"seconds": {"type": "float", "range": "[0, inf)", "default": 0},
      "seconds_per_row": {"type": "float", "range": "[0, inf)", "default": 0},
      "seconds_per_row_pair": {"type": "float", "range": "[0, inf)", "default": 0},
      "tag": {"type": "float", "default": 0},
      "step": {"type": "float", "default": 0, "role": "path"},
      "most_rows": {"type": "float", "default": 1e9},
      "most_predicted": {"type": "float", "default": 1e9}}})json";

  static void sleep(double seconds, const Context& context) {
    while (seconds > 0) {
      context.check_stop();
      std::this_thread::sleep_for(std::chrono::duration<double>(std::min(seconds, 0.02)));
      seconds -= 0.02;
    }
  }

  static Sleeper fit(Params params, const Dataset& train, const Context& context) {
    const auto rows = static_cast<double>(train.rows());
    const double seconds = params["seconds"].number() + rows * params["seconds_per_row"].number() +
                           rows * rows * params["seconds_per_row_pair"].number();
    sleep(rows > params["most_rows"].number() ? HUGE_VAL : seconds, context);
    return {{rows}, params["most_predicted"].number()};
  }

  static void fit_chain(const Members& members, const Fold& fold, const Context& context) {
    for (size_t m = 0; m < members.size(); ++m) {
      const Sleeper model = fit(members.params(m), fold.train, context);
      for (size_t set = 0; set < fold.scored.size(); ++set)
        model.predict(fold.scored[set], members.predictions(m, set), context);
      members.finish(m);
    }
  }

  void predict(const Matrix& x, const Predictions& out, const Context& context) const {
    if (static_cast<double>(x.rows()) > most_predicted) sleep(HUGE_VAL, context);
    Level::predict(x, out, context);
  }

  double most_predicted = HUGE_VAL;
};

// Learns nothing, and reads its outputs from the features, from `column` onwards. For two classes
// one column holds the second class's probability.
enum class Gives : uint8_t { kValue, kProba, kDecision };

template <Gives kGives>
struct Echo {
  static constexpr std::array manifest{
      R"json({"params": {"column": {"type": "int", "range": "[0, inf)", "default": 0}}})json",
      kGives == Gives::kValue
          ? R"({"name": "EchoValue", "kind": "regressor", "abilities": ["weights"]})"
      : kGives == Gives::kProba
          ? R"({"name": "EchoProba", "kind": "classifier", "abilities": ["weights", "proba"]})"
          : R"({"name": "EchoDecision", "kind": "classifier", "abilities": ["weights", "decision"]})"};

  static Echo fit(Params params, const Dataset& /*train*/, const Context& /*context*/) {
    return {params["column"].count()};
  }

  void predict(const Matrix& x, const Predictions& out, const Context& /*context*/) const {
    std::vector<double> cells(out.class_count() > 2 ? out.class_count() : 1);
    if (column + cells.size() > x.cols()) throw Failure("there is no such column");
    for (size_t row = 0; row < x.rows(); ++row) {
      for (size_t k = 0; k < cells.size(); ++k) cells[k] = x(row, column + k);
      if (kGives == Gives::kValue) out.set_value(row, cells[0]);
      if (kGives == Gives::kDecision) out.set_decision(row, cells);
      if (kGives == Gives::kProba)
        out.set_proba(row, cells.size() == 1 ? std::vector{1 - cells[0], cells[0]} : cells);
    }
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(column);
  }

  size_t column = 0;
};

// Scores the whole grid on a quarter of the rows, then the first of the best on them all.
class Ladder {
 public:
  static constexpr const char* manifest = R"({"name": "ladder", "kind": "strategy"})";

  Ladder(Params /*params*/, const fw_search_info& info, const Context& /*context*/)
      : walk_(Space(*info.space)) {}

  void ask(Batch& batch, const Context& /*context*/) {
    if (walk_.done()) batch.propose(best_);
    for (; !walk_.done(); walk_.advance()) batch.propose(walk_.point(), 0.25);
  }

  void tell(const fw_observation& seen) {
    if (!(seen.score > best_score_)) return;
    best_score_ = seen.score;
    best_.assign(seen.point, seen.point + walk_.point().size());
  }

 private:
  GridWalk walk_;
  Point best_;
  double best_score_ = -HUGE_VAL;
};

// The share of rows predicted to within 1. Like many users' scorers, it throws if given no rows.
struct WithinOne {
  static constexpr const char* manifest =
      R"({"name": "within_one", "kind": "scorer", "task": "regression", "reads": "values"})";

  static double score(std::span<const double> truth, const fw_predictions& predictions,
                      std::span<const double> weights, size_t /*positive*/) {
    double near = 0;
    double all = 0;
    for (size_t row = 0; row < truth.size(); ++row) {
      const double weight = weights.empty() ? 1 : weights[row];
      near += std::abs(truth[row] - predictions.values[row]) <= 1 ? weight : 0;
      all += weight;
    }
    if (all == 0) throw std::domain_error("the weights sum to zero");
    return near / all;
  }
};

}  // namespace stubs

FOLDWISE_PLUGIN("stubs", "1", stubs::FirstMean, stubs::EarlyStopper, stubs::Faulty, stubs::Sleeper,
                stubs::Echo<stubs::Gives::kValue>, stubs::Echo<stubs::Gives::kProba>,
                stubs::Echo<stubs::Gives::kDecision>, stubs::Ladder, stubs::WithinOne)
