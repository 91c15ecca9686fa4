// Predicts a block of rows at a time: bins it, adds the trees, and applies the link.
#include "boosting/ensemble.hpp"

#include <algorithm>
#include <cmath>
#include <foldwise/sdk/archive.hpp>

namespace foldwise::boosting {
namespace {

constexpr size_t kPredictionBlockRows = 1024;

std::vector<uint8_t> bin_block(const std::vector<Binner>& binners, const sdk::Matrix& x,
                               size_t begin, size_t rows) {
  std::vector<uint8_t> bins(binners.size() * rows + kBytePadding);
  for (size_t j = 0; j < binners.size(); ++j) {
    const Binner& binner = binners[j];
    uint8_t* out = &bins[j * rows];
    if (x.sparse()) {
      binner.assign_bins(std::array{0.0}, x.levels(binner.column), out);
      std::fill_n(out + 1, rows - 1, *out);
    } else {
      binner.assign_bins(x.column(binner.column).subspan(begin, rows), x.levels(binner.column),
                         out);
    }
  }
  for (size_t i = 0; x.sparse() && i < rows; ++i) {
    const auto [indices, values] = x.row(begin + i);
    for (size_t k = 0; k < values.size(); ++k) {
      const auto column = static_cast<uint32_t>(indices[k]);
      const auto found = std::ranges::lower_bound(binners, column, {}, &Binner::column);
      if (found == binners.end() || found->column != column) continue;
      found->assign_bins(values.subspan(k, 1), x.levels(column),
                         &bins[(found - binners.begin()) * rows + i]);
    }
  }
  return bins;
}

// Overwrites `scores`, which has one item for each output.
void write_prediction(Link link, std::span<double> scores, size_t row,
                      const sdk::Predictions& out) {
  if (link == Link::kIdentity) return out.set_value(row, scores[0]);
  if (link == Link::kLog) return out.set_value(row, std::exp(std::min(scores[0], 700.0)));
  out.set_decision(row, scores);
  if (out.wants_proba()) out.set_logits(row, scores);
}

}  // namespace

void Ensemble::predict(const sdk::Matrix& x, std::span<const Stage> stages,
                       const sdk::Context& context) const {
  const size_t outputs = baseline.size();
  const size_t block = x.rows() / (x.rows() / kPredictionBlockRows + 1) + 1;
  context.parallel_blocks(x.rows(), block, [&](size_t begin, size_t end) {
    const size_t rows = end - begin;
    const std::vector<uint8_t> bins = bin_block(binners, x, begin, rows);
    std::vector<double> scores(outputs * (rows + 1));
    const std::span row_scores(&scores[outputs * rows], outputs);
    for (size_t k = 0; k < outputs; ++k) std::fill_n(&scores[k * rows], rows, baseline[k]);
    size_t processed_count = 0;
    for (const Stage& stage : stages) {
      while (processed_count < stage.iterations) {
        if (processed_count > 0) context.check_stop();
        const size_t count =
            std::min(stage.iterations - processed_count, 64 * kPredictionBlockRows / rows);
        add_trees(std::span(trees).subspan(processed_count * outputs, count * outputs),
                  {bins.data(), rows}, rows, {scores.data(), outputs * rows});
        processed_count += count;
      }
      for (size_t i = 0; i < rows; ++i) {
        for (size_t k = 0; k < outputs; ++k) row_scores[k] = scores[k * rows + i];
        write_prediction(link, row_scores, begin + i, stage.out);
      }
    }
  });
}

void Ensemble::restore(const sdk::Shape& shape) {
  const size_t classes = shape.class_count();
  sdk::require_state(classes == 0
                         ? link == Link::kIdentity || link == Link::kLog
                         : classes > 1 && link == (classes == 2 ? Link::kLogit : Link::kSoftmax));
  sdk::require_state(baseline.size() == sdk::output_count(classes) &&
                     trees.size() % baseline.size() == 0);
  sdk::require_finite_state(baseline);
  for (const Binner& binner : binners) {
    sdk::require_state(binner.column < shape.cols() && binner.bin_count() <= kMissingBin &&
                       binner.kind <= Binner::Kind::kStringCategories &&
                       (binner.kind == Binner::Kind::kStringCategories) ==
                           sdk::holds_strings(shape.kind(binner.column)));
  }
  sdk::require_state(std::ranges::is_sorted(binners, {}, &Binner::column));
  for (Tree& tree : trees) {
    sdk::require_state(tree.values.size() == tree.splits.size() + 1);
    sdk::require_finite_state(tree.values);
    for (size_t k = 0; k < tree.splits.size(); ++k) {
      const Split& split = tree.splits[k];
      sdk::require_state(split.leaf <= k && split.column < binners.size() &&
                         split.set < std::ssize(tree.sets));
    }
    tree.compute_child_offsets();
  }
}

}  // namespace foldwise::boosting
