// The model-based and multi-fidelity strategies, and their manifests.
#include <foldwise/sdk/plugin.hpp>

#include "bayes/halving/bracket_scheduler.hpp"
#include "bayes/optimiser.hpp"

namespace foldwise::bayes {

using namespace sdk;

constexpr const char* kModelOptions = R"json({
  "kind": "strategy", "abilities": ["adaptive"],
  "params": {
    "batch_size": {"type": ["int", "null"], "range": "[1, inf)", "default": null,
      "doc": "Candidates proposed together. More keep more threads busy; fewer learn sooner. By default one for every 25 trials so far, from 4 to 64."},
    "start_trials": {"type": "int", "range": "[2, inf)", "default": 4,
      "doc": "Candidates, first guesses included, that are tried before a model is used."}}})json";

template <Method method>
class ModelSearch {
 public:
  ModelSearch(Params params, const fw_search_info& info, const Context& context)
      : optimiser_(Space(*info.space), method, params["start_trials"].count(), context.seed()),
        batch_size_(params["batch_size"].is_null() ? 0 : params["batch_size"].count()) {}

  void ask(Batch& batch, const Context& context) {
    // One more result changes a model less and less, so a long search can use larger batches.
    const size_t default_batch_size = std::clamp<size_t>(optimiser_.fitted() / 25, 4, 64);
    const size_t count = batch.one_at_a_time() ? 1
                         : batch_size_ > 0     ? batch_size_
                                               : default_batch_size;
    for (size_t i = 0; i < count && optimiser_.propose(batch); ++i) context.check_stop();
  }

  void tell(const fw_observation& observation) { optimiser_.tell(observation); }

 private:
  Optimiser optimiser_;
  size_t batch_size_;  // 0 for the default
};

struct Gp : ModelSearch<Method::kGp> {
  using ModelSearch::ModelSearch;
  static constexpr std::array manifest{kModelOptions, R"json({"name": "gp",
    "doc": "Proposes the candidate with the highest expected improvement under a Gaussian process."
    })json"};
};

struct Tpe : ModelSearch<Method::kTpe> {
  using ModelSearch::ModelSearch;
  static constexpr std::array manifest{kModelOptions, R"json({"name": "tpe",
    "doc": "A multivariate tree-structured Parzen estimator, for very large spaces or budgets."
    })json"};
};

struct Bayes : ModelSearch<Method::kAutomatic> {
  using ModelSearch::ModelSearch;
  static constexpr std::array manifest{kModelOptions, R"json({"name": "bayes",
    "doc": "Bayesian search, by gp, with tpe where that stalls or the search is very large.",
    "default_for": {"any_space": 2}})json"};
};

constexpr const char* kHalvingOptions = R"json({
  "kind": "strategy",
  "params": {
    "factor": {"type": "float", "range": "[1.1, inf)", "default": 3,
      "doc": "Each rung keeps one candidate in this many, and multiplies the resource by it."},
    "proposals": {"choices": ["random", "bayes"], "default": "random",
      "doc": "Where new candidates come from."},
    "batch_size": {"type": ["int", "null"], "range": "[1, inf)", "default": null,
      "doc": "New candidates proposed together; by default 8 if Bayesian, else a rung."}}})json";

template <auto plan>
class HalvingSearch {
 public:
  HalvingSearch(Params params, const fw_search_info& info, const Context& context)
      : scheduler_(Space(*info.space), make_options(params, info), context.seed()) {}

  void ask(Batch& batch, const Context& /*context*/) { scheduler_.ask(batch); }
  void tell(const fw_observation& observation) { scheduler_.tell(observation); }

 private:
  static halving::SchedulerOptions make_options(Params params, const fw_search_info& info) {
    const double factor = params["factor"].number();
    const bool uses_surrogate = params["proposals"] == "bayes";
    const size_t default_batch_size = uses_surrogate ? 8 : SIZE_MAX;
    return {.plan = plan({count_candidates(info), info.min_fraction, factor}),
            .factor = factor,
            .method = uses_surrogate ? Method::kAutomatic : Method::kRandom,
            .start_trials = 8,
            .batch_size =
                params["batch_size"].is_null() ? default_batch_size : params["batch_size"].count()};
  }

  // The budget, or the size of the space if that is less. Without a budget the plan repeats until
  // time is up, so each pass has to end fairly soon.
  static size_t count_candidates(const fw_search_info& info) {
    const Space space(*info.space);
    const size_t max_count = info.trials > 0 ? info.trials : 81;
    if (!space.finite()) return max_count;
    size_t count = 0;
    for (GridWalk walk(space); !walk.done() && count < max_count; walk.advance()) ++count;
    return count;
  }

  halving::BracketScheduler scheduler_;
};

struct Halving : HalvingSearch<halving::plan_halving> {
  using HalvingSearch::HalvingSearch;
  static constexpr std::array manifest{kHalvingOptions, R"json({"name": "halving",
    "doc": "Scores all candidates on few rows, or little of another resource, and the best on more."
    })json"};
};

struct Hyperband : HalvingSearch<halving::plan_hyperband> {
  using HalvingSearch::HalvingSearch;
  static constexpr std::array manifest{kHalvingOptions, R"json({"name": "hyperband",
    "doc": "Runs halving from several starting fractions, in case small ones mislead."
    })json"};
};

}  // namespace foldwise::bayes

FOLDWISE_PLUGIN("bayes", FOLDWISE_VERSION, foldwise::bayes::Bayes, foldwise::bayes::Gp,
                foldwise::bayes::Tpe, foldwise::bayes::Halving, foldwise::bayes::Hyperband)
