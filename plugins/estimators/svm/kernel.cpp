// The vector loops that turn squared distances into separations.
#include "svm/kernel.hpp"

#include <hwy/contrib/math/math-inl.h>

#include <array>
#include <cfloat>
#include <numbers>

#include "kernels/exponential.hpp"
#include "svm/simd_types.hpp"

namespace foldwise::svm {
namespace {

// offset - exp(-gamma d), as (offset - 2^n) - 2^n (2^r - 1), which is accurate near d = 0 when
// offset is 1.
void compute_rbf_separations(double gamma, float offset, const float* squared, size_t count,
                             float* out) {
  const Floats rate = hn::Set(kFloats, -static_cast<float>(std::clamp<double>(
                                           gamma * std::numbers::log2e, FLT_MIN, FLT_MAX)));
  for (size_t k = 0; k < count; k += kFloatLanes) {
    const Floats exponent =
        hn::Max(hn::Mul(hn::LoadU(kFloats, squared + k), rate), hn::Set(kFloats, -100.0F));
    const auto [integer_power, remainder] = kernels::power_of_two(kFloats, exponent);
    hn::StoreU(hn::Sub(hn::Sub(hn::Set(kFloats, offset), integer_power), remainder), kFloats,
               out + k);
  }
}

// For a kernel that is shape(gamma x.y + coef0). The subtraction is done in double precision.
template <class Shape>
void compute_dot_separations(const Kernel& kernel, Norms norms, const float* squared, float* out,
                             const Shape& shape) {
  const auto apply_kernel = [&](Doubles dot) {
    return shape(hn::MulAdd(dot, hn::Set(kDoubles, kernel.gamma), hn::Set(kDoubles, kernel.coef0)));
  };
  const Doubles half = hn::Set(kDoubles, 0.5);
  const Doubles query_norm = hn::Set(kDoubles, norms.query_norm);
  const Doubles query_kernel = apply_kernel(query_norm);
  for (size_t k = 0; k < norms.target_norms.size(); k += kDoubleLanes) {
    const Doubles other = hn::LoadU(kDoubles, &norms.target_norms[k]);
    const Doubles dot =
        hn::Mul(hn::Sub(hn::Add(query_norm, other), load_widened(squared + k)), half);
    store_narrowed(hn::MulSub(hn::Add(query_kernel, apply_kernel(other)), half, apply_kernel(dot)),
                   out + k);
  }
}

}  // namespace

double Kernel::cost() const {
  constexpr std::array kCosts{0.25, 0.05, 0.7, 3.0};
  return kCosts[static_cast<size_t>(kind)];
}

void compute_separations(const Kernel& kernel, Purpose purpose, Norms norms, const float* squared,
                         float* out) {
  const size_t count = norms.target_norms.size();
  switch (kernel.kind) {
    case KernelKind::kRbf: {
      const float offset = purpose == Purpose::kPredicting && kernel.is_narrow ? 0.0F : 1.0F;
      return compute_rbf_separations(kernel.gamma, offset, squared, count, out);
    }
    case KernelKind::kLinear:
      for (size_t k = 0; k < count; ++k) out[k] = 0.5F * squared[k];
      return;
    case KernelKind::kPoly:
      return compute_dot_separations(
          kernel, norms, squared, out, [degree = kernel.degree](Doubles base) {
            Doubles power = hn::Set(kDoubles, 1.0);
            for (uint32_t remaining_degree = degree; remaining_degree != 0;
                 remaining_degree /= 2, base = hn::Mul(base, base)) {
              if (remaining_degree % 2 != 0) power = hn::Mul(power, base);
            }
            return power;
          });
    case KernelKind::kSigmoid:
      return compute_dot_separations(kernel, norms, squared, out,
                                     [](Doubles x) { return hn::Tanh(kDoubles, x); });
  }
}

}  // namespace foldwise::svm
