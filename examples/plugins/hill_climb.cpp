// A strategy: it tries random steps away from the best candidate so far.
#include <foldwise/sdk/plugin.hpp>
#include <foldwise/sdk/sampler.hpp>

using namespace foldwise::sdk;

class HillClimb {
 public:
  static constexpr const char* manifest = R"json({
    "name": "hill_climb", "kind": "strategy", "abilities": ["adaptive"],
    "doc": "Tries random steps away from the best candidate so far.",
    "params": {"step": {"type": "float", "range": "(0, 1]", "default": 0.15,
      "doc": "The deviation of a step, as a share of each dimension."}}})json";

  HillClimb(Params params, const fw_search_info& info, const Context& context)
      : step_(params["step"].number()),
        dimensions_(info.space->count),
        random_(derive_seed(context.seed(), 1)),
        sampler_(Space(*info.space), context.seed()) {}

  // The candidates of one batch are fitted together, and share work.
  void ask(Batch& batch, const Context& /*context*/) {
    for (int i = 0; i < 4 && batch.room() > 0; ++i) {
      std::optional<Point> point = near_best();
      if (!point || !batch.is_new(*point)) point = sampler_.draw_new(batch);
      if (point) batch.propose(*point);
    }
  }

  void tell(const fw_observation& seen) {
    if (seen.state != FW_TRIAL_COMPLETE || (best_ && seen.score <= best_score_)) return;
    best_.emplace(seen.point, seen.point + dimensions_);
    best_score_ = seen.score;
  }

 private:
  std::optional<Point> near_best() {
    if (!best_) return std::nullopt;
    Point point = *best_;
    for (double& at : point) {
      // NaN marks a dimension that was inactive, which this step may bring into play.
      at = std::isnan(at) ? random_.uniform() : std::clamp(at + step_ * random_.normal(), 0.0, 1.0);
    }
    return point;
  }

  double step_;
  size_t dimensions_;
  Random random_;
  Sampler sampler_;
  std::optional<Point> best_;
  double best_score_ = 0;
};

FOLDWISE_PLUGIN("hill_climb", "1.0", HillClimb)
