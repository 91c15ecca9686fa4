#include "kernel_ridge/kernel.hpp"

#include "kernels/exponential.hpp"

namespace foldwise::kernel_ridge {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, 8> kTag;
constexpr size_t kLanes = hn::MaxLanes(kTag);
using Lanes = hn::Vec<decltype(kTag)>;

// Beyond this the kernel is too small to matter, and its products would be slow subnormal numbers.
constexpr float kMaxDistance = 20;
constexpr float kMinDistance = 1e-4F;

}  // namespace

Centres::Centres(const FloatMatrix& points, std::span<const int32_t> chosen)
    : count(static_cast<uint32_t>(chosen.size())),
      width(static_cast<uint32_t>(points.rows())),
      values(padded_count() * width) {
  for (size_t k = 0; k < count; ++k) {
    float* panel = values.data() + k / kPanel * kPanel * width + k % kPanel;
    for (size_t j = 0; j < width; ++j) panel[j * kPanel] = points(static_cast<Index>(j), chosen[k]);
  }
}

void Centres::evaluate_kernel(KernelType kernel_type, const float* point, float* out,
                              size_t first) const {
  first -= first % kPanel;
  for (size_t k = first; k < count; k += kPanel) {
    const float* panel = values.data() + k * width;
    std::array<Lanes, kPanel / kLanes> squares;
    squares.fill(hn::Zero(kTag));
    for (size_t j = 0; j < width; ++j, panel += kPanel) {
#pragma GCC unroll 8
      for (size_t v = 0; v < squares.size(); ++v) {
        const Lanes difference = hn::LoadU(kTag, panel + v * kLanes) - hn::Set(kTag, point[j]);
        squares[v] = hn::MulAdd(difference, difference, squares[v]);
      }
    }
#pragma GCC unroll 8
    for (size_t v = 0; v < squares.size(); ++v)
      hn::StoreU(hn::Sqrt(squares[v]), kTag, out + k + v * kLanes);
  }
  const size_t end = padded_count();
  for (size_t k = first; k < end; k += kLanes) {
    const Lanes distance = hn::Min(hn::LoadU(kTag, out + k), hn::Set(kTag, kMaxDistance));
    const auto [power, correction] =
        kernels::power_of_two(kTag, distance * hn::Set(kTag, -std::numbers::log2e_v<float>));
    Lanes value = power + correction;
    if (kernel_type == KernelType::kMatern32) value = hn::MulAdd(value, distance, value);
    if (kernel_type == KernelType::kLaplacianGradient)
      value *=
          distance / hn::MulAdd(distance, distance, hn::Set(kTag, kMinDistance * kMinDistance));
    hn::StoreU(value, kTag, out + k);
  }
}

}  // namespace foldwise::kernel_ridge
