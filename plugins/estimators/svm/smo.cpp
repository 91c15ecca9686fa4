// The two vector passes of an SMO step: one updates the slopes and finds the steepest, the other
// finds its best partner.
#include "svm/smo.hpp"

#include <cfloat>
#include <limits>

#include "svm/simd_types.hpp"

namespace foldwise::svm {
namespace {

constexpr float kFloatInfinity = std::numeric_limits<float>::infinity();
constexpr std::array<float, kernels::kPanelSize> kFirstPositions{0, 1, 2, 3, 4, 5, 6, 7};

// Finds the first position of the largest value in a stream of vectors.
class ArgMax {
 public:
  HWY_INLINE void update(Floats values) {
    best_positions_ = hn::IfThenElse(hn::Gt(values, best_), next_, best_positions_);
    best_ = hn::Max(values, best_);
    next_ = hn::Add(next_, hn::Set(kFloats, kFloatLanes));
  }

  [[nodiscard]] HWY_INLINE size_t position() const {
    const auto is_below_max = hn::Lt(best_, hn::MaxOfLanes(kFloats, best_));
    const Floats candidates =
        hn::IfThenElse(is_below_max, hn::Set(kFloats, kFloatInfinity), best_positions_);
    return static_cast<int32_t>(hn::GetLane(hn::MinOfLanes(kFloats, candidates)));
  }

 private:
  // Finite, since without vector instructions MaxOfLanes gives no less than this.
  Floats best_ = hn::Set(kFloats, -FLT_MAX);
  Floats best_positions_ = hn::Zero(kFloats);
  Floats next_ = hn::LoadU(kFloats, kFirstPositions.data());
};

// Applies a step to every slope, and returns the variable that then rises most steeply.
size_t apply_step(float* up_slopes, float* down_slopes, size_t count, const float* up_row,
                  const float* down_row, float step) {
  const Floats delta = hn::Set(kFloats, step);
  ArgMax steepest;
  for (size_t k = 0; k < count; k += kFloatLanes) {
    const Floats change = hn::Sub(hn::LoadU(kFloats, up_row + k), hn::LoadU(kFloats, down_row + k));
    const Floats new_up_slopes = hn::MulAdd(change, delta, hn::LoadU(kFloats, up_slopes + k));
    hn::StoreU(hn::MulAdd(change, delta, hn::LoadU(kFloats, down_slopes + k)), kFloats,
               down_slopes + k);
    hn::StoreU(new_up_slopes, kFloats, up_slopes + k);
    steepest.update(new_up_slopes);
  }
  return steepest.position();
}

struct Partner {
  size_t variable;
  float violation;  // the largest of any partner
};

// The variable whose lowering, paired with raising one whose slope is `up_slope`, gains most:
// violation^2 / curvature.
Partner select_partner(const float* down_slopes, size_t count, const float* separations,
                       float up_slope) {
  ArgMax gain;
  Floats max_violation = hn::Zero(kFloats);
  for (size_t k = 0; k < count; k += kFloatLanes) {
    const Floats violation =
        hn::Max(hn::Sub(hn::Set(kFloats, up_slope), hn::LoadU(kFloats, down_slopes + k)),
                hn::Zero(kFloats));
    const Floats curvature = hn::Max(hn::LoadU(kFloats, separations + k), hn::Set(kFloats, 1e-30F));
    max_violation = hn::Max(max_violation, violation);
    gain.update(hn::Mul(violation, hn::Div(violation, curvature)));
  }
  return {gain.position(), hn::GetLane(hn::MaxOfLanes(kFloats, max_violation))};
}

}  // namespace

size_t optimize_pairs(WorkingSet& set, KernelRows& rows, float epsilon, float tolerance,
                      size_t limit, const sdk::Context& context) {
  float* up_slopes = set.up_slopes.data();
  float* down_slopes = set.down_slopes.data();
  const size_t count = set.up_slopes.size();
  size_t i = std::max_element(up_slopes, up_slopes + count) - up_slopes;
  for (size_t steps = 0; steps < limit; ++steps) {
    if (steps % 32 == 31) context.check_stop();
    // Padding is chosen only once an overflow has made the slopes NaN.
    if (i >= set.variables.size()) return steps;
    const float* up_row = rows.get_working_row(i);
    const auto [j, violation] = select_partner(down_slopes, count, up_row, up_slopes[i]);
    if (!(violation > tolerance) || j >= set.variables.size() || !(up_slopes[i] > down_slopes[j]))
      return steps;
    const float* down_row = rows.get_working_row(j);

    Variable& up = set.variables[i];
    Variable& down = set.variables[j];
    const double ceiling = up.value < 0 ? 0 : up.high;
    const double floor = down.value > 0 ? 0 : down.low;
    double step = std::min(ceiling - up.value, down.value - floor);
    if (up_row[j] > 0)
      step = std::min(step, (double{up_slopes[i]} - down_slopes[j]) / (2.0 * up_row[j]));
    up.value = step < ceiling - up.value ? std::min(up.value + step, ceiling) : ceiling;
    down.value = step < down.value - floor ? std::max(down.value - step, floor) : floor;

    down_slopes[i] = up_slopes[i];
    up_slopes[j] = down_slopes[j];
    if (up.value == ceiling) up_slopes[i] -= ceiling == up.high ? kFloatInfinity : 2 * epsilon;
    if (down.value == floor) down_slopes[j] += floor == down.low ? kFloatInfinity : 2 * epsilon;
    i = apply_step(up_slopes, down_slopes, count, up_row, down_row,
                   static_cast<float>(std::min<double>(step, FLT_MAX)));
  }
  return limit;
}

}  // namespace foldwise::svm
