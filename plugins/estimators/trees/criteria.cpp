// The threshold sweep over sorted rows, shared by all impurity measures.
#include "trees/criteria.hpp"

#include "trees/impurities.hpp"

namespace foldwise::trees {
namespace {

template <class Side>
void add_entries(Side& side, std::span<const Entry> entries) {
  if constexpr (requires { side.add(entries); }) {
    side.add(entries);
  } else {
    for (const Entry entry : entries) side.add(get_index(entry));
  }
}

template <class ImpurityMeasure>
class SweepCriterion final : public Criterion {
 public:
  explicit SweepCriterion(const sdk::Dataset& train) : node_(train) {}

  void load_node(std::span<const uint32_t> rows, const double* weights,
                 ChildMinimums minimums) override {
    node_.load_node(rows, weights);
    rows_ = rows.size();
    min_rows_ = minimums.rows;
    // A side lighter than this is lost in the rounding of the other's weight.
    min_weight_ = std::max(minimums.weight, 1e-13 * node_.weight());
  }

  Payload make_leaf(ClassProportions& class_proportions) const override {
    return node_.make_leaf(class_proportions);
  }

  double compute_score(std::span<const Entry> entries) override {
    if (entries.size() < min_rows_ || entries.size() + min_rows_ > rows_) return kNoScore;
    auto side = node_.make_side();
    add_entries(side, entries);
    return score_if_weight_valid(side);
  }

  PrefixSplit find_best_prefix(std::span<const Entry> base, std::span<const Entry> ordered,
                               bool longest_wins_ties, double score_to_beat) override {
    if (base.size() + min_rows_ >= rows_) return {};
    const size_t min_length = min_rows_ > base.size() ? min_rows_ - base.size() : 1;
    const size_t max_length = std::min(ordered.size(), rows_ - min_rows_ - base.size());
    if (min_length > max_length) return {};
    auto side = node_.make_side();
    add_entries(side, base);
    // No split lies within the first run of equal codes, which for a binary feature is all the
    // entries.
    size_t prefix_length = 0;
    const uint32_t first_code = get_code(ordered[min_length - 1]);
    while (prefix_length + 1 < max_length &&
           (prefix_length + 1 < min_length || get_code(ordered[prefix_length + 1]) == first_code)) {
      side.add(get_index(ordered[prefix_length++]));
    }

    PrefixSplit best;
    while (prefix_length < max_length) {
      side.add(get_index(ordered[prefix_length++]));
      if constexpr (requires { side.compute_score_fraction(); }) {
        // Most splits score below `score_to_beat`, and a multiplication shows that faster than a
        // division.
        const auto [numerator, denominator] = side.compute_score_fraction();
        if (numerator < score_to_beat * (1 - 1e-12) * denominator) [[likely]]
          continue;
      }
      if (prefix_length < ordered.size() &&
          get_code(ordered[prefix_length - 1]) == get_code(ordered[prefix_length]))
        continue;
      const double score = score_if_weight_valid(side);
      if (score > score_to_beat || (score == best.score && longest_wins_ties)) {
        best = {score, prefix_length};
        score_to_beat = score;
      }
    }
    return best;
  }

  [[nodiscard]] double compute_decrease(double score) const override {
    return std::max(0.0, node_.compute_decrease(score));
  }

 private:
  [[nodiscard]] double score_if_weight_valid(const typename ImpurityMeasure::Side& side) const {
    if (std::min(side.weight, node_.weight() - side.weight) < min_weight_) return kNoScore;
    if constexpr (requires { side.compute_score_fraction(); }) {
      return side.compute_score_fraction().first / side.compute_score_fraction().second;
    } else {
      return side.compute_score();
    }
  }

  ImpurityMeasure node_;
  size_t rows_ = 0;
  size_t min_rows_ = 1;
  double min_weight_ = 0;
};

}  // namespace

std::unique_ptr<Criterion> make_criterion(Impurity impurity, const sdk::Dataset& train) {
  if (impurity == Impurity::kEntropy) return std::make_unique<SweepCriterion<Entropy>>(train);
  if (impurity == Impurity::kPoisson)
    return std::make_unique<SweepCriterion<PoissonDeviance>>(train);
  if (impurity == Impurity::kAbsolute)
    return std::make_unique<SweepCriterion<AbsoluteError>>(train);
  if (train.classes.size() > 2) return std::make_unique<SweepCriterion<Gini>>(train);
  return std::make_unique<SweepCriterion<Variance>>(train);
}

}  // namespace foldwise::trees
