// The histogram kernel: one 64-bit addition for each row and bundle.
#include "boosting/histogram.hpp"

#include <algorithm>
#include <utility>

#include "runtime/workspace_loop.hpp"

namespace foldwise::boosting {

// One thread's running sums. Between calls of fill_histogram, all are zero.
struct HistogramBuilder::Counters {
  // Not a power of two, so that equal codes of different bundles fall in different cache sets.
  static constexpr size_t kStride = 264;

  struct Spill {
    PackedGradient word;
    uint8_t code;
  };

  [[gnu::noinline, gnu::cold]] void spill_counter(size_t column, uint8_t code) {
    spills[column].push_back({std::exchange(get_counters(column)[code], 0), code});
  }
  // Eight zero words precede each column's counters.
  PackedGradient* get_counters(size_t column) { return &words[column * kStride + 8]; }

  alignas(64) std::array<PackedGradient, kPanelWidth * kStride> words{};
  std::array<std::vector<Spill>, kPanelWidth> spills;
  bool used = false;
};

namespace {

constexpr size_t kPassWidth = 16;   // bundles whose counters fit the first-level cache together
constexpr size_t kTileRows = 2048;  // rows that stay in the second-level cache between passes
constexpr size_t kMaxCounterRows = (1 << FixedPoint::kCountBits) - 1;

// Adds, and returns whether the sum overflowed. GCC's code for the builtin computes the address
// separately, which makes the kernel 40% slower.
bool add_with_carry(PackedGradient& word, PackedGradient added) {
#ifdef __x86_64__
  bool carry = false;
  asm("add %2, %0" : "+m"(word), "=@ccc"(carry) : "r"(added));
  return carry;
#else
  return __builtin_add_overflow(word, added, &word);
#endif
}

// Adds rows to the counters of kWidth bundles from `column` on. A row's codes are loaded a step
// early and as 64-bit words, which keeps those loads from queueing behind the counters' stores.
template <size_t kWidth, bool kMayOverflow>
void add_rows(const Panel& panel, size_t column, std::span<const uint32_t> rows,
              const PackedGradient* gradients, HistogramBuilder::Counters& counters) {
  constexpr size_t kStride = HistogramBuilder::Counters::kStride;
  constexpr size_t kLookahead = 16;
  static_assert(kLookahead < kRowPadding);
  const uint8_t* codes = panel.codes.data() + column;
  const size_t stride = panel.stride;
  // Read back through a volatile, so that the compiler takes it for one base register and does not
  // rebuild it from its two terms at every update.
  PackedGradient* const volatile base = counters.get_counters(column);
  PackedGradient* words = base;
  const auto load_eight_codes = [&](size_t row, size_t offset) {
    return load<uint64_t>(codes + row * stride + offset);
  };
  uint64_t next_low = load_eight_codes(rows[0], 0);
  uint64_t next_high = load_eight_codes(rows[0], 8);
  for (const uint32_t& row : rows) {
    const uint64_t low = std::exchange(next_low, load_eight_codes((&row)[1], 0));
    const uint64_t high = std::exchange(next_high, load_eight_codes((&row)[1], 8));
    const PackedGradient gradient = gradients[row];
    __builtin_prefetch(codes + (&row)[kLookahead] * stride);
    __builtin_prefetch(gradients + (&row)[kLookahead]);
#pragma GCC unroll 16
    for (size_t j = 0; j < kWidth; ++j) {
      const auto code_pair = static_cast<uint32_t>((j < 8 ? low : high) >> (j % 8 / 2 * 16));
      size_t code = j % 2 == 0 ? code_pair & 255 : code_pair >> 8 & 255;
      asm("" : "+r"(code));  // keeps j's offset a part of the address
      if (add_with_carry((words + j * kStride)[code], gradient) && kMayOverflow) [[unlikely]] {
        counters.spill_counter(column + j, code);
      }
    }
  }
}

template <bool kMayOverflow>
constexpr auto kAddRows = []<size_t... kIndex>(std::index_sequence<kIndex...>) {
  return std::array{&add_rows<kIndex + 1, kMayOverflow>...};
}(std::make_index_sequence<kPassWidth>());

template <bool kAdd>
void unpack_words(const FixedPoint format, PackedGradient* __restrict words, size_t count,
                  int64_t* __restrict gradients, int64_t* __restrict count_hessians) {
  for (size_t code = 0; code < count; ++code) {
    const GradientSums sums = format.unpack(std::exchange(words[code], 0));
    gradients[code] = sums.gradient + (kAdd ? gradients[code] : 0);
    count_hessians[code] = sums.count_hessian + (kAdd ? count_hessians[code] : 0);
  }
}

}  // namespace

HistogramBuilder::HistogramBuilder(const BinnedMatrix& data, size_t thread_count)
    : data_(&data), thread_counters_(thread_count) {}
HistogramBuilder::HistogramBuilder(HistogramBuilder&&) noexcept = default;
HistogramBuilder::~HistogramBuilder() = default;

void HistogramBuilder::add_panel_rows(const Panel& panel, std::span<const uint32_t> rows,
                                      const PackedGradient* gradients,
                                      const sdk::Context& context) {
  const size_t width = panel.bundles.size();
  const size_t thread_count =
      std::clamp<size_t>(rows.size() * width / 50'000, 1, thread_counters_.size());
  const size_t tiles = (rows.size() + kTileRows - 1) / kTileRows;
  runtime::parallel_for_with_workspace(
      context, thread_count, tiles, [&](size_t thread_index, size_t tile) {
        if (!thread_counters_[thread_index])
          thread_counters_[thread_index] = std::make_unique<Counters>();
        if (!thread_counters_[thread_index]->used) thread_counters_[thread_index]->used = true;
        const size_t begin = tile * kTileRows;
        const auto part = rows.subspan(begin, std::min(kTileRows, rows.size() - begin));
        const size_t step = width > kPassWidth ? (width + 1) / 2 : width;
        for (size_t column = 0; column < width; column += step) {
          const std::span bundles(&panel.bundles[column], std::min(step, width - column));
          // Checking for counter overflow takes a sixth of the kernel's time.
          const bool may_overflow =
              rows.size() > kMaxCounterRows && std::ranges::any_of(bundles, [&](size_t b) {
                return data_->bundles[b].max_bin_rows > kMaxCounterRows;
              });
          const auto& kernels = may_overflow ? kAddRows<true> : kAddRows<false>;
          kernels[bundles.size() - 1](panel, column, part, gradients,
                                      *thread_counters_[thread_index]);
        }
      });
  active_counters_.clear();
  for (const auto& counters : std::span(thread_counters_).first(thread_count)) {
    if (counters && std::exchange(counters->used, false))
      active_counters_.push_back(counters.get());
  }
}

void HistogramBuilder::drain_counters(size_t column, size_t codes, const FixedPoint& format,
                                      CumulativeHistogram by_code) {
  GradientSums missing;
  auto* unpack = &unpack_words<false>;
  for (Counters* counters : active_counters_) {
    PackedGradient* words = counters->get_counters(column);
    std::exchange(unpack, &unpack_words<true>)(format, words, codes, by_code.gradients,
                                               by_code.count_hessians);
    missing += format.unpack(std::exchange(words[kMissingBin], 0));
    for (const auto& [word, code] : counters->spills[column]) {
      if (code == kMissingBin) {
        missing += format.unpack_full(word);
      } else {
        by_code.set(code, by_code.at(code) + format.unpack_full(word));
      }
    }
    counters->spills[column].clear();
  }
  by_code.set(kMissingBin, missing);
}

void HistogramBuilder::fill_histogram(const Panel& panel, std::span<const uint32_t> features,
                                      std::span<const uint32_t> rows, GradientSums total,
                                      const Gradients& gradients, const HistogramTarget& target,
                                      const sdk::Context& context) {
  add_panel_rows(panel, rows, gradients.rows, context);
  const size_t width = panel.bundles.size();
  context.parallel_blocks(
      width, active_counters_.size() > 4 ? 2 : width, [&](size_t begin, size_t end) {
        auto next =
            std::ranges::lower_bound(features, data_->bundles[panel.bundles[begin]].first_feature);
        for (size_t column = begin; column < end; ++column) {
          const Bundle& bundle = data_->bundles[panel.bundles[column]];
          const auto first = next;
          while (next != features.end() && *next < bundle.end_feature) ++next;
          const Feature& first_feature = data_->features[bundle.first_feature];
          if (active_counters_.size() == 1 && !first_feature.categorical &&
              !first_feature.shares_bundle() &&
              std::min(kWindowBins * bundle.max_bin_rows, rows.size()) <= kMaxCounterRows) {
            PackedGradient* words = active_counters_[0]->get_counters(column);
            if (first != next)
              write_cumulative_sums(first_feature, gradients.format, words,
                                    target.offset_by(first_feature.entry));
            std::fill_n(words, bundle.codes, 0);
            words[kMissingBin] = 0;
            continue;
          }
          FeatureHistogramBuffer by_code;
          drain_counters(column, bundle.codes, gradients.format, by_code.get_view());
          for (const uint32_t index : std::span(first, next)) {
            const Feature& feature = data_->features[index];
            write_cumulative_sums(feature, by_code.get_view(), total,
                                  target.offset_by(feature.entry));
          }
        }
      });
}

}  // namespace foldwise::boosting
