// Bins every column, bundles mutually exclusive ones, and builds the column and panel layouts.
#include "boosting/binned_matrix.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace foldwise::boosting {
namespace {

constexpr size_t kRowsPerPackBlock = 512;

// A binned column. One that may share a bundle (`is_sparse`) stores only the rows outside its
// default bin.
struct BinnedColumn {
  Binner binner;
  Feature feature;
  bool is_sparse = false;
  std::vector<uint32_t> rows;
  std::vector<uint8_t> bins;
};

struct BundleBuilder {
  std::vector<size_t> columns;
  std::vector<uint8_t> codes;
  uint32_t code_count = 1;
};

std::vector<uint8_t> bin_all_rows(const Binner& binner, const sdk::Matrix& x,
                                  const std::vector<tree_building::ColumnEntry>& nonzeros) {
  const auto levels = x.levels(binner.column);
  std::vector<uint8_t> bins(x.rows());
  if (!x.sparse() && nonzeros.size() > x.rows() / 4) {
    binner.assign_bins(x.column(binner.column), levels, bins.data());
    return bins;
  }
  uint8_t zero_bin = 0;
  binner.assign_bins(std::array{0.0}, levels, &zero_bin);
  std::fill(bins.begin(), bins.end(), zero_bin);
  for (const tree_building::ColumnEntry& nonzero : nonzeros)
    binner.assign_bins({&nonzero.value, 1}, levels, &bins[nonzero.row]);
  return bins;
}

BinnedColumn bin_column(const sdk::Dataset& train, size_t col,
                        const std::vector<tree_building::ColumnEntry>& nonzeros, bool categorical,
                        size_t max_bins) {
  BinnedColumn out{Binner::fit(train, col, nonzeros, categorical, max_bins)};
  std::vector<uint8_t> bins = bin_all_rows(out.binner, train.x, nonzeros);
  std::array<size_t, 256> counts{};
  for (const tree_building::ColumnEntry& nonzero : nonzeros) ++counts[bins[nonzero.row]];
  uint8_t zero_bin = 0;
  out.binner.assign_bins(std::array{0.0}, train.x.levels(col), &zero_bin);
  counts[zero_bin] += train.rows() - nonzeros.size();

  const auto largest_bin = std::ranges::max_element(counts);
  // A binary feature's default bin is 0 even if most rows are 1, so that it is bundled with the
  // other columns of its one-hot encoding.
  const bool is_binary = out.binner.bin_count() == 2;
  const auto default_bin = static_cast<uint8_t>(is_binary ? 0 : largest_bin - counts.begin());
  out.feature = {.column = static_cast<uint32_t>(col),
                 .bins = static_cast<uint32_t>(out.binner.bin_count()),
                 .max_bin_rows = static_cast<uint32_t>(*largest_bin),
                 .default_bin = default_bin,
                 .categorical = categorical,
                 .has_missing = counts[kMissingBin] > 0};
  if (*largest_bin == train.rows()) return out;
  out.is_sparse = !categorical && !out.feature.has_missing && 2 * *largest_bin >= train.rows();
  if (!out.is_sparse) {
    out.bins = std::move(bins);
    return out;
  }
  const auto append_row = [&](uint32_t row) {
    if (bins[row] == default_bin) return;
    out.rows.push_back(row);
    out.bins.push_back(bins[row]);
  };
  if (default_bin == zero_bin) {
    for (const tree_building::ColumnEntry& nonzero : nonzeros) append_row(nonzero.row);
  } else {
    for (uint32_t row = 0; row < train.rows(); ++row) append_row(row);
  }
  return out;
}

// Adds each sparse column to the newest of the last kMaxBundleProbes bundles that has no
// conflicting row and enough unused codes.
void assign_to_bundles(std::vector<BinnedColumn>& columns, std::span<const size_t> selected,
                       size_t rows, std::vector<BundleBuilder>& builders) {
  constexpr size_t kMaxBundleProbes = 256;
  std::vector<size_t> shared_bundles;
  for (const size_t col : selected) {
    BinnedColumn& column = columns[col];
    Feature& feature = column.feature;
    if (!column.is_sparse) {
      builders.push_back({{col}, std::move(column.bins), feature.bins});
      continue;
    }
    const auto can_join = [&](size_t index) {
      const BundleBuilder& builder = builders[index];
      return builder.code_count + feature.bins - 1 <= kMissingBin &&
             std::ranges::all_of(column.rows,
                                 [&](uint32_t row) { return builder.codes[row] == 0; });
    };
    const auto oldest = shared_bundles.rbegin() + std::min(shared_bundles.size(), kMaxBundleProbes);
    const auto found = std::find_if(shared_bundles.rbegin(), oldest, can_join);
    const size_t index = found != oldest ? *found : builders.size();
    if (index == builders.size()) {
      shared_bundles.push_back(index);
      builders.push_back({{}, std::vector<uint8_t>(rows)});
    }
    BundleBuilder& builder = builders[index];
    feature.first_code = builder.code_count;
    for (size_t i = 0; i < column.rows.size(); ++i) {
      const uint8_t bin = column.bins[i];
      builder.codes[column.rows[i]] =
          feature.first_code + bin - (bin > feature.default_bin ? 1 : 0);
    }
    builder.code_count += feature.bins - 1;
    builder.columns.push_back(col);
  }
}

// A column with few rows outside its largest bin (a rare token, say) can be split only if
// min_samples_leaf is tiny. If there are enough to fill a bundle they get separate bundles, which
// most fits never sum.
std::vector<BundleBuilder> build_bundles(std::vector<BinnedColumn>& columns, size_t rows) {
  constexpr size_t kRareRowThreshold = 16;
  std::vector<size_t> varying;
  for (size_t col = 0; col < columns.size(); ++col) {
    if (columns[col].feature.max_bin_rows < rows) varying.push_back(col);
  }
  const auto is_common = [&](size_t col) {
    return columns[col].feature.max_bin_rows + kRareRowThreshold <= rows;
  };
  auto rare = varying.end();
  if (std::ssize(varying) - std::ranges::count_if(varying, is_common) > kMissingBin) {
    rare = std::stable_partition(varying.begin(), varying.end(), is_common);
  }
  std::vector<BundleBuilder> builders;
  assign_to_bundles(columns, {varying.begin(), rare}, rows, builders);
  assign_to_bundles(columns, {rare, varying.end()}, rows, builders);
  return builders;
}

// Transposes eight columns at a time, which compiles to vector shuffles.
void pack_rows(const BinnedMatrix& data, size_t begin, size_t count, Panel& panel) {
  const size_t stride = panel.stride;
  for (size_t first = 0; first < stride; first += 8) {
    std::array<const uint8_t*, 8> columns;
    for (size_t j = 0; j < 8; ++j) {
      const size_t bundle = panel.bundles[std::min(first + j, panel.bundles.size() - 1)];
      columns[j] = &data.codes[bundle * data.rows + begin];
    }
    std::array<uint8_t, 8 * kRowsPerPackBlock> by_row;
    for (size_t i = 0; i < count; ++i) {
#pragma GCC unroll 8
      for (size_t j = 0; j < 8; ++j) by_row[8 * i + j] = columns[j][i];
    }
    uint8_t* destination = &panel.codes[begin * stride + first];
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) std::copy_n(&by_row[8 * i], 8, destination + i * stride);
  }
}

}  // namespace

BinnedMatrix::BinnedMatrix(const sdk::Dataset& train, const std::vector<bool>& categorical,
                           size_t max_bins, const sdk::Context& context)
    : rows(train.rows()) {
  const columns::ByColumn by_column(train.x);
  std::vector<BinnedColumn> columns(train.x.cols());
  context.parallel_blocks(columns.size(), 1 + 4096 / rows, [&](size_t begin, size_t end) {
    context.check_stop();
    for (size_t col = begin; col < end; ++col) {
      columns[col] = bin_column(train, col, tree_building::collect_nonzeros(by_column[col]),
                                categorical[col], max_bins);
    }
  });
  context.add_work(25.0 * static_cast<double>(train.x.values().size()));

  std::vector<BundleBuilder> builders = build_bundles(columns, rows);
  codes.reserve(builders.size() * rows + kBytePadding);
  for (BundleBuilder& builder : builders) {
    const auto first = static_cast<uint32_t>(features.size());
    std::ranges::stable_sort(builder.columns, {},
                             [&](size_t col) { return columns[col].feature.max_bin_rows; });
    for (const size_t col : builder.columns) {
      Feature& feature = features.emplace_back(columns[col].feature);
      feature.bundle = bundles.size();
      const size_t multiple = feature.is_padded() ? 8 : 1;
      const auto round_up = [=](size_t count) {
        return (count + multiple - 1) / multiple * multiple;
      };
      feature.entry = round_up(entry_count);
      entry_count = feature.entry + round_up(feature.entry_count());
      binners.push_back(std::move(columns[col].binner));
    }
    bundles.push_back({first, static_cast<uint32_t>(features.size()), builder.code_count,
                       features[first].max_bin_rows});
    const std::vector<uint8_t> column = std::move(builder.codes);
    codes.insert(codes.end(), column.begin(), column.end());
  }
  codes.resize(codes.size() + kBytePadding);
  std::vector<uint32_t> all_bundles(bundles.size());
  std::iota(all_bundles.begin(), all_bundles.end(), 0);
  pack(all_bundles, panels, context);
}

void BinnedMatrix::pack(std::span<const uint32_t> selected, std::vector<Panel>& out,
                        const sdk::Context& context) const {
  out.resize((selected.size() + kPanelWidth - 1) / kPanelWidth);
  context.parallel_for(out.size(), [&](size_t p) {
    context.check_stop();
    const auto remaining = selected.subspan(p * kPanelWidth);
    Panel& panel = out[p];
    panel.bundles.assign(remaining.data(),
                         remaining.data() + std::min(kPanelWidth, remaining.size()));
    panel.stride = (panel.bundles.size() + 7) / 8 * 8;
    panel.codes.resize(rows * panel.stride + 16);
    context.parallel_blocks(rows, 32 * kRowsPerPackBlock, [&](size_t begin, size_t end) {
      for (; begin < end; begin += kRowsPerPackBlock) {
        pack_rows(*this, begin, std::min(kRowsPerPackBlock, end - begin), panel);
      }
    });
  });
}

size_t BinnedMatrix::bytes() const {
  size_t total = codes.size() + entry_count * sizeof(double);
  for (const Panel& panel : panels) total += panel.codes.size();
  return total + features.size() * (sizeof(Feature) + sizeof(Binner));
}

Split BinnedMatrix::to_bundle_split(Split split) const {
  const Feature& feature = features[split.column];
  split.column = feature.bundle;
  if (!feature.shares_bundle()) return split;
  // The side without the default bin is one range of codes; the other side is all other codes.
  const uint32_t left_bins = split.first;
  if (feature.default_bin < left_bins) {
    split.first = feature.first_code + left_bins - 1;
    split.span = feature.bins - left_bins - 1;
  } else {
    split.first = feature.first_code + left_bins;
    split.span = 255 - left_bins;
  }
  return split;
}

}  // namespace foldwise::boosting
