// A fold's training rows as bytes, made once and shared by every candidate.
//
// Features that are never outside their default bin in the same row, such as the columns of a
// one-hot code, share one byte: a bundle (exclusive feature bundling, Ke et al., 2017; no conflicts
// are allowed, so it is lossless). Bundles are stored by column for splitting rows, and by row, in
// panels, for histograms.
#pragma once

#include <foldwise/sdk/context.hpp>
#include <vector>

#include "boosting/binner.hpp"
#include "boosting/tree.hpp"

namespace foldwise::boosting {

inline constexpr size_t kPanelWidth = 32;

// A non-constant column. In a histogram, a categorical feature has an entry for each bin and then
// one for the missing bin. An ordered feature has an entry for each candidate split: by ascending
// edge with missing values on the right, then by descending edge with them on the left.
struct Feature {
  [[nodiscard]] bool shares_bundle() const { return first_code > 0; }
  // Whether the feature's entries are padded to full cache lines. The padding's values are
  // unspecified.
  [[nodiscard]] bool is_padded() const {
    return bins > 12 && !categorical && !has_missing && !shares_bundle();
  }
  [[nodiscard]] uint32_t entry_count() const {
    if (categorical) return bins + 1;
    return has_missing ? 2 * bins - 1 : bins - 1;
  }

  uint32_t column = 0;
  uint32_t bundle = 0;
  uint32_t entry = 0;  // index of its first histogram entry
  uint32_t bins = 0;
  uint32_t max_bin_rows = 0;  // row count of its largest bin
  // In a shared bundle its other bins have the codes from first_code on. In a bundle of its own,
  // codes equal bins.
  uint8_t default_bin = 0;
  uint8_t first_code = 0;
  bool categorical = false;
  bool has_missing = false;
};

struct Bundle {
  uint32_t first_feature;  // features are in ascending order of max_bin_rows
  uint32_t end_feature;
  uint32_t codes;         // not counting the missing bin
  uint32_t max_bin_rows;  // no code has more rows
};

// Up to kPanelWidth bundles, row by row.
struct Panel {
  std::vector<uint32_t> bundles;  // ascending
  size_t stride = 0;
  std::vector<uint8_t> codes;  // padded, so that 16 bytes can be read from any code
};

struct BinnedMatrix {
  // `categorical` has a flag for each column.
  BinnedMatrix(const sdk::Dataset& train, const std::vector<bool>& categorical, size_t max_bins,
               const sdk::Context& context);

  [[nodiscard]] size_t bytes() const;
  [[nodiscard]] ByteColumns columns(size_t first_row = 0) const {
    return {codes.data() + first_row, rows};
  }
  // Converts `split`, which tests a feature's bins, to the equivalent test of its bundle's codes.
  [[nodiscard]] Split to_bundle_split(Split split) const;
  // Packs the `selected` bundles (ascending) into row-major panels. Reuses the memory of `out`.
  void pack(std::span<const uint32_t> selected, std::vector<Panel>& out,
            const sdk::Context& context) const;

  size_t rows = 0;
  size_t entry_count = 0;
  std::vector<Binner> binners;  // one for each feature
  std::vector<Feature> features;
  std::vector<Bundle> bundles;
  std::vector<uint8_t> codes;  // bundle by bundle
  std::vector<Panel> panels;   // of all bundles
};

}  // namespace foldwise::boosting
