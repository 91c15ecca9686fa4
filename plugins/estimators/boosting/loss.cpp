// Computes derivatives in single precision, a block of rows at a time, and packs them.
#include "boosting/loss.hpp"

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <foldwise/sdk/class_weight.hpp>
#include <foldwise/sdk/quantile.hpp>

#include "tree_building/nonzeros.hpp"

namespace foldwise::boosting {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t kLossBlock = 512;
constexpr size_t kLossTask = 32 * kLossBlock;
using Floats = std::array<float, kLossBlock>;

using Doubles = std::array<double, kLossBlock>;

// Applies the SIMD function(d, vector) to argument(i) for each i < `count`.
template <class Real, class Argument, class Function>
std::array<Real, kLossBlock> map_vectorized(size_t count, Argument argument, Function function) {
  const hn::CappedTag<Real, 8> d;
  std::array<Real, kLossBlock> out;
  if (count < kLossBlock) hn::StoreU(hn::Set(d, 1), d, &out[count / hn::Lanes(d) * hn::Lanes(d)]);
  for (size_t i = 0; i < count; ++i) out[i] = static_cast<Real>(argument(i));
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    hn::StoreU(function(d, hn::LoadU(d, &out[i])), d, &out[i]);
  }
  return out;
}

// Exponents are clamped so that results stay within the range of Real.
template <class Real = float, class Exponent>
std::array<Real, kLossBlock> compute_exp(size_t count, Exponent exponent) {
  return map_vectorized<Real>(count, exponent, [](auto d, auto x) {
    constexpr Real kMaxExponent = sizeof(Real) == sizeof(float) ? 80 : 700;
    return hn::Exp(d, hn::Clamp(x, hn::Set(d, -kMaxExponent), hn::Set(d, kMaxExponent)));
  });
}

template <class Argument>
Doubles compute_log(size_t count, Argument argument) {
  return map_vectorized<double>(count, argument, [](auto d, auto x) { return hn::Log(d, x); });
}

// Runs task(begin, count) on blocks of at most kLossBlock rows.
template <class Task>
void for_each_loss_block(size_t rows, const sdk::Context& context, const Task& task) {
  context.parallel_blocks(rows, kLossTask, [&](size_t begin, size_t end) {
    for (; begin < end; begin += kLossBlock) task(begin, std::min(kLossBlock, end - begin));
  });
}

// The bits of a float's magnitude, which order as magnitudes do, with NaN above all.
uint32_t get_magnitude_bits(float value) {
  return std::bit_cast<uint32_t>(value) & 0x7fffffff;
}

}  // namespace

Loss::Loss(sdk::Params params, const sdk::Dataset& train)
    : y_(train.y), weights_(train.weights.begin(), train.weights.end()) {
  const sdk::Value loss = params["loss"];
  if (!train.classes.empty()) {
    weights_ = sdk::row_weights(params["class_weight"], train, false);
    kind_ = train.classes.size() > 2 ? kMultinomial : kBinomial;
    outputs_ = kind_ == kMultinomial ? train.classes.size() : 1;
  } else if (loss == "absolute_error") {
    kind_ = kAbsolute;
  } else if (loss == "quantile") {
    if (params["quantile"].is_null()) throw sdk::Failure("loss \"quantile\" needs quantile");
    kind_ = kQuantile;
    quantile_ = params["quantile"].number();
  } else if (loss == "poisson") {
    kind_ = kPoisson;
    if (std::ranges::min(y_) < 0 || std::ranges::max(y_) == 0) {
      throw sdk::Failure("loss \"poisson\" needs a target that is never negative and not all 0");
    }
  } else if (loss == "gamma") {
    kind_ = kGamma;
    if (std::ranges::min(y_) <= 0) throw sdk::Failure("loss \"gamma\" needs a positive target");
  }
}

Link Loss::link() const {
  if (kind_ == kMultinomial) return Link::kSoftmax;
  if (kind_ == kBinomial) return Link::kLogit;
  return kind_ == kPoisson || kind_ == kGamma ? Link::kLog : Link::kIdentity;
}

std::vector<double> Loss::compute_baseline(std::span<const uint32_t> rows) const {
  std::vector<double> means(outputs_);
  double total = 0;
  for (const uint32_t row : rows) {
    total += weight(row);
    if (kind_ == kMultinomial) {
      means[static_cast<size_t>(y_[row])] += weight(row);
    } else {
      means[0] += weight(row) * y_[row];
    }
  }
  sdk::require_weight(total);
  if (refits_leaves()) return {compute_residual_quantile(nullptr, rows)};
  constexpr double kMinMean = 2e-15;
  double log_sum = 0;
  for (double& mean : means) {
    mean /= total;
    if (kind_ == kBinomial) mean = std::max(mean, kMinMean) / std::max(1 - mean, kMinMean);
    if (kind_ != kSquared) mean = std::log(mean > 0 ? mean : kMinMean);
    log_sum += mean;
  }
  if (kind_ == kMultinomial) {
    for (double& mean : means) mean -= log_sum / static_cast<double>(outputs_);
  }
  return means;
}

double Loss::compute_block_sum(const double* scores, std::span<const uint32_t> rows) const {
  const size_t count = rows.size();
  const auto y = [&](size_t i) { return y_[rows[i]]; };
  const auto score = [&](size_t i) { return scores[rows[i]]; };
  const auto sum_weighted = [&](auto loss) {
    double total = 0;
    for (size_t i = 0; i < count; ++i) total += weight(rows[i]) * loss(i);
    return total;
  };
  if (kind_ == kSquared) {
    return sum_weighted([&](size_t i) { return (score(i) - y(i)) * (score(i) - y(i)) / 2; });
  }
  if (kind_ == kAbsolute) return sum_weighted([&](size_t i) { return std::abs(score(i) - y(i)); });
  if (kind_ == kQuantile) {
    return sum_weighted([&](size_t i) {
      return (y(i) - score(i)) * (y(i) >= score(i) ? quantile_ : quantile_ - 1);
    });
  }
  if (kind_ == kPoisson) {
    const Doubles mean = compute_exp<double>(count, score);
    return sum_weighted([&](size_t i) { return mean[i] - y(i) * score(i); });
  }
  if (kind_ == kGamma) {
    const Doubles inverse = compute_exp<double>(count, [&](size_t i) { return -score(i); });
    return sum_weighted([&](size_t i) { return score(i) + y(i) * inverse[i]; });
  }
  if (kind_ == kBinomial) {
    const Doubles odds = compute_exp<double>(count, [&](size_t i) { return -std::abs(score(i)); });
    const Doubles log_terms = compute_log(count, [&](size_t i) { return 1 + odds[i]; });
    return sum_weighted([&](size_t i) {
      return (score(i) + std::abs(score(i))) / 2 + log_terms[i] - y(i) * score(i);
    });
  }
  return sum_weighted([&](size_t i) {
    return normalizers_[rows[i]] - scores[static_cast<size_t>(y(i)) * y_.size() + rows[i]];
  });
}

double Loss::compute_mean(const double* scores, std::span<const uint32_t> rows,
                          const sdk::Context& context) const {
  struct Part {
    double loss;
    double weight;
  };
  std::vector<Part> parts(rows.size() / kLossTask + 1);
  for_each_loss_block(rows.size(), context, [&](size_t begin, size_t count) {
    const auto block_values = rows.subspan(begin, count);
    double weight = weights_.empty() ? static_cast<double>(count) : 0;
    for (size_t i = 0; !weights_.empty() && i < count; ++i) weight += weights_[block_values[i]];
    Part& part = parts[begin / kLossTask];
    part = {part.loss + compute_block_sum(scores, block_values), part.weight + weight};
  });
  Part total{};
  for (const Part& part : parts) total = {total.loss + part.loss, total.weight + part.weight};
  return total.weight > 0 ? total.loss / total.weight : 0;
}

void Loss::begin_iteration(const double* scores, const sdk::Context& context) {
  if (kind_ != kMultinomial) return;
  const size_t rows = y_.size();
  normalizers_.resize(rows);
  for_each_loss_block(rows, context, [&](size_t begin, size_t count) {
    double* max_scores = &normalizers_[begin];
    std::copy_n(scores + begin, count, max_scores);
    for (size_t k = 1; k < outputs_; ++k) {
      const double* block_values = scores + k * rows + begin;
      for (size_t i = 0; i < count; ++i) max_scores[i] = std::max(max_scores[i], block_values[i]);
    }
    Doubles sums{};
    for (size_t k = 0; k < outputs_; ++k) {
      const double* block_values = scores + k * rows + begin;
      const Floats terms =
          compute_exp(count, [&](size_t i) { return block_values[i] - max_scores[i]; });
      for (size_t i = 0; i < count; ++i) sums[i] += terms[i];
    }
    const Doubles logs = compute_log(count, [&](size_t i) { return sums[i]; });
    for (size_t i = 0; i < count; ++i) max_scores[i] += logs[i];
  });
}

void Loss::compute_block_derivatives(const double* scores, size_t output, size_t begin,
                                     size_t count, float* __restrict gradients,
                                     float* __restrict hessians) const {
  const double* y = &y_[begin];
  const double* score = scores + output * y_.size() + begin;
  const auto store_derivatives = [&](auto derivatives) {
    for (size_t i = 0; i < count; ++i) {
      const auto [gradient, hessian] = derivatives(i);
      gradients[i] = static_cast<float>(gradient);
      hessians[i] = static_cast<float>(hessian);
    }
  };
  if (kind_ == kSquared) {
    store_derivatives([&](size_t i) { return std::pair(score[i] - y[i], 1.0F); });
  } else if (kind_ == kAbsolute) {
    store_derivatives([&](size_t i) { return std::pair(score[i] > y[i] ? 1.0 : -1.0, 1.0F); });
  } else if (kind_ == kQuantile) {
    store_derivatives(
        [&](size_t i) { return std::pair((y[i] >= score[i] ? 0 : 1.0) - quantile_, 1.0F); });
  } else if (kind_ == kPoisson) {
    const Floats mean = compute_exp(count, [&](size_t i) { return score[i]; });
    store_derivatives([&](size_t i) { return std::pair(mean[i] - y[i], mean[i]); });
  } else if (kind_ == kGamma) {
    const Floats inverse = compute_exp(count, [&](size_t i) { return -score[i]; });
    store_derivatives(
        [&](size_t i) { return std::pair(1 - y[i] * inverse[i], y[i] * inverse[i]); });
  } else if (kind_ == kBinomial) {
    const Floats odds = compute_exp(count, [&](size_t i) { return -score[i]; });
    store_derivatives([&](size_t i) {
      const float p = 1 / (1 + odds[i]);
      const float q = odds[i] * p;
      return std::pair(static_cast<float>(y[i]) > 0 ? -q : p, p * q);
    });
  } else {
    const double* normalizer = &normalizers_[begin];
    const auto label = static_cast<float>(output);
    const Floats p = compute_exp(count, [&](size_t i) { return score[i] - normalizer[i]; });
    store_derivatives([&](size_t i) {
      const float indicator = static_cast<float>(y[i]) == label ? 1 : 0;
      return std::pair(p[i] - indicator, p[i] * std::abs(1 - p[i]));
    });
  }
  if (weights_.empty()) return;
  for (size_t i = 0; i < count; ++i) {
    gradients[i] *= static_cast<float>(weights_[begin + i]);
    hessians[i] *= static_cast<float>(weights_[begin + i]);
  }
}

FixedPoint Loss::compute_derivatives(const double* scores, size_t output, PackedGradient* out,
                                     const sdk::Context& context) const {
  // The format depends on the largest derivatives, so `out` first holds them as pairs of floats.
  const size_t rows = y_.size();
  std::vector<std::array<uint32_t, 2>> block_maxima(rows / kLossTask + 1);
  for_each_loss_block(rows, context, [&](size_t begin, size_t count) {
    Floats gradients;
    Floats hessians;
    compute_block_derivatives(scores, output, begin, count, gradients.data(), hessians.data());
    auto [gradient, hessian] = block_maxima[begin / kLossTask];
    PackedGradient* __restrict pairs = out + begin;
    for (size_t i = 0; i < count; ++i) {
      gradient = std::max(gradient, get_magnitude_bits(gradients[i]));
      hessian = std::max(hessian, get_magnitude_bits(hessians[i]));
      pairs[i] = PackedGradient{std::bit_cast<uint32_t>(hessians[i])} << 32 |
                 std::bit_cast<uint32_t>(gradients[i]);
    }
    block_maxima[begin / kLossTask] = {gradient, hessian};
  });
  uint32_t gradient = 0;
  uint32_t hessian = 0;
  for (const auto& part : block_maxima) {
    gradient = std::max(gradient, part[0]);
    hessian = std::max(hessian, part[1]);
  }
  if (!std::isfinite(std::bit_cast<float>(std::max(gradient, hessian)))) {
    throw sdk::Failure("the gradients overflowed; lower learning_rate or rescale the target");
  }
  const FixedPoint format(rows, std::bit_cast<float>(gradient), std::bit_cast<float>(hessian),
                          weights_.empty() && link() == Link::kIdentity);
  context.parallel_blocks(rows, kLossTask, [&](size_t begin, size_t end) {
    const FixedPoint local = format;
    for (PackedGradient& pair : std::span(out + begin, out + end)) {
      pair = local.pack(std::bit_cast<float>(static_cast<uint32_t>(pair)),
                        std::bit_cast<float>(static_cast<uint32_t>(pair >> 32)));
    }
  });
  return format;
}

// As in scikit-learn: interpolated without weights, and the lowest value that reaches the quantile
// with them.
double Loss::compute_residual_quantile(const double* scores, std::span<const uint32_t> rows) const {
  const auto residual = [&](uint32_t row) {
    return y_[row] - (scores != nullptr ? scores[row] : 0);
  };
  if (weights_.empty()) {
    std::vector<double> residuals(rows.size());
    std::ranges::transform(rows, residuals.begin(), residual);
    return rows.empty() ? 0 : sdk::quantile(residuals, quantile_);
  }
  std::vector<tree_building::ColumnEntry> entries;
  for (const uint32_t row : rows) {
    if (weight(row) > 0) entries.push_back({residual(row), row});
  }
  if (entries.empty()) return 0;
  tree_building::sort_by_value(entries);
  return sdk::weighted_quantile(entries, quantile_,
                                [&](const auto& nonzero) { return weight(nonzero.row); })
      .value;
}

}  // namespace foldwise::boosting
