// The shifted logarithm of the gaps, with its Jacobian.
#include "bayes/gp/warp.hpp"

#include <algorithm>

#include "bayes/history.hpp"

namespace foldwise::bayes::gp {

Eigen::ArrayXd compute_gaps_to_best(std::span<const double> scores) {
  const double best = std::ranges::max(scores);
  // Halved, so that the difference of two finite scores is finite.
  const auto gap = [&](double score) { return best / 2 - score / 2; };
  std::vector<double> positive;
  for (const double score : scores) {
    if (score != kFailed && gap(score) > 0) positive.push_back(gap(score));
  }
  if (positive.empty()) positive.push_back(1);
  std::ranges::sort(positive);
  const double unit = positive[positive.size() / 2];
  const auto normalise_gap = [&](double size) { return std::min(size / unit, 1e100); };

  Eigen::ArrayXd gaps(scores.size());
  for (size_t i = 0; i < scores.size(); ++i) {
    gaps[i] =
        scores[i] == kFailed ? 1.5 * normalise_gap(positive.back()) : normalise_gap(gap(scores[i]));
  }
  return gaps;
}

Warp::Warp(const Eigen::ArrayXd& gaps, double log_offset) {
  const auto count = static_cast<double>(gaps.size());
  const double offset = std::exp(log_offset);
  const Eigen::ArrayXd logs = (gaps + offset).log();
  const Eigen::ArrayXd centred = logs.mean() - logs;
  const double standard_deviation = std::max(std::sqrt(centred.square().mean()), 1e-12);
  targets = centred / standard_deviation;
  log_jacobian = -logs.sum() - count * std::log(standard_deviation);

  const Eigen::ArrayXd logs_derivative = offset / (gaps + offset);
  const Eigen::VectorXd centred_derivative =
      (logs_derivative.mean() - logs_derivative) / standard_deviation;
  const double scale_derivative = targets.dot(centred_derivative);
  targets_derivative = centred_derivative - targets * (scale_derivative / count);
  log_jacobian_derivative = -logs_derivative.sum() - scale_derivative;
}

}  // namespace foldwise::bayes::gp
