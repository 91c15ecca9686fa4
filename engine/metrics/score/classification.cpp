// Scorers of predicted labels and of probabilities.
#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/metrics/score/additive.hpp"
#include "engine/metrics/score/families.hpp"

namespace foldwise {
namespace {

double is_correct(const Targets& y_true, const Predictions& predictions, size_t row) {
  return predictions.values[row] == y_true.y[row] ? 1 : 0;
}

// scikit-learn clips probabilities at the epsilon of their type, which is `Probability`.
template <class Probability>
double compute_log_loss(const Targets& y_true, const Predictions& predictions, size_t row) {
  constexpr double kEpsilon = std::numeric_limits<Probability>::epsilon();
  const double p = predictions.proba[row * predictions.classes + y_true.label(row)];
  return -std::log(std::clamp(p, kEpsilon, 1 - kEpsilon));
}

double compute_brier_loss(const Targets& y_true, const Predictions& predictions, size_t row) {
  const size_t classes = predictions.classes;
  double sum = 0;
  for (size_t c = 0; c < classes; ++c) {
    const double error = predictions.proba[row * classes + c] - (c == y_true.label(row) ? 1 : 0);
    sum += error * error;
  }
  return classes == 2 ? sum / 2 : sum;
}

// One class's part of the confusion matrix.
struct ClassConfusion {
  static size_t count_classes(std::span<const double> sums) { return sums.size() / 3; }
  static ClassConfusion from_sums(std::span<const double> sums, size_t c) {
    return {sums[3 * c], sums[3 * c + 1], sums[3 * c + 2]};
  }
  static ClassConfusion sum_classes(std::span<const double> sums) {
    ClassConfusion all;
    for (size_t c = 0; c < count_classes(sums); ++c) {
      const ClassConfusion counts = from_sums(sums, c);
      all = {all.correct + counts.correct, all.actual + counts.actual,
             all.predicted + counts.predicted};
    }
    return all;
  }

  double correct = 0;
  double actual = 0;
  double predicted = 0;
};

void accumulate_confusion(const Targets& y_true, const Predictions& predictions,
                          BlockAccumulator& accumulator) {
  accumulator.reset(3 * predictions.classes);
  for (size_t row = 0; row < y_true.rows(); ++row) {
    double* sums = accumulator.get_row_sums(row);
    const double weight = y_true.weight(row);
    sums[3 * y_true.label(row)] += weight * is_correct(y_true, predictions, row);
    sums[3 * y_true.label(row) + 1] += weight;
    sums[3 * static_cast<size_t>(predictions.values[row]) + 2] += weight;
  }
}

double divide_or_zero(double numerator, double denominator) {
  return denominator > 0 ? numerator / denominator : 0;
}

using Measure = double (*)(ClassConfusion);

double compute_recall(ClassConfusion c) {
  return divide_or_zero(c.correct, c.actual);
}

// The mean of `measure` over the classes, weighted by `class_weight`.
double average_over_classes(std::span<const double> sums, Measure measure, Measure class_weight) {
  double sum = 0;
  double total_weight = 0;
  for (size_t c = 0; c < ClassConfusion::count_classes(sums); ++c) {
    const ClassConfusion counts = ClassConfusion::from_sums(sums, c);
    sum += class_weight(counts) * measure(counts);
    total_weight += class_weight(counts);
  }
  return sum / total_weight;
}

double compute_matthews_corrcoef(std::span<const double> sums, size_t /*positive*/) {
  const ClassConfusion all = ClassConfusion::sum_classes(sums);
  double covariance = all.correct * all.actual;
  double actual_variance = all.actual * all.actual;
  double predicted_variance = all.predicted * all.predicted;
  for (size_t c = 0; c < ClassConfusion::count_classes(sums); ++c) {
    const ClassConfusion counts = ClassConfusion::from_sums(sums, c);
    covariance -= counts.actual * counts.predicted;
    actual_variance -= counts.actual * counts.actual;
    predicted_variance -= counts.predicted * counts.predicted;
  }
  return divide_or_zero(covariance, std::sqrt(actual_variance * predicted_variance));
}

}  // namespace

void add_classification_scorers(std::vector<ScorerPtr>& scorers) {
  using enum Scorer::Task;
  using Sums = std::span<const double>;
  const auto add = [&](Scorer::Traits traits, AdditiveScorer::AccumulateFunction accumulate,
                       AdditiveScorer::FinishFunction finish) {
    scorers.push_back(
        std::make_shared<AdditiveScorer>(std::move(traits), accumulate, std::move(finish)));
  };
  add({"accuracy", kClassification}, accumulate_mean<is_correct>, finish_mean);
  add({"balanced_accuracy", kClassification}, accumulate_confusion, [](Sums sums, size_t) {
    return average_over_classes(sums, compute_recall,
                                [](ClassConfusion c) { return c.actual > 0 ? 1.0 : 0.0; });
  });
  add({"matthews_corrcoef", kClassification}, accumulate_confusion, compute_matthews_corrcoef);
  add({"neg_log_loss", kClassification, Scorer::Reads::kProba},
      accumulate_mean<compute_log_loss<double>>, finish_negated_mean);
  add({"neg_log_loss_float32", kClassification, Scorer::Reads::kProba},
      accumulate_mean<compute_log_loss<float>>, finish_negated_mean);
  add({"neg_brier_score", kClassification, Scorer::Reads::kProba},
      accumulate_mean<compute_brier_loss>, finish_negated_mean);

  const std::pair<std::string, Measure> measures[] = {
      {"precision", [](ClassConfusion c) { return divide_or_zero(c.correct, c.predicted); }},
      {"recall", compute_recall},
      {"f1",
       [](ClassConfusion c) { return divide_or_zero(2 * c.correct, c.actual + c.predicted); }},
      {"jaccard",
       [](ClassConfusion c) {
         return divide_or_zero(c.correct, c.actual + c.predicted - c.correct);
       }},
  };
  for (const auto& entry : measures) {
    const Measure measure = entry.second;
    add({entry.first, kBinaryClassification}, accumulate_confusion,
        [=](Sums sums, size_t positive) {
          return measure(ClassConfusion::from_sums(sums, positive));
        });
    add({entry.first + "_micro", kClassification}, accumulate_confusion,
        [=](Sums sums, size_t) { return measure(ClassConfusion::sum_classes(sums)); });
    add({entry.first + "_macro", kClassification}, accumulate_confusion, [=](Sums sums, size_t) {
      return average_over_classes(
          sums, measure, [](ClassConfusion c) { return c.actual + c.predicted > 0 ? 1.0 : 0.0; });
    });
    add({entry.first + "_weighted", kClassification}, accumulate_confusion, [=](Sums sums, size_t) {
      return average_over_classes(sums, measure, [](ClassConfusion c) { return c.actual; });
    });
  }
}

}  // namespace foldwise
