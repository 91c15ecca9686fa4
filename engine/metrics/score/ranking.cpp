// Ranking scorers: ROC AUC and average precision. Each sorts once, then sweeps the rows for
// Resamples::kLanes resamples at a time. A single score uses one lane in double precision.
#include <algorithm>
#include <array>
#include <cmath>

#include "engine/metrics/score/argsort.hpp"
#include "engine/metrics/score/families.hpp"
#include "engine/platform/parallel/threads.hpp"

namespace foldwise {
namespace {

constexpr size_t kMinThreadedRows = 2000;

// A row's weight is in `positive_weight` if it belongs to the class, else in `negative_weight`. The
// other is zero.
template <class Real>
struct RankedRow {
  Real positive_weight;
  Real negative_weight;
  int32_t block;
  bool ends_tie;  // it is the last of the rows with this score
};

enum class Curve : uint8_t { kRoc, kPrecisionRecall };

template <class Real, size_t kWidth>
struct SweepResult {
  std::array<Real, kWidth> area{};
  std::array<Real, kWidth> positives{};
  std::array<Real, kWidth> negatives{};
};

// `rows` are in descending order of score. get_multiplicities(block) points to the kWidth
// multiplicities of that block.
template <Curve kCurve, class Real, size_t kWidth, class GetMultiplicities>
SweepResult<Real, kWidth> sweep_curve(std::span<const RankedRow<Real>> rows,
                                      const GetMultiplicities& get_multiplicities) {
  SweepResult<Real, kWidth> result;
  auto& area = result.area;
  auto& positives = result.positives;
  auto& negatives = result.negatives;
  for (size_t i = 0; i < rows.size();) {
    const std::array<Real, kWidth> previous_positives = positives;
    const std::array<Real, kWidth> previous_negatives = negatives;
    do {
      const Real positive_weight = rows[i].positive_weight;
      const Real negative_weight = rows[i].negative_weight;
      const Real* multiplicities = get_multiplicities(rows[i].block);
#pragma GCC unroll 16
      for (size_t k = 0; k < kWidth; ++k) {
        positives[k] += positive_weight * multiplicities[k];
        negatives[k] += negative_weight * multiplicities[k];
      }
    } while (!rows[i++].ends_tie);
#pragma GCC unroll 16
    for (size_t k = 0; k < kWidth; ++k) {
      if constexpr (kCurve == Curve::kRoc) {
        area[k] += (negatives[k] - previous_negatives[k]) * (positives[k] + previous_positives[k]);
      } else {
        area[k] += (positives[k] - previous_positives[k]) * positives[k] /
                   (positives[k] + negatives[k] + Real(1e-30));
      }
    }
  }
  for (size_t k = 0; k < kWidth; ++k) {
    area[k] /= kCurve == Curve::kRoc ? 2 * positives[k] * negatives[k] : positives[k];
  }
  return result;
}

// Every row, ordered by its score for one class.
class ClassRanking {
 public:
  // A `decision` score is that of the second of two classes.
  ClassRanking(const Targets& y_true, const Predictions& predictions, size_t label, bool decision)
      : y_true_(y_true), label_(static_cast<double>(label)) {
    const double* scores =
        decision ? predictions.decision.data() : predictions.proba.data() + label;
    const size_t stride = decision ? 1 : predictions.classes;
    const double sign = decision && label == 0 ? 1 : -1;
    std::vector<double> negated(y_true.rows());
    for (size_t row = 0; row < negated.size(); ++row) negated[row] = sign * scores[row * stride];
    order_ = argsort_values(negated, &tied_);
  }

  template <class Real>
  [[nodiscard]] std::vector<RankedRow<Real>> get_one_vs_rest_rows(const Rows* blocks) const {
    std::vector<RankedRow<Real>> rows(order_.size());
    for (size_t i = 0; i < rows.size(); ++i)
      rows[i] = make_ranked_row<Real>(i, blocks, i + 1 == rows.size() || tied_[i + 1] == 0);
    return rows;
  }

  // Calls visit(rows) with the rows of the class and of each other class in turn.
  template <class Real, class Visit>
  void for_each_class_pair(size_t classes, const Rows* blocks, const Visit& visit) const {
    std::vector<Rows> positions_by_class(classes);
    Rows tie_start(order_.size());
    for (size_t i = 0; i < order_.size(); ++i) {
      positions_by_class[y_true_.label(order_[i])].push_back(static_cast<int32_t>(i));
      tie_start[i] = tied_[i] != 0 ? tie_start[i - 1] : static_cast<int32_t>(i);
    }
    const Rows& own_positions = positions_by_class[static_cast<size_t>(label_)];
    for (const Rows& other_positions : positions_by_class) {
      if (&other_positions == &own_positions) continue;
      Rows pair(own_positions.size() + other_positions.size());
      std::ranges::merge(own_positions, other_positions, pair.begin());
      std::vector<RankedRow<Real>> rows(pair.size());
      for (size_t i = 0; i < pair.size(); ++i)
        rows[i] = make_ranked_row<Real>(
            pair[i], blocks, i + 1 == pair.size() || tie_start[pair[i + 1]] != tie_start[pair[i]]);
      visit(rows);
    }
  }

 private:
  template <class Real>
  [[nodiscard]] RankedRow<Real> make_ranked_row(size_t position, const Rows* blocks,
                                                bool ends_tie) const {
    const size_t row = order_[position];
    const auto weight = static_cast<Real>(y_true_.weight(row));
    // A table lookup, since a branch on the class would be mispredicted half of the time.
    static constexpr std::array<Real, 2> kIndicator{0, 1};
    const Real positive_weight = weight * kIndicator[static_cast<size_t>(y_true_.y[row] == label_)];
    return {positive_weight, weight - positive_weight, blocks != nullptr ? (*blocks)[row] : 0,
            ends_tie};
  }

  const Targets& y_true_;
  double label_;
  Rows order_;
  std::vector<uint8_t> tied_;
};

enum class Comparison : uint8_t { kBinary, kOneVsRest, kOneVsOne };

template <Curve kCurve>
class RankingScorer : public Scorer {
 public:
  RankingScorer(const std::string& name, Comparison comparison, bool by_prevalence = false)
      : Scorer({name,
                comparison == Comparison::kBinary ? Task::kBinaryClassification
                                                  : Task::kClassification,
                comparison == Comparison::kBinary ? Reads::kRanking : Reads::kProba, true}),
        comparison_(comparison),
        by_prevalence_(by_prevalence) {}

  [[nodiscard]] double score(const Targets& y_true, const Predictions& predictions,
                             size_t positive) const override {
    static constexpr double kUnitMultiplicity = 1;
    return compute_mean_area<double, 1>(y_true, predictions, positive, nullptr, 1,
                                        [](size_t, size_t) { return &kUnitMultiplicity; })
        .front();
  }

  [[nodiscard]] std::vector<double> resample(const Targets& y_true, const Predictions& predictions,
                                             size_t positive,
                                             const Resamples& resamples) const override {
    return compute_mean_area<float, Resamples::kLanes>(
        y_true, predictions, positive, &resamples.block_of_row, resamples.count,
        [&](size_t block, size_t first) { return resamples.get_block(block) + first; });
  }

 private:
  // A comparison without positive or without negative rows has a NaN area, and is left out of the
  // mean.
  template <class Real, size_t kWidth, class GetMultiplicities>
  std::vector<double> compute_mean_area(const Targets& y_true, const Predictions& predictions,
                                        size_t positive, const Rows* blocks, size_t count,
                                        const GetMultiplicities& get_multiplicities) const {
    std::vector<double> sums(count);
    std::vector<double> total_weights(count);
    const auto add = [&](std::span<const RankedRow<Real>> rows) {
      const auto add_lane = [&](size_t lane) {
        const size_t first = lane * kWidth;
        const auto result = sweep_curve<kCurve, Real, kWidth>(
            rows, [&](size_t block) { return get_multiplicities(block, first); });
        for (size_t k = 0; k < kWidth; ++k) {
          if (std::isnan(result.area[k])) continue;
          const Real other_class_weight =
              comparison_ == Comparison::kOneVsOne ? result.negatives[k] : 0;
          const double weight = by_prevalence_ ? result.positives[k] + other_class_weight : 1.0;
          sums[first + k] += weight * result.area[k];
          total_weights[first + k] += weight;
        }
      };
      if (count > 2 * kWidth && rows.size() >= kMinThreadedRows)
        return parallel_for(count / kWidth, add_lane);
      for (size_t lane = 0; lane < count / kWidth; ++lane) add_lane(lane);
    };
    if (comparison_ == Comparison::kBinary) {
      const size_t label = kCurve == Curve::kRoc ? 1 : positive;
      add(ClassRanking(y_true, predictions, label, !predictions.decision.empty())
              .get_one_vs_rest_rows<Real>(blocks));
    }
    for (size_t label = 0; label < predictions.classes && comparison_ != Comparison::kBinary;
         ++label) {
      const ClassRanking ranking(y_true, predictions, label, false);
      if (comparison_ == Comparison::kOneVsRest) {
        add(ranking.get_one_vs_rest_rows<Real>(blocks));
      } else {
        ranking.for_each_class_pair<Real>(predictions.classes, blocks, add);
      }
    }
    for (size_t r = 0; r < count; ++r) sums[r] /= total_weights[r];
    return sums;
  }

  Comparison comparison_;
  bool by_prevalence_;
};

}  // namespace

void add_ranking_scorers(std::vector<ScorerPtr>& scorers) {
  using Roc = RankingScorer<Curve::kRoc>;
  scorers.insert(scorers.end(),
                 {std::make_shared<Roc>("roc_auc", Comparison::kBinary),
                  std::make_shared<Roc>("roc_auc_ovr", Comparison::kOneVsRest),
                  std::make_shared<Roc>("roc_auc_ovr_weighted", Comparison::kOneVsRest, true),
                  std::make_shared<Roc>("roc_auc_ovo", Comparison::kOneVsOne),
                  std::make_shared<Roc>("roc_auc_ovo_weighted", Comparison::kOneVsOne, true),
                  std::make_shared<RankingScorer<Curve::kPrecisionRecall>>("average_precision",
                                                                           Comparison::kBinary)});
}

}  // namespace foldwise
