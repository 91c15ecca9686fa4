// The impurity measures. Each summarizes a node, and has a Side that accumulates rows one at a time
// and scores the split between those rows and the others: by compute_score(), or by
// compute_score_fraction() if the score is a quotient.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <vector>

#include "tree_building/nonzeros.hpp"
#include "trees/criteria.hpp"

namespace foldwise::trees {

template <class Item>
void ensure_capacity(std::vector<Item>& items, size_t count) {
  if (items.size() < count) items.resize(count);
}

// A node's weights and weighted targets, which suffice for regression by means and for binary
// classification.
class Moments {
 public:
  struct WeightedSum {
    double weight = 0;
    double sum = 0;
  };

  // With `centred`, the node's first target is subtracted from all, which keeps a large common
  // offset out of the sums.
  Moments(const sdk::Dataset& train, bool centred)
      : y_(train.y), is_classifier_(!train.classes.empty()), centred_(centred) {}

  void load_node(std::span<const uint32_t> rows, const double* weights) {
    origin_ = centred_ && !is_classifier_ ? y_[rows[0]] : 0;
    ensure_capacity(rows_, rows.size());
    WeightedSum total;
    for (size_t i = 0; i < rows.size(); ++i) {
      const WeightedSum row{weights[rows[i]], weights[rows[i]] * (y_[rows[i]] - origin_)};
      rows_[i] = row;
      total = {total.weight + row.weight, total.sum + row.sum};
    }
    total_ = total;
  }

  [[nodiscard]] double weight() const { return total_.weight; }

  Payload make_leaf(ClassProportions& /*shares*/) const {
    const double mean = total_.sum / total_.weight;
    return std::bit_cast<Payload>(is_classifier_ ? std::min(mean, 1.0) : origin_ + mean);
  }

 protected:
  struct Sums {
    void add(uint32_t index) {
      weight += rows[index].weight;
      sum += rows[index].sum;
    }

    const WeightedSum* rows;
    WeightedSum total;
    double weight = 0;
    double sum = 0;
  };

  std::span<const double> y_;
  bool is_classifier_;
  bool centred_;
  double origin_ = 0;
  std::vector<WeightedSum> rows_;
  WeightedSum total_;
};

// Squared error. With two classes the Gini impurity is twice the variance of the label.
struct Variance : Moments {
  struct Side : Sums {
    [[nodiscard]] std::pair<double, double> compute_score_fraction() const {
      const double excess = sum * total.weight - total.sum * weight;
      return {excess * excess, weight * (total.weight - weight)};
    }
  };

  explicit Variance(const sdk::Dataset& train) : Moments(train, true) {}
  Side make_side() { return {{rows_.data(), total_}}; }
  [[nodiscard]] double compute_decrease(double score) const {
    return (is_classifier_ ? 2 : 1) * score / total_.weight;
  }
};

// Half the Poisson deviance. Each side needs a positive mean.
struct PoissonDeviance : Moments {
  struct Side : Sums {
    [[nodiscard]] double compute_score() const {
      const double other_side = total.sum - sum;
      if (std::min(sum, other_side) <= 1e-13 * total.sum) return kNoScore;
      const double mean = total.sum / total.weight;
      return std::max(0.0,
                      sum * std::log(sum / (weight * mean)) +
                          other_side * std::log(other_side / ((total.weight - weight) * mean)));
    }
  };

  explicit PoissonDeviance(const sdk::Dataset& train) : Moments(train, false) {}
  Side make_side() { return {{rows_.data(), total_}}; }
  [[nodiscard]] static double compute_decrease(double score) { return score; }
};

// A node's weight in each class.
class ClassTotals {
 public:
  explicit ClassTotals(const sdk::Dataset& train)
      : y_(train.y), totals_(train.classes.size()), side_totals_(totals_) {}

  void load_node(std::span<const uint32_t> rows, const double* weights) {
    for (const uint32_t label : present_) totals_[label] = 0;
    present_.clear();
    ensure_capacity(rows_, rows.size());
    double weight = 0;
    for (size_t i = 0; i < rows.size(); ++i) {
      const Row row{weights[rows[i]], static_cast<uint32_t>(y_[rows[i]])};
      rows_[i] = row;
      if (totals_[row.label] == 0) present_.push_back(row.label);
      totals_[row.label] += row.weight;
      weight += row.weight;
    }
    weight_ = weight;
  }

  [[nodiscard]] double weight() const { return weight_; }

  Payload make_leaf(ClassProportions& class_proportions) const {
    if (!has_multiclass_leaves(totals_.size())) {
      return std::bit_cast<Payload>(totals_.size() < 2 ? 0 : std::min(totals_[1] / weight_, 1.0));
    }
    if (present_.size() == 1) return {present_[0], 0};
    const auto first = static_cast<uint32_t>(class_proportions.classes.size());
    for (const uint32_t label : present_) {
      class_proportions.classes.push_back(label);
      class_proportions.proportions.push_back(std::min(totals_[label] / weight_, 1.0));
    }
    return {first, static_cast<uint32_t>(present_.size())};
  }

 protected:
  struct Row {
    double weight;
    uint32_t label;
  };

  double* clear_side_totals() {
    for (const uint32_t label : present_) side_totals_[label] = 0;
    return side_totals_.data();
  }

  std::span<const double> y_;
  std::vector<Row> rows_;
  std::vector<double> totals_;
  std::vector<double> side_totals_;
  std::vector<uint32_t> present_;
  double weight_ = 0;
};

// Keeps each side's sum of squared class weights, so a row costs the same with any number of
// classes.
class Gini : public ClassTotals {
 public:
  struct Side {
    void add(uint32_t index) {
      const auto [added, label] = rows[index];
      const double step = 2 * side_totals[label] + added;
      side_totals[label] += added;
      squares += added * step;
      other_squares += added * (step - 2 * totals[label]);
      weight += added;
    }
    [[nodiscard]] std::pair<double, double> compute_score_fraction() const {
      const double other_side = total - weight;
      return {squares * other_side + other_squares * weight, weight * other_side};
    }

    const Row* rows;
    const double* totals;
    double* side_totals;
    double total;
    double other_squares;
    double squares = 0;
    double weight = 0;
  };

  using ClassTotals::ClassTotals;
  void load_node(std::span<const uint32_t> rows, const double* weights) {
    ClassTotals::load_node(rows, weights);
    squares_ = 0;
    for (const uint32_t label : present_) squares_ += totals_[label] * totals_[label];
  }
  Side make_side() {
    return {rows_.data(), totals_.data(), clear_side_totals(), weight_, squares_};
  }
  [[nodiscard]] double compute_decrease(double score) const { return score - squares_ / weight_; }

 private:
  double squares_ = 0;
};

// Keeps the sum of w·log(w) over both sides' class weights. Terms for integer weights come from a
// lookup table.
class Entropy : public ClassTotals {
 public:
  struct Side {
    void add(uint32_t index) {
      const auto [added, label] = node->rows_[index];
      side_totals[label] += added;
      update_term(label);
      weight += added;
    }
    // With more rows than classes, it is faster to update each class's term once.
    void add(std::span<const Entry> entries) {
      if (entries.size() <= node->present_.size()) {
        for (const Entry entry : entries) add(get_index(entry));
        return;
      }
      double added_weight = 0;
      for (const Entry entry : entries) {
        const auto [added, label] = node->rows_[get_index(entry)];
        side_totals[label] += added;
        added_weight += added;
      }
      weight += added_weight;
      for (const uint32_t label : node->present_) update_term(label);
    }
    void update_term(uint32_t label) {
      const double side_total = side_totals[label];
      const double term = node->xlogx(side_total) + node->xlogx(node->totals_[label] - side_total);
      change += term - terms[label];
      terms[label] = term;
    }
    [[nodiscard]] double compute_score() const {
      const double sizes = node->xlogx(weight) + node->xlogx(node->weight_ - weight);
      return std::max(0.0, change - sizes + node->xlogx(node->weight_));
    }

    const Entropy* node;
    double* side_totals;
    double* terms;
    double change = 0;
    double weight = 0;
  };

  explicit Entropy(const sdk::Dataset& train) : ClassTotals(train), terms_(totals_), table_{0} {}
  void load_node(std::span<const uint32_t> rows, const double* weights) {
    ClassTotals::load_node(rows, weights);
    // A row that a bootstrap draws at all is drawn 1.6 times on average.
    max_table_index_ =
        static_cast<size_t>(std::min(weight_, 2.0 * static_cast<double>(rows.size())));
    for (size_t n = table_.size(); n <= max_table_index_; ++n) {
      table_.push_back(static_cast<double>(n) * std::log(n));
    }
  }
  Side make_side() {
    for (const uint32_t label : present_) terms_[label] = xlogx(totals_[label]);
    return {this, clear_side_totals(), terms_.data()};
  }
  [[nodiscard]] static double compute_decrease(double score) { return score / std::numbers::ln2; }

 private:
  [[nodiscard]] double xlogx(double x) const {
    const auto integer = static_cast<int64_t>(std::min(x, 1e18));
    if (static_cast<double>(integer) == x && static_cast<size_t>(integer) <= max_table_index_) {
      return table_[integer];
    }
    return x > 0 ? x * std::log(x) : 0;
  }

  std::vector<double> terms_;
  std::vector<double> table_;
  size_t max_table_index_ = 0;  // depends on this node only, not on earlier nodes
};

// Absolute error about the weighted median. Fenwick trees over the node's sorted targets, one for
// all its rows and one for a side, find either side's median and error in logarithmic time.
class AbsoluteError {
 public:
  using WeightedSum = Moments::WeightedSum;

  struct Side {
    void add(uint32_t index) {
      const WeightedSum row = node->add_to_fenwick_tree(node->side_totals_, index);
      weight += row.weight;
      sum += row.sum;
    }
    [[nodiscard]] double compute_score() const {
      const WeightedSum other_side{node->total_.weight - weight, node->total_.sum - sum};
      return std::max(0.0, node->error_ - node->compute_error({weight, sum}, 0, 1) -
                               node->compute_error(other_side, 1, -1));
    }

    AbsoluteError* node;
    double weight = 0;
    double sum = 0;
  };

  explicit AbsoluteError(const sdk::Dataset& train) : y_(train.y) {}

  void load_node(std::span<const uint32_t> rows, const double* weights) {
    ensure_capacity(ranks_, rows.size());
    sorted_.clear();
    for (uint32_t i = 0; i < rows.size(); ++i) sorted_.push_back({y_[rows[i]], i});
    tree_building::sort_by_value(sorted_);
    weights_.clear();
    node_totals_.assign(rows.size() + 1, {});
    side_totals_ = node_totals_;
    total_ = {};
    for (const tree_building::ColumnEntry& sorted_target : sorted_) {
      ranks_[sorted_target.row] = weights_.size();
      weights_.push_back(weights[rows[sorted_target.row]]);
      const WeightedSum row = add_to_fenwick_tree(node_totals_, sorted_target.row);
      total_ = {total_.weight + row.weight, total_.sum + row.sum};
    }
    error_ = compute_error(total_, 1, 0);
  }

  [[nodiscard]] double weight() const { return total_.weight; }

  Payload make_leaf(ClassProportions& /*shares*/) const {
    size_t rank = 0;
    double cumulative_weight = weights_[0];
    while (2 * cumulative_weight < total_.weight && rank + 1 < sorted_.size())
      cumulative_weight += weights_[++rank];
    const size_t above =
        2 * cumulative_weight == total_.weight && rank + 1 < sorted_.size() ? rank + 1 : rank;
    return std::bit_cast<Payload>(sorted_[rank].value / 2 + sorted_[above].value / 2);
  }

  Side make_side() {
    std::fill(side_totals_.begin(), side_totals_.end(), WeightedSum{});
    return {this};
  }
  [[nodiscard]] static double compute_decrease(double score) { return score; }

 private:
  [[nodiscard]] double get_shifted_target(size_t rank) const {
    return sorted_[rank].value - sorted_[0].value;
  }

  WeightedSum add_to_fenwick_tree(std::vector<WeightedSum>& tree, uint32_t index) const {
    const size_t rank = ranks_[index];
    const WeightedSum row{weights_[rank], weights_[rank] * get_shifted_target(rank)};
    for (size_t i = rank + 1; i < tree.size(); i += i & (0 - i)) {
      tree[i] = {tree[i].weight + row.weight, tree[i].sum + row.sum};
    }
    return row;
  }

  // The absolute error of the rows in all_factor * node_totals_ + side_factor * side_totals_, whose
  // sums are `total`.
  [[nodiscard]] double compute_error(WeightedSum total, double all_factor,
                                     double side_factor) const {
    size_t rank = 0;
    WeightedSum below;
    for (size_t step = std::bit_floor(sorted_.size()); step > 0; step /= 2) {
      const size_t i = rank + step;
      if (i >= sorted_.size()) continue;
      const double weight =
          below.weight + all_factor * node_totals_[i].weight + side_factor * side_totals_[i].weight;
      if (2 * weight >= total.weight) continue;
      below = {weight,
               below.sum + all_factor * node_totals_[i].sum + side_factor * side_totals_[i].sum};
      rank = i;
    }
    return total.sum - 2 * below.sum - get_shifted_target(rank) * (total.weight - 2 * below.weight);
  }

  std::span<const double> y_;
  std::vector<uint32_t> ranks_;  // by index within the node
  std::vector<tree_building::ColumnEntry> sorted_;
  std::vector<double> weights_;  // by rank
  std::vector<WeightedSum> node_totals_;
  std::vector<WeightedSum> side_totals_;
  WeightedSum total_;
  double error_ = 0;
};

}  // namespace foldwise::trees
