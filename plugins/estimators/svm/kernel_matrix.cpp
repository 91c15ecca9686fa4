// Lays points out as columns and computes blocks of the kernel matrix.
#include "svm/kernel_matrix.hpp"

#include <algorithm>

namespace foldwise::svm {

KernelColumns::KernelColumns(const Points& all_points, std::span<const int32_t> selected,
                             std::span<const int32_t> labels, std::span<const double> centres) {
  constexpr size_t kBlockBytes = size_t{256} << 10;
  constexpr size_t kLengthMultiple = 64;
  const size_t point_bytes =
      (all_points.width + 1) * (centres.empty() ? sizeof(double) : sizeof(float));
  const size_t length = std::clamp(kBlockBytes / point_bytes / kLengthMultiple * kLengthMultiple,
                                   2 * kLengthMultiple, kBlockSize);
  const auto label = [&](int32_t point) { return labels.empty() ? 0 : labels[point]; };
  std::vector<int32_t> sorted(selected.begin(), selected.end());
  if (!labels.empty()) std::ranges::stable_sort(sorted, {}, label);
  for (auto first = sorted.begin(); first != sorted.end();) {
    const auto last = std::ranges::upper_bound(first, sorted.end(), label(*first), {}, label);
    const size_t begin = size();
    points.insert(points.end(), first, last);
    points.resize(kernels::round_up_to_panels(size()), last[-1]);
    for (size_t position = begin; position < size(); position += length) {
      blocks.push_back({blocks.size(), static_cast<size_t>(label(*first)), position,
                        std::min(position + length, size())});
    }
    first = last;
  }
  norms.resize(size());
  if (!centres.empty()) {
    rounded.emplace(all_points, points, centres);
    return;
  }
  for (size_t k = 0; k < size(); ++k) norms[k] = all_points.compute_squared_norm(points[k]);
  exact = kernels::Panels(all_points, points, 2);
}

void KernelColumns::compute_distances(const Points& rows, std::span<const int32_t> group,
                                      const Block& block, float* const* out) const {
  if (rounded) return rounded->compute_distances(rows, group, block.begin, block.end, out);
  exact.compute_distances(rows, group, block.begin, block.end, out);
}

DistanceCache::DistanceCache(size_t rows, const KernelColumns& columns)
    : blocks_(columns.blocks.size()),
      values_(rows * columns.size()),
      block_states_(rows * blocks_) {}

const float* DistanceCache::find(size_t row, const Block& block) const {
  const size_t block_state =
      block_states_[row * blocks_ + block.index].load(std::memory_order_acquire);
  return block_state >= kOffsetBase ? values_.data() + (block_state - kOffsetBase) : nullptr;
}

void DistanceCache::insert(size_t row, const Block& block, const float* squared) const {
  std::atomic<size_t>& block_state = block_states_[row * blocks_ + block.index];
  if (size_t empty = kEmpty; !block_state.compare_exchange_strong(empty, kFilling)) return;
  const size_t offset = used_->fetch_add(block.size(), std::memory_order_relaxed);
  std::copy_n(squared, block.size(), values_.data() + offset);
  block_state.store(kOffsetBase + offset, std::memory_order_release);
}

void KernelMatrix::fill(std::span<const int32_t> group, const Block& block,
                        float* const* out) const {
  const bool needs_norms = kernel.kind == KernelKind::kPoly || kernel.kind == KernelKind::kSigmoid;
  const auto finish = [&](int32_t row, const float* squared, float* to) {
    const Norms norms{needs_norms ? rows.compute_squared_norm(row) : 0.0,
                      std::span(columns.norms).subspan(block.begin, block.size())};
    compute_separations(kernel, purpose, norms, squared, to);
  };

  std::array<int32_t, kQueryGroupSize> missing{};
  std::array<float*, kQueryGroupSize> targets{};
  size_t count = 0;
  for (size_t r = 0; r < group.size(); ++r) {
    if (const float* cached_distances =
            distance_cache != nullptr ? distance_cache->find(group[r], block) : nullptr) {
      finish(group[r], cached_distances, out[r]);
    } else {
      missing[count] = group[r];
      targets[count++] = out[r];
    }
  }
  if (count == 0) return;

  columns.compute_distances(rows, std::span(missing).first(count), block, targets.data());
  for (size_t r = 0; r < count; ++r) {
    if (distance_cache != nullptr) distance_cache->insert(missing[r], block, targets[r]);
    finish(missing[r], targets[r], targets[r]);
  }
}

}  // namespace foldwise::svm
