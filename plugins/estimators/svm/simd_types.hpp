// The vector types of this plugin's loops. kPanelSize is a multiple of both lane counts.
#pragma once

#include <hwy/highway.h>

#include "kernels/panels.hpp"

namespace foldwise::svm {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::CappedTag<float, kernels::kPanelSize> kFloats;
inline constexpr hn::CappedTag<double, kernels::kPanelSize / 2> kDoubles;
inline constexpr size_t kFloatLanes = hn::MaxLanes(kFloats);
inline constexpr size_t kDoubleLanes = hn::MaxLanes(kDoubles);
inline constexpr hn::Rebind<float, decltype(kDoubles)> kHalfWidthFloats;
using Floats = hn::Vec<decltype(kFloats)>;
using Doubles = hn::Vec<decltype(kDoubles)>;

HWY_INLINE Doubles load_widened(const float* from) {
  return hn::PromoteTo(kDoubles, hn::LoadU(kHalfWidthFloats, from));
}

HWY_INLINE void store_narrowed(Doubles values, float* to) {
  hn::StoreU(hn::DemoteTo(kHalfWidthFloats, values), kHalfWidthFloats, to);
}

}  // namespace foldwise::svm
