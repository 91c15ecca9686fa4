// A cost-aware strategy. It tries each alternative of the space once, in the order listed and on as
// many rows as the time allows, and then spends the remaining budget where the expected gain per
// second is highest.
#include <algorithm>
#include <cmath>
#include <foldwise/sdk/plugin.hpp>
#include <foldwise/sdk/sampler.hpp>
#include <map>

namespace foldwise::frugal {

using namespace sdk;

// The standard error of the mean; 0 with fewer than 3 scores.
double compute_standard_error(std::span<const double> scores) {
  double count = 0;
  double mean = 0;
  double squares = 0;
  for (const double score : scores) {
    if (std::isnan(score)) continue;
    const double step = score - mean;
    mean += step / ++count;
    squares += step * (score - mean);
  }
  return count < 3 ? 0 : std::sqrt(squares / (count - 1) / count);
}

class Frugal {
 public:
  static constexpr const char* manifest = R"json({
    "name": "frugal", "kind": "strategy", "abilities": ["anytime"],
    "doc": "Tries each alternative of the space once, in order, starting small on large tables; then tunes the alternatives in proportion to their promise per second. Automatic mode uses it.",
    "params": {
      "costs": {"type": "list", "items": {"type": "float", "range": "[0, inf)"}, "default": [],
        "doc": "For each alternative, a guess at the seconds that all its folds take."},
      "growth": {"type": "list", "items": {"type": "float", "range": "[0.5, 3]"}, "default": [],
        "doc": "For each alternative, the power of the rows with which its cost grows; 1 if left out."},
      "families": {"type": "list", "items": {"type": "int", "range": "[0, inf)"}, "default": [],
        "doc": "For each alternative, a number shared by those that are one learner, and so teach each other's costs and promise."},
      "batch_size": {"type": "int", "range": "[1, inf)", "default": 4,
        "doc": "The most candidates that are proposed together."}}})json";

  Frugal(Params params, const fw_search_info& info, const Context& context)
      : space_(*info.space),
        random_(context.seed()),
        sampler_(space_, derive_seed(context.seed(), 1)),
        batch_size_(params["batch_size"].count()),
        min_fraction_(info.min_fraction),
        has_alternatives_(space_.size() > 0 && space_[0].ordered == 0 && space_[0].levels > 0),
        arms_(has_alternatives_ ? space_[0].levels : 1) {
    for (size_t a = 0; a < arms_.size(); ++a) {
      const auto get_arm_param = [&](const char* name, double default_value) {
        return a < params[name].size() ? params[name].item(a).number() : default_value;
      };
      arms_[a].estimated_seconds = get_arm_param("costs", 0);
      arms_[a].cost_exponent = get_arm_param("growth", 1);
      arms_[a].family = static_cast<size_t>(get_arm_param("families", static_cast<double>(a)));
    }
  }

  void ask(Batch& batch, const Context& /*context*/) {
    update_cost_model(batch.seconds_left());
    double planned_seconds = 0;
    for (size_t count = 0;
         count < batch_size_ && planned_seconds <= kBatchTimeFraction * seconds_left_; ++count) {
      const std::optional<Proposal> proposal =
          choose_proposal(batch, seconds_left_ - planned_seconds, count == 0);
      const auto candidate =
          proposal ? batch.propose(proposal->point, proposal->fraction) : std::nullopt;
      if (!candidate) break;
      Arm& arm = arms_[get_arm_index(proposal->point)];
      families_[arm.family].seconds_spent += proposal->seconds;
      arm.is_tried = true;
      pending_[*candidate] = *proposal;
      planned_seconds += proposal->seconds;
      // Before the first result there is no model, and the cost estimates are uncalibrated.
      if (results_.empty() && std::isfinite(seconds_left_)) break;
    }
  }

  void tell(const fw_observation& observation) {
    Point point(observation.point, observation.point + space_.size());
    const size_t a = get_arm_index(point);
    const auto pending = pending_.find(observation.candidate);
    new_results_.push_back(
        {observation.candidate, pending != pending_.end() ? pending->second.seconds : 0});
    if (pending != pending_.end()) pending_.erase(pending);

    const double score = observation.state == FW_TRIAL_FAILED ? -HUGE_VAL : observation.score;
    results_[observation.candidate] = {std::move(point), a, observation.fraction, score,
                                       observation.work};

    Arm& arm = arms_[a];
    const bool improves = !arm.incumbent || arm.incumbent == observation.candidate ||
                          score > results_[*arm.incumbent].score;
    arm.trials_without_improvement = improves ? 0 : arm.trials_without_improvement + 1;
    if (improves) arm.incumbent = observation.candidate;
    std::optional<double>& best = families_[arm.family].best;
    best = std::max(best.value_or(score), score);
    if (score > best_score_) {
      best_score_ = score;
      best_standard_error_ =
          compute_standard_error({observation.fold_scores, observation.fold_count});
    }
  }

 private:
  // A batch is limited to this fraction of the remaining time, so that a wrong cost estimate wastes
  // little.
  static constexpr double kBatchTimeFraction = 0.06;
  static constexpr double kFirstModelSeconds = 0.4;
  // Cost estimates are rough, and a fit that the deadline cancels is wasted.
  static constexpr double kCostSafetyFactor = 1.25;
  static constexpr size_t kMaxTrialsWithoutImprovement = 30;
  static constexpr double kMinPriority = 0.05;

  struct Arm {
    double estimated_seconds = 0;
    double cost_exponent = 1;
    size_t family = 0;
    bool is_tried = false;
    std::optional<int64_t> incumbent;       // its best candidate
    size_t trials_without_improvement = 0;  // since `incumbent`
    bool is_exhausted = false;
  };
  struct Family {
    double scale = 0;  // measured seconds per estimated second; 0 until known
    double seconds_spent = 0;
    std::optional<double> best;
  };
  struct Proposal {
    Point point;
    double fraction = 1;
    double seconds = 0;
  };
  struct Result {
    Point point;
    size_t arm = 0;
    double fraction = 1;
    double score = 0;
    double work = 0;
    double seconds = 0;
  };

  [[nodiscard]] size_t get_arm_index(const Point& point) const {
    return has_alternatives_ ? space_.level_at(0, point[0]) : 0;
  }

  // Apportions the time since the last ask() among the new results by their work. Without a time
  // budget, the work itself is the cost.
  void update_cost_model(double seconds_left) {
    if (budget_seconds_ == 0) budget_seconds_ = seconds_left;
    double work = 0;
    for (const auto& [candidate, planned_seconds] : new_results_) work += results_[candidate].work;
    const double seconds_per_work =
        std::isfinite(seconds_left)
            ? std::max(seconds_left_ - seconds_left, 1e-5) / std::max(work, 1.0)
            : 1e-9;
    for (const auto& [candidate, planned_seconds] : new_results_) {
      Result& result = results_[candidate];
      result.seconds = result.work * seconds_per_work;
      const Arm& arm = arms_[result.arm];
      Family& family = families_[arm.family];
      family.seconds_spent += std::max(result.seconds, 1e-6) - planned_seconds;
      if (arm.estimated_seconds == 0 || std::isinf(result.score)) continue;
      const double estimated_seconds =
          arm.estimated_seconds * std::pow(result.fraction, arm.cost_exponent);
      total_estimated_seconds_ += estimated_seconds;
      total_measured_seconds_ += result.seconds;
      const double scale = result.seconds / estimated_seconds;
      family.scale = family.scale > 0 ? std::sqrt(family.scale * scale) : scale;
    }
    new_results_.clear();
    seconds_left_ = seconds_left;
  }

  double predict_seconds(const Arm& arm, double fraction) {
    const double scale = families_[arm.family].scale;
    const double global_scale =
        std::clamp((total_measured_seconds_ + 0.1) / (total_estimated_seconds_ + 0.1), 0.5, 1.5);
    return arm.estimated_seconds * (scale > 0 ? scale : global_scale) *
           std::pow(fraction, arm.cost_exponent);
  }

  [[nodiscard]] double compute_affordable_fraction(const Arm& arm, double full_fit_seconds,
                                                   double seconds) const {
    if (full_fit_seconds <= seconds) return 1;
    return std::max(min_fraction_,
                    std::pow(std::max(seconds, 0.0) / full_fit_seconds, 1 / arm.cost_exponent));
  }

  std::optional<Proposal> choose_proposal(const Batch& batch, double seconds_left,
                                          bool is_first_in_batch) {
    if (auto proposal = propose_promotion(seconds_left, true)) return proposal;
    if (auto proposal =
            batch.room() > 0 ? propose_initial_trial(batch, seconds_left) : std::nullopt)
      return proposal;
    if (auto proposal = propose_promotion(seconds_left, false)) return proposal;
    // Local search needs results, so it waits for the initial trials.
    if (batch.room() == 0 || (results_.empty() && !is_first_in_batch)) return std::nullopt;
    if (auto proposal = propose_local_step(batch, seconds_left)) return proposal;
    // With a time budget, the search ends early once no proposal is worth its cost.
    if (std::isfinite(seconds_left) && std::isfinite(best_score_)) return std::nullopt;
    const std::optional<Point> point = sampler_.draw_new(batch);
    return point ? std::optional(Proposal{*point}) : std::nullopt;
  }

  // Proposes the centre of the next untried alternative. One that is too expensive is tried on
  // fewer rows if that is still informative, and is otherwise skipped.
  std::optional<Proposal> propose_initial_trial(const Batch& batch, double seconds_left) {
    for (size_t a = 0; a < arms_.size(); ++a) {
      Arm& arm = arms_[a];
      Point point(space_.size(), 0.5);
      if (has_alternatives_) point[0] = space_.cell(0, a).centre();
      if (arm.is_tried || !batch.is_new(point)) continue;
      const double full_fit_seconds = predict_seconds(arm, 1);
      const bool is_first = results_.empty() && std::isfinite(seconds_left);
      const bool is_probe =
          families_[arm.family].seconds_spent == 0 && seconds_left > 0.6 * budget_seconds_;
      if (!is_first &&
          kCostSafetyFactor * full_fit_seconds <= compute_time_fraction(arm) * seconds_left)
        return Proposal{point, 1, full_fit_seconds};
      if (!is_first && !is_probe) continue;
      const double fraction = compute_affordable_fraction(
          arm, full_fit_seconds,
          is_first ? compute_first_trial_seconds(full_fit_seconds, seconds_left)
                   : budget_seconds_ / 40);
      // A score on far fewer rows than the others had would not be comparable with theirs.
      if (is_first || (predict_seconds(arm, fraction) < budget_seconds_ / 20 &&
                       fraction > results_.begin()->second.fraction / 3))
        return Proposal{point, fraction, predict_seconds(arm, fraction)};
    }
    return std::nullopt;
  }

  // If the first candidate needs a subsample it gets a small one, so that the others can afford the
  // same fraction.
  static double compute_first_trial_seconds(double full_fit_seconds, double seconds_left) {
    const double max_seconds = std::min(kFirstModelSeconds, seconds_left / 8);
    return full_fit_seconds > max_seconds ? max_seconds / 2.5 : full_fit_seconds;
  }

  // The fraction of the remaining time that one candidate may take; smaller for a low-priority
  // family.
  double compute_time_fraction(const Arm& arm) {
    const std::optional<double> priority = compute_priority(arm.family);
    return priority ? 0.08 + 0.92 * *priority * *priority : 0.4;
  }

  // Proposes more rows for the best candidate that was fitted on a subsample, through an
  // intermediate fraction if the increase exceeds 16 times. An `urgent` promotion precedes the
  // initial trials: it applies only to the best family, if the fit is cheap or 40% of the budget is
  // spent.
  std::optional<Proposal> propose_promotion(double seconds_left, bool urgent) {
    std::vector<const Result*> partial;
    for (const auto& [candidate, result] : results_) {
      if (result.fraction < 1 && std::isfinite(result.score) && !pending_.contains(candidate) &&
          result.seconds > 0) {
        partial.push_back(&result);
      }
    }
    std::stable_sort(partial.begin(), partial.end(),
                     [](const Result* a, const Result* b) { return a->score > b->score; });
    for (const Result* result : partial) {
      const Arm& arm = arms_[result->arm];
      const double full_fit_seconds =
          result->seconds / std::pow(result->fraction, arm.cost_exponent);
      const double priority = compute_priority(arm.family).value_or(0);
      if (priority < kMinPriority) continue;
      if (urgent && (priority < 1 || (seconds_left > 0.6 * budget_seconds_ &&
                                      full_fit_seconds > budget_seconds_ / 4)))
        continue;
      const double max_fraction = compute_affordable_fraction(
          arm, full_fit_seconds,
          compute_time_fraction(arm) * seconds_left / (kCostSafetyFactor * kCostSafetyFactor));
      const double fraction =
          max_fraction > 16 * result->fraction ? max_fraction / 8 : max_fraction;
      if (fraction == 1 || fraction >= 1.5 * result->fraction) {
        return Proposal{result->point, fraction,
                        full_fit_seconds * std::pow(fraction, arm.cost_exponent)};
      }
    }
    return std::nullopt;
  }

  // 1 for the family with the best score. It is 0.5 at a score gap that is the geometric mean of
  // three standard errors and the families' median gap.
  [[nodiscard]] std::optional<double> compute_priority(size_t family) const {
    const std::optional<double> family_best = get_best_score(family);
    if (!family_best || std::isinf(*family_best))
      return family_best ? std::optional(0.0) : std::nullopt;
    std::vector<double> scores;
    for (const auto& [other, other_family] : families_) {
      if (other_family.best && std::isfinite(*other_family.best))
        scores.push_back(*other_family.best);
    }
    std::sort(scores.rbegin(), scores.rend());
    if (*family_best == scores.front()) return 1;
    const double median_gap = scores.front() - scores[scores.size() / 2];
    const double half_priority_gap =
        (best_standard_error_ > 0 ? std::sqrt(median_gap * 3 * best_standard_error_)
                                  : median_gap / 2) +
        1e-300;
    return 1 / (1 + std::pow((scores.front() - *family_best) / half_priority_gap, 2));
  }

  [[nodiscard]] std::optional<double> get_best_score(size_t family) const {
    const auto found = families_.find(family);
    return found != families_.end() ? found->second.best : std::nullopt;
  }

  // Perturbs the incumbent of the alternative whose family has the highest squared priority per
  // second spent.
  std::optional<Proposal> propose_local_step(const Batch& batch, double seconds_left) {
    std::vector<std::pair<double, const Result*>> options;
    for (const Arm& arm : arms_) {
      if (!arm.incumbent || arm.is_exhausted ||
          arm.trials_without_improvement >= kMaxTrialsWithoutImprovement)
        continue;
      const Result& incumbent = results_[*arm.incumbent];
      const double priority = compute_priority(arm.family).value_or(0);
      if (std::isinf(incumbent.score) || priority < kMinPriority ||
          1.5 * incumbent.seconds > seconds_left)
        continue;
      const double seconds_spent = families_[arm.family].seconds_spent + incumbent.seconds + 1e-9;
      options.emplace_back(priority * priority / seconds_spent * (1 + 0.2 * random_.uniform()),
                           &incumbent);
    }
    std::stable_sort(options.begin(), options.end(),
                     [](const auto& a, const auto& b) { return a.first > b.first; });
    for (const auto& [priority, incumbent] : options) {
      for (int attempt = 0; attempt < 30; ++attempt) {
        Point point = perturb_point(incumbent->point, 0.25 + 0.02 * attempt);
        if (batch.is_new(point))
          return Proposal{std::move(point), incumbent->fraction, incumbent->seconds};
      }
      arms_[incumbent->arm].is_exhausted = true;
    }
    return std::nullopt;
  }

  Point perturb_point(Point point, double step_size) {
    for (size_t d = has_alternatives_ ? 1 : 0; d < point.size(); ++d) {
      if (std::isnan(point[d]) || (space_[d].ordered == 0 && random_.uniform() < step_size)) {
        point[d] = random_.uniform();
      } else if (space_[d].ordered != 0) {
        point[d] =
            std::abs(std::remainder(point[d] + step_size * random_.normal(), 2));  // reflected
      }
    }
    return point;
  }

  Space space_;
  Random random_;
  Sampler sampler_;
  size_t batch_size_;
  double min_fraction_;
  bool has_alternatives_;  // the first dimension chooses among alternatives
  std::vector<Arm> arms_;
  std::map<size_t, Family> families_;
  std::map<int64_t, Proposal> pending_;
  std::map<int64_t, Result> results_;
  // Candidates told since the last ask(), with their planned seconds.
  std::vector<std::pair<int64_t, double>> new_results_;

  double best_score_ = -HUGE_VAL;
  double best_standard_error_ = 0;  // of best_score_
  // Totals over all families. Their ratio calibrates the estimate of an untried family to this
  // machine and table.
  double total_estimated_seconds_ = 0;
  double total_measured_seconds_ = 0;
  double budget_seconds_ = 0;
  double seconds_left_ = 0;
};

}  // namespace foldwise::frugal

FOLDWISE_PLUGIN("frugal", FOLDWISE_VERSION, foldwise::frugal::Frugal)
