// Caches kernel rows, adds them to the gradient, and gathers the working set's rows from them.
#include "svm/kernel_rows.hpp"

#include <algorithm>
#include <utility>

#include "svm/simd_types.hpp"

namespace foldwise::svm {
namespace {

constexpr int32_t kUncached = -1;

// The nanoseconds that an entry takes to be read from the cache, and to be put in a fresh page.
constexpr double kReadingCost = 0.2;
constexpr double kStoringCost = 1.5;
constexpr double kRowTaskCost = 1e5;

void subtract_rows(const std::array<const float*, kQueryGroupSize>& rows,
                   const std::array<double, kQueryGroupSize>& deltas, size_t count,
                   double* kernel_product) {
  const Doubles factors[kQueryGroupSize] = {
      hn::Set(kDoubles, deltas[0]), hn::Set(kDoubles, deltas[1]), hn::Set(kDoubles, deltas[2]),
      hn::Set(kDoubles, deltas[3])};
  const std::array<const float*, kQueryGroupSize> from = rows;
  for (size_t k = 0; k < count; k += kDoubleLanes) {
    Doubles sum = hn::LoadU(kDoubles, kernel_product + k);
#pragma GCC unroll 4
    for (size_t r = 0; r < kQueryGroupSize; ++r) {
      sum = hn::NegMulAdd(factors[r], load_widened(from[r] + k), sum);
    }
    hn::StoreU(sum, kDoubles, kernel_product + k);
  }
}

}  // namespace

KernelRows::KernelRows(const KernelMatrix& matrix, std::span<const Block> blocks, size_t bytes)
    : matrix_(matrix), blocks_(blocks) {
  const auto columns = matrix.columns.points.begin();
  for (const Block& block : blocks) {
    offsets_.push_back(points_.size());
    points_.insert(points_.end(), columns + block.begin, columns + block.end);
  }
  working_bytes_ = std::max(bytes / 4, kMinWorkingBytes);
  capacity_ = std::min(points_.size(), bytes / 4 * 3 / (points_.size() * sizeof(float)));
  entry_indices_.assign(points_.size(), kUncached);
  recompute_counts_.resize(points_.size());
}

float* KernelRows::find_cached_row(int32_t variable) {
  const int32_t entry_index = entry_indices_[variable];
  if (entry_index < 0) return nullptr;
  cache_entries_[entry_index].last_used_round = round_;
  return cache_entries_[entry_index].row;
}

// Allocates a new cache entry, or reuses one that was not read in this round or the last; null if
// none is found soon.
float* KernelRows::allocate_cache_row(int32_t variable) {
  if (cache_entries_.size() < capacity_) {
    entry_indices_[variable] = static_cast<int32_t>(cache_entries_.size());
    cache_entries_.push_back({cache_.allocate(points_.size()), variable, round_});
    return find_cached_row(variable);
  }
  for (size_t tries = std::min<size_t>(capacity_, 64); tries > 0; --tries) {
    clock_hand_ = (clock_hand_ + 1) % capacity_;
    if (cache_entries_[clock_hand_].last_used_round + 1 >= round_) continue;
    entry_indices_[std::exchange(cache_entries_[clock_hand_].variable, variable)] = kUncached;
    entry_indices_[variable] = static_cast<int32_t>(clock_hand_);
    return find_cached_row(variable);
  }
  return nullptr;
}

// A row is cached once recomputing it has cost about as much as storing it.
bool KernelRows::should_cache(const CoefficientUpdate& update) {
  const double recompute_cost =
      (recompute_counts_[update.variable] + (update.likely_to_recur ? 1 : 0.25)) *
      (cost() - kReadingCost);
  if (recompute_cost >= kStoringCost) return true;
  ++recompute_counts_[update.variable];
  return false;
}

// Cached rows are read fastest in long runs, but a task's columns should stay in the cache.
size_t KernelRows::compute_blocks_per_task(double column_cost) const {
  const double block_cost = column_cost * points_.size() / blocks_.size() + 1;
  const double cached_blocks = 3 / std::max(matrix_.columns.cost(), 0.75);
  return std::max({1.0, cached_blocks, kRowTaskCost / block_cost});
}

void KernelRows::apply_updates(std::span<const CoefficientUpdate> updates,
                               std::span<double> kernel_product, const sdk::Context& context) {
  std::vector<Source> sources;
  sources.reserve(updates.size());
  for (const CoefficientUpdate& update : updates) {
    float* row = find_cached_row(update.variable);
    sources.push_back({row, row != nullptr});
  }
  double column_cost = 0.15 * static_cast<double>(updates.size());
  for (size_t m = 0; m < updates.size(); ++m) {
    if (sources[m].is_cached) continue;
    column_cost += cost();
    if (should_cache(updates[m])) sources[m].row = allocate_cache_row(updates[m].variable);
  }

  // Each column adds the updates in order, so the assignment of columns to tasks changes no bits.
  constexpr double kCostBetweenStopChecks = 4e6;
  const double block_cost = column_cost * kernel_product.size() / blocks_.size() + 1;
  const size_t slice = static_cast<size_t>(updates.size() * kCostBetweenStopChecks / block_cost) /
                           kQueryGroupSize * kQueryGroupSize +
                       kQueryGroupSize;
  context.parallel_blocks(blocks_.size(), compute_blocks_per_task(column_cost),
                          [&](size_t first, size_t last) {
                            for (size_t m = 0; m < updates.size(); m += slice) {
                              context.check_stop();
                              const size_t count = std::min(slice, updates.size() - m);
                              apply_to_blocks(first, last, updates.subspan(m, count),
                                              std::span(sources).subspan(m, count), kernel_product);
                            }
                          });
}

void KernelRows::apply_to_blocks(size_t first, size_t last,
                                 std::span<const CoefficientUpdate> updates,
                                 std::span<const Source> sources,
                                 std::span<double> kernel_product) const {
  alignas(64) kernels::Tile<float> scratch;
  for (size_t m = 0; m < updates.size(); m += kQueryGroupSize) {
    const size_t count = std::min(kQueryGroupSize, updates.size() - m);
    for (size_t b = first; b < last; ++b) {
      std::array<const float*, kQueryGroupSize> rows{};
      std::array<double, kQueryGroupSize> deltas{};
      std::array<int32_t, kQueryGroupSize> missing{};
      std::array<float*, kQueryGroupSize> targets{};
      size_t misses = 0;
      for (size_t r = 0; r < count; ++r) {
        const Source source = sources[m + r];
        float* row = source.row != nullptr ? source.row + offsets_[b] : scratch[r].data();
        rows[r] = row;
        deltas[r] = updates[m + r].delta;
        if (source.is_cached) continue;
        missing[misses] = points_[updates[m + r].variable];
        targets[misses++] = row;
      }
      std::fill(rows.begin() + count, rows.end(), rows[0]);
      if (misses > 0) matrix_.fill(std::span(missing).first(misses), blocks_[b], targets.data());
      subtract_rows(rows, deltas, blocks_[b].size(), &kernel_product[offsets_[b]]);
    }
  }
}

void KernelRows::set_working_set(std::span<const int32_t> variables,
                                 std::span<const int32_t> candidates, const sdk::Context& context) {
  ++round_;
  working_set_ = variables;
  working_rows_.assign(variables.size(), nullptr);
  working_columns_.reset();
  working_values_.reset();
  working_buffers_.clear();
  oldest_buffer_ = 0;

  // A working set of all variables needs full rows anyway. A smaller one wastes the full rows of
  // variables that do not change.
  const bool is_full_set = working_set_.size() == points_.size();
  if (cost() > (is_full_set ? 1 : 4 * kStoringCost)) fetch_full_rows(candidates, context);
}

// Caches as many of these rows as the cache has capacity for.
void KernelRows::fetch_full_rows(std::span<const int32_t> variables, const sdk::Context& context) {
  std::vector<int32_t> requested;
  std::vector<float*> rows;
  for (const int32_t variable : variables) {
    if (find_cached_row(variable) != nullptr) continue;
    float* row = allocate_cache_row(variable);
    if (row == nullptr) break;
    requested.push_back(points_[variable]);
    rows.push_back(row);
  }
  if (rows.empty()) return;
  const size_t span = compute_blocks_per_task(cost() * static_cast<double>(rows.size()));
  context.parallel_blocks(blocks_.size(), span, [&](size_t first, size_t last) {
    for (size_t position = 0; position < rows.size(); position += kQueryGroupSize) {
      if (position % (16 * kQueryGroupSize) == 0) context.check_stop();
      const size_t count = std::min(kQueryGroupSize, rows.size() - position);
      for (size_t b = first; b < last; ++b) {
        std::array<float*, kQueryGroupSize> targets{};
        for (size_t r = 0; r < count; ++r) targets[r] = rows[position + r] + offsets_[b];
        matrix_.fill(std::span(requested).subspan(position, count), blocks_[b], targets.data());
      }
    }
  });
}

// Caches the full row of the k-th working variable, if there is capacity. Distances in a
// DistanceCache are reused by other solves, so with one it fills the query group with the next
// uncached variables.
const float* KernelRows::fetch_full_row(size_t k) {
  const size_t requested = matrix_.distance_cache != nullptr ? kQueryGroupSize : 1;
  std::array<int32_t, kQueryGroupSize> group{};
  std::array<float*, kQueryGroupSize> targets{};
  size_t count = 0;
  for (size_t position = k;
       position < std::min(working_set_.size(), k + 4 * kQueryGroupSize) && count < requested;
       ++position) {
    if (entry_indices_[working_set_[position]] >= 0) continue;
    targets[count] = allocate_cache_row(working_set_[position]);
    if (targets[count] == nullptr) break;
    group[count++] = points_[working_set_[position]];
  }
  for (size_t b = 0; b < blocks_.size() && count > 0; ++b) {
    matrix_.fill(std::span(group).first(count), blocks_[b], targets.data());
    for (size_t r = 0; r < count; ++r) targets[r] += blocks_[b].size();
  }
  return find_cached_row(working_set_[k]);
}

// Once the working set has used its memory, the oldest row is evicted, unless it is still in use.
float* KernelRows::acquire_working_row(size_t k) {
  const size_t width = kernels::round_up_to_panels(working_set_.size());
  if (working_buffers_.size() < 2 ||
      working_buffers_.size() * width * sizeof(float) < working_bytes_) {
    return working_buffers_.emplace_back(WorkingBuffer{working_values_.allocate(width), k}).row;
  }
  if (working_buffers_[oldest_buffer_ % working_buffers_.size()].owner == last_requested_)
    ++oldest_buffer_;
  WorkingBuffer& buffer = working_buffers_[oldest_buffer_++ % working_buffers_.size()];
  working_rows_[std::exchange(buffer.owner, k)] = nullptr;
  return buffer.row;
}

// Gathering from a cached row reads most of it, which can take longer than recomputing the gathered
// entries.
bool KernelRows::is_gather_faster() const {
  const size_t count = working_set_.size();
  return 0.3 * count + kReadingCost * std::min(points_.size(), 16 * count) < cost() * count;
}

void KernelRows::gather_row(const float* full_row, float* row) const {
  const int32_t* indices = working_set_.data();
  const size_t count = working_set_.size();
#pragma GCC unroll 8
  for (size_t position = 0; position < count; ++position)
    row[position] = full_row[indices[position]];
  std::fill(row + count, row + kernels::round_up_to_panels(count), row[count - 1]);
}

void KernelRows::build_working_columns() {
  if (working_columns_) return;
  std::vector<int32_t> selected;
  selected.reserve(working_set_.size());
  for (const int32_t member : working_set_) selected.push_back(points_[member]);
  working_columns_.emplace(matrix_.rows, selected, std::span<const int32_t>(),
                           matrix_.columns.centres());
}

void KernelRows::compute_working_rows(std::span<const int32_t> group,
                                      std::array<float*, kQueryGroupSize> rows) const {
  const KernelMatrix part{matrix_.kernel, matrix_.purpose, matrix_.rows, *working_columns_};
  for (const Block& block : working_columns_->blocks) {
    part.fill(group, block, rows.data());
    for (size_t r = 0; r < group.size(); ++r) rows[r] += block.size();
  }
}

void KernelRows::make_working_rows(const sdk::Context& context) {
  const size_t width = kernels::round_up_to_panels(working_set_.size());
  if (width * width * sizeof(float) > working_bytes_) return;
  std::vector<const float*> full_rows(working_set_.size());
  for (size_t k = 0; k < working_set_.size(); ++k) {
    working_rows_[k] = acquire_working_row(k);
    if (is_gather_faster()) full_rows[k] = find_cached_row(working_set_[k]);
    if (full_rows[k] == nullptr) build_working_columns();
  }
  const auto groups =
      static_cast<size_t>(kRowTaskCost / (cost() * kQueryGroupSize * working_set_.size()));
  context.parallel_blocks(
      working_set_.size(), (groups + 1) * kQueryGroupSize, [&](size_t begin, size_t end) {
        context.check_stop();
        std::array<int32_t, kQueryGroupSize> group{};
        std::array<float*, kQueryGroupSize> rows{};
        size_t count = 0;
        for (size_t k = begin; k < end; ++k) {
          if (full_rows[k] != nullptr) {
            gather_row(full_rows[k], working_buffers_[k].row);
          } else {
            group[count] = points_[working_set_[k]];
            rows[count++] = working_buffers_[k].row;
          }
          if (count == kQueryGroupSize || (count > 0 && k + 1 == end)) {
            compute_working_rows(std::span(group).first(std::exchange(count, 0)), rows);
          }
        }
      });
}

const float* KernelRows::make_working_row(size_t k) {
  const int32_t variable = working_set_[k];
  const size_t width = kernels::round_up_to_panels(working_set_.size());
  const bool is_full_set = working_set_.size() == points_.size();
  const float* full_row = find_cached_row(variable);
  if (full_row == nullptr &&
      (is_full_set || (matrix_.distance_cache != nullptr && points_.size() <= 8 * width))) {
    full_row = fetch_full_row(k);
  }
  if (full_row != nullptr && is_full_set) return full_row;

  float* row = acquire_working_row(k);
  if (full_row != nullptr && is_gather_faster()) {
    gather_row(full_row, row);
  } else {
    build_working_columns();
    compute_working_rows({&points_[variable], 1}, {row});
  }
  return row;
}

}  // namespace foldwise::svm
