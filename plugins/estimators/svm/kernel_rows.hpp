// The kernel matrix of one dual problem, behind a bounded cache of its rows.
#pragma once

#include <foldwise/sdk/context.hpp>
#include <optional>

#include "svm/kernel_matrix.hpp"

namespace foldwise::svm {

// The memory that the working set's rows may use even when the allowance is zero.
inline constexpr size_t kMinWorkingBytes = size_t{8} << 20;

// A change in one variable's coefficient.
struct CoefficientUpdate {
  int32_t variable;
  bool likely_to_recur;  // it is likely to move again
  double delta;
};

// The problem's variables are the columns of `blocks`, in order. Results do not depend on `bytes`.
class KernelRows {
 public:
  KernelRows(const KernelMatrix& matrix, std::span<const Block> blocks, size_t bytes);

  [[nodiscard]] double cost() const { return matrix_.cost(); }

  // Subtracts from `kernel_product` each update's kernel row times its delta.
  void apply_updates(std::span<const CoefficientUpdate> updates, std::span<double> kernel_product,
                     const sdk::Context& context);

  // Chooses the working set: ascending variables, whose list must outlive the calls below. The rows
  // of `candidates`, a subset, are computed immediately, on all threads, if that is cheaper.
  void set_working_set(std::span<const int32_t> variables, std::span<const int32_t> candidates,
                       const sdk::Context& context);
  // Computes all of the working set's rows now, on all threads, if they fit.
  void make_working_rows(const sdk::Context& context);
  // The separations of the working set's k-th variable from all of it, padded to a multiple of
  // kPanelSize. The row stays valid through the next call.
  const float* get_working_row(size_t k) {
    if (working_rows_[k] == nullptr) working_rows_[k] = make_working_row(k);
    last_requested_ = k;
    return working_rows_[k];
  }

 private:
  struct CacheEntry {
    float* row;
    int32_t variable;
    uint32_t last_used_round;  // the round in which it was last read
  };
  struct Source {
    float* row;  // null if it has no cache entry
    bool is_cached;
  };

  struct WorkingBuffer {
    float* row;
    size_t owner;
  };

  float* find_cached_row(int32_t variable);
  float* allocate_cache_row(int32_t variable);
  bool should_cache(const CoefficientUpdate& update);
  [[nodiscard]] size_t compute_blocks_per_task(double column_cost) const;
  void fetch_full_rows(std::span<const int32_t> variables, const sdk::Context& context);
  const float* fetch_full_row(size_t k);
  [[nodiscard]] bool is_gather_faster() const;
  void gather_row(const float* full_row, float* row) const;
  void build_working_columns();
  void compute_working_rows(std::span<const int32_t> group,
                            std::array<float*, kQueryGroupSize> rows) const;
  float* acquire_working_row(size_t k);
  const float* make_working_row(size_t k);
  void apply_to_blocks(size_t first, size_t last, std::span<const CoefficientUpdate> updates,
                       std::span<const Source> sources, std::span<double> kernel_product) const;

  KernelMatrix matrix_;
  std::span<const Block> blocks_;
  std::vector<size_t> offsets_;  // of each block among the variables
  std::vector<int32_t> points_;  // of each variable

  size_t capacity_ = 0;
  RowArena cache_;
  std::vector<CacheEntry> cache_entries_;
  std::vector<int32_t> entry_indices_;     // per variable: its cache entry, or -1
  std::vector<uint8_t> recompute_counts_;  // per variable: times computed without caching
  size_t clock_hand_ = 0;
  uint32_t round_ = 0;

  std::span<const int32_t> working_set_;
  std::vector<const float*> working_rows_;
  std::optional<KernelColumns> working_columns_;
  size_t working_bytes_ = 0;
  RowArena working_values_;
  std::vector<WorkingBuffer> working_buffers_;
  size_t oldest_buffer_ = 0;
  size_t last_requested_ = 0;
};

}  // namespace foldwise::svm
