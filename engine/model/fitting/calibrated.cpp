#include "engine/model/fitting/calibrated.hpp"

#include <foldwise/sdk/predictions.hpp>
#include <limits>
#include <numeric>

#include "engine/data/matrix/slice.hpp"
#include "engine/data/split/splitter.hpp"
#include "engine/model/fitting/average.hpp"
#include "engine/model/fitting/calibration.hpp"
#include "engine/model/fitting/input.hpp"
#include "engine/platform/parallel/threads.hpp"

namespace foldwise {
namespace {

// The classifier's decision scores if it has them, else its probabilities; get_decision_width per
// row.
std::vector<double> predict_class_scores(const Predictor& classifier, const FramePtr& x,
                                         size_t classes, bool decision,
                                         ExecutionContext& execution) {
  Predictions out = predict(classifier, x, classes, {false, !decision, decision}, execution);
  if (decision) return std::move(out.decision);
  if (classes != 2) return std::move(out.proba);
  std::vector<double> second(out.rows);
  for (size_t row = 0; row < out.rows; ++row) second[row] = out.proba[2 * row + 1];
  return second;
}

bool is_scored(double score) {
  return score > ClassMap::kAbsentClassScore;
}

std::vector<CalibrationCurve> fit_curves(const std::vector<double>& scores, const Targets& y_true,
                                         bool is_isotonic) {
  const size_t width = get_decision_width(y_true.class_count());
  std::vector<CalibrationCurve> curves;
  for (size_t c = 0; c < width; ++c) {
    std::vector<ScoredRow> samples;
    for (size_t row = 0; row < y_true.rows(); ++row) {
      if (!is_scored(scores[row * width + c])) continue;
      samples.push_back(
          {scores[row * width + c], y_true.label(row) == (width == 1 ? 1 : c), y_true.weight(row)});
    }
    curves.push_back(is_isotonic ? CalibrationCurve::fit_isotonic(std::move(samples))
                                 : CalibrationCurve::fit_sigmoid(samples));
  }
  return curves;
}

class CalibratedClassifier : public Predictor {
 public:
  CalibratedClassifier(PredictorPtr classifier, bool decision, std::vector<CalibrationCurve> curves)
      : classifier_(std::move(classifier)), decision_(decision), curves_(std::move(curves)) {}

  [[nodiscard]] Outputs supported_outputs() const override { return {true, true, false}; }

  void predict(const FramePtr& x, const fw_predictions& out,
               ExecutionContext& execution) const override {
    const size_t classes = out.class_count;
    const std::vector<double> scores =
        predict_class_scores(*classifier_, x, classes, decision_, execution);
    std::vector<double> proba(classes);
    for (size_t row = 0; row < out.rows; ++row) {
      for (size_t c = 0; c < curves_.size(); ++c) {
        const double score = scores[row * curves_.size() + c];
        proba[c] = is_scored(score) ? curves_[c](score) : 0;
      }
      if (classes == 2) {
        proba = {1 - proba[0], proba[0]};
      } else {
        const double sum = std::accumulate(proba.begin(), proba.end(), 0.0);
        for (double& p : proba) p = sum > 0 ? p / sum : 1 / static_cast<double>(classes);
      }
      sdk::Predictions(out).set_proba(row, proba);
    }
    check_predictions(out);
  }

  void visit_components(const ComponentVisitor& visit) const override {
    classifier_->visit_components(visit);
  }

  [[nodiscard]] Node save() const override {
    Node node = Node::of("calibrated", decision_, curves_);
    node.children.push_back(classifier_->save());
    return node;
  }

  [[nodiscard]] Json describe() const override {
    return {{"type", "calibrated"}, {"estimator", classifier_->describe()}};
  }

 private:
  PredictorPtr classifier_;
  bool decision_;
  std::vector<CalibrationCurve> curves_;
};

}  // namespace

PredictorPtr fit_calibrated(const Step& step, const FramePtr& x, const Targets& targets,
                            uint64_t seed, ExecutionContext& execution) {
  const Params& params = *step.params;
  const bool is_isotonic = params["method"] == "isotonic";
  const StepPtr& classifier = step.children.front();
  const bool decision = classifier->has_ability(Ability::kDecision);
  const Splitter splitter{.count = params["cv"].is_null() ? 5 : params["cv"].get<size_t>(),
                          .stratify = true};
  const std::vector<Split> splits = splitter.split(targets);

  std::vector<PredictorPtr> fitted(splits.size());
  std::vector<std::vector<double>> scores(splits.size());
  parallel_for_isolated(splits.size(), [&](size_t fold) {
    const auto& [train, test] = splits[fold];
    fitted[fold] =
        fit_predictor(classifier, take_rows(*x, train), targets.take(train), seed, execution);
    scores[fold] = predict_class_scores(*fitted[fold], take_rows(*x, test), targets.class_count(),
                                        decision, execution);
  });

  if (params["ensemble"] == false) {
    Rows rows;
    std::vector<double> pooled;
    for (size_t fold = 0; fold < splits.size(); ++fold) {
      rows.insert(rows.end(), splits[fold].test.begin(), splits[fold].test.end());
      pooled.insert(pooled.end(), scores[fold].begin(), scores[fold].end());
    }
    return std::make_shared<CalibratedClassifier>(
        fit_predictor(classifier, x, targets, seed, execution), decision,
        fit_curves(pooled, targets.take(rows), is_isotonic));
  }
  for (size_t fold = 0; fold < splits.size(); ++fold) {
    fitted[fold] = std::make_shared<CalibratedClassifier>(
        fitted[fold], decision,
        fit_curves(scores[fold], targets.take(splits[fold].test), is_isotonic));
  }
  return make_average(std::move(fitted),
                      std::vector<double>(splits.size(), 1 / static_cast<double>(splits.size())),
                      targets.class_count());
}

PredictorPtr load_calibrated(const Node& node, std::span<const PredictorPtr> children,
                             size_t class_count) {
  bool decision = false;
  std::vector<CalibrationCurve> curves;
  node.read(decision, curves);
  sdk::require_state(children.size() == 1 && class_count >= 2 &&
                     curves.size() == get_decision_width(class_count) &&
                     (decision ? children.front()->supported_outputs().decision
                               : children.front()->supported_outputs().proba));
  for (const CalibrationCurve& curve : curves)
    sdk::require_state(curve.knots.size() == curve.probabilities.size());
  return std::make_shared<CalibratedClassifier>(children.front(), decision, std::move(curves));
}

}  // namespace foldwise
