// Evaluates the losses a block of rows at a time, so that temporaries stay in the cache.
#include "linear/loss.hpp"

namespace foldwise::linear {
namespace {

using BlockArray = Eigen::Array<double, Eigen::Dynamic, 1, 0, kSweepRows, 1>;

double evaluate_logistic(const Loss& loss, Index begin, Eigen::Ref<Dense> elements,
                         Curvature& curvature) {
  const Index count = elements.rows();
  const auto labels = loss.labels.segment(begin, count).array();
  const auto weights = loss.weights.segment(begin, count).array();
  const BlockArray margins = labels * elements.col(0).array();
  const BlockArray odds = (-margins.abs()).max(-600.0).exp();
  const BlockArray max_probability = (1 + odds).inverse();
  BlockArray error_probability(count);
  for (Index i = 0; i < count; ++i) {
    const double min_probability = odds[i] * max_probability[i];
    error_probability[i] = margins[i] > 0 ? min_probability : max_probability[i];
  }
  elements.col(0) = -weights * labels * error_probability;
  curvature.a.col(0).segment(begin, count) = weights * odds * max_probability.square();
  // Each factor is at least a half, so under equal weights one logarithm serves the entire block.
  if (weights.minCoeff() == weights.maxCoeff()) {
    return -weights[0] * (std::log(max_probability.prod()) + margins.min(0.0).sum());
  }
  return -(weights * (max_probability.log() + margins.min(0.0))).sum();
}

double evaluate_squared_hinge(const Loss& loss, Index begin, Eigen::Ref<Dense> elements,
                              Curvature& curvature) {
  const Index count = elements.rows();
  const auto labels = loss.labels.segment(begin, count).array();
  const auto weights = loss.weights.segment(begin, count).array();
  const BlockArray shortfall = (1 - labels * elements.col(0).array()).max(0.0);
  elements.col(0) = -2 * weights * labels * shortfall;
  double* second_derivatives = &curvature.a(begin, 0);
  for (Index i = 0; i < count; ++i)
    second_derivatives[i] = weights[i] * (shortfall[i] > 0 ? 2.0 : 0.0);
  return (weights * shortfall.square()).sum();
}

double evaluate_multinomial(const Loss& loss, Index begin, Eigen::Ref<Dense> elements,
                            Curvature& curvature) {
  const Index count = elements.rows();
  const auto get_segment = [&](Dense& matrix, Index k) {
    return matrix.col(k).segment(begin, count).array();
  };
  const auto label = [&](Index i) { return static_cast<Index>(loss.labels[begin + i]); };
  const auto weights = loss.weights.segment(begin, count).array();
  BlockArray max_scores = elements.col(0);
  for (Index k = 1; k < loss.outputs; ++k) max_scores = max_scores.max(elements.col(k).array());
  BlockArray margin(count);
  for (Index i = 0; i < count; ++i) margin[i] = max_scores[i] - elements(i, label(i));
  BlockArray sum = BlockArray::Zero(count);
  for (Index k = 0; k < loss.outputs; ++k) {
    // The floor keeps products of probabilities clear of slow subnormal numbers.
    elements.col(k) = (elements.col(k).array() - max_scores).max(-200.0).exp();
    sum += elements.col(k).array();
  }
  const BlockArray scale = sum.inverse();
  for (Index k = 0; k < loss.outputs; ++k) {
    get_segment(curvature.p, k) = scale * elements.col(k).array();
    elements.col(k) = weights * get_segment(curvature.p, k);
    get_segment(curvature.a, k) = elements.col(k);
  }
  for (Index i = 0; i < count; ++i) elements(i, label(i)) -= weights[i];
  return (weights * (sum.log() + margin)).sum();
}

}  // namespace

// With several scores, a is p times the row's weight, which saves reading it.
void Curvature::apply(Index begin, Eigen::Ref<Dense> shifts) const {
  const Index count = shifts.rows();
  if (p.size() == 0) {
    shifts.col(0).array() *= a.col(0).segment(begin, count).array();
    return;
  }
  const auto get_probabilities = [&](Index k) { return p.col(k).segment(begin, count).array(); };
  const BlockArray weights = a.col(0).segment(begin, count).array() / get_probabilities(0);
  BlockArray mean = BlockArray::Zero(count);
  for (Index k = 0; k < shifts.cols(); ++k) mean += get_probabilities(k) * shifts.col(k).array();
  for (Index k = 0; k < shifts.cols(); ++k) {
    shifts.col(k) = weights * get_probabilities(k) * (shifts.col(k).array() - mean);
  }
}

Dense Curvature::compute_diagonals() const {
  if (p.size() == 0) return a;
  Dense elements = allocate_matrix(a.rows(), a.cols());
  elements = a.array() * (1 - p.array());
  return elements;
}

Vector Loss::compute_prior_scores() const {
  if (outputs == 1) {
    const double margin = (1 - 1e-9) * weights.dot(labels) / weights.sum();
    return Vector::Constant(1, std::log((1 + margin) / (1 - margin)));
  }
  Vector totals = Vector::Constant(outputs, 1e-9 * weights.sum());
  for (Index i = 0; i < labels.size(); ++i) totals[static_cast<Index>(labels[i])] += weights[i];
  for (double& total : totals) total = std::log(total);
  return totals.array() - totals.mean();
}

Curvature Loss::allocate_curvature() const {
  return {allocate_matrix(labels.size(), outputs),
          kind == Kind::kMultinomial ? allocate_matrix(labels.size(), outputs) : Dense()};
}

double Loss::evaluate(Index begin, const Eigen::Ref<Dense>& elements, Curvature& curvature) const {
  const auto block = kind == Kind::kLogistic      ? evaluate_logistic
                     : kind == Kind::kMultinomial ? evaluate_multinomial
                                                  : evaluate_squared_hinge;
  return block(*this, begin, elements, curvature);
}

}  // namespace foldwise::linear
