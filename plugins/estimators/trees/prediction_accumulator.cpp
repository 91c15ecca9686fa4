// Encodes a block of rows as integers, and traverses one tree after another with it.
#include "trees/prediction_accumulator.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include "tree_building/traversal.hpp"
#include "trees/rank_encoded_matrix.hpp"

namespace foldwise::trees {
namespace {

constexpr size_t kMaxBlockRows = 768;
constexpr size_t kMaxBlockElements = 1 << 19;
// With fewer rows, several trees are traversed at once.
constexpr size_t kMinCursors = 256;

// A block of encoded rows, in row-major order. Only the elements of tested columns are valid.
class RowBlock {
 public:
  RowBlock(const sdk::Matrix& x, std::span<const uint32_t> columns, size_t max_rows)
      : x_(x),
        columns_(columns),
        width_(get_feature_offset(x.cols())),
        codes_(std::make_unique_for_overwrite<uint32_t[]>(max_rows * width_)) {
    for (size_t i = 0; i < max_rows; ++i) {
      codes_[i * width_] = 0;
      if (!x.sparse()) continue;
      for (const uint32_t col : columns) set_code(i, col, encode_float(0));
    }
  }

  void load_rows(size_t begin, size_t rows) {
    if (x_.sparse()) scatter_sparse_rows([](double) { return encode_float(0); });
    begin_ = begin;
    rows_ = rows;
    const auto code = [](double value) { return encode_float(static_cast<float>(value)); };
    if (x_.sparse()) return scatter_sparse_rows(code);
    std::array<uint32_t, kMaxBlockRows> codes;
    for (const uint32_t col : columns_) {
      const double* values = &x_.column(col)[begin];
      for (size_t i = 0; i < rows; ++i) codes[i] = code(values[i]);
      for (size_t i = 0; i < rows; ++i) set_code(i, col, codes[i]);
    }
  }

  [[nodiscard]] size_t rows() const { return rows_; }
  [[nodiscard]] size_t width() const { return width_; }
  [[nodiscard]] const uint32_t* codes() const { return codes_.get(); }

 private:
  void set_code(size_t row, size_t column, uint32_t code) {
    uint32_t* pair = &codes_[row * width_ + get_feature_offset(column)];
    pair[0] = code;
    pair[1] = code == kMissingCode ? 0 : code;
  }

  template <class Code>
  void scatter_sparse_rows(Code code) {
    for (size_t i = 0; i < rows_; ++i) {
      const auto [indices, values] = x_.row(begin_ + i);
      for (size_t k = 0; k < values.size(); ++k) set_code(i, indices[k], code(values[k]));
    }
  }

  sdk::Matrix x_;
  std::span<const uint32_t> columns_;
  size_t width_;
  std::unique_ptr<uint32_t[]> codes_;
  size_t begin_ = 0;
  size_t rows_ = 0;
};

// Sets leaves[t * rows + i] for tree t and row i.
void find_leaves(std::span<const Tree> trees, const RowBlock& block,
                 std::span<const Node> next_nodes, const Node** leaves) {
  using Cursor = tree_building::Cursor<Node>;
  std::array<Cursor, kMaxBlockRows + tree_building::kInterleavedCursors> cursors;
  uint32_t count = 0;
  for (const Tree& tree : trees) {
    for (size_t i = 0; i < block.rows(); ++i, ++count) {
      cursors[count] = {tree.nodes.data(), static_cast<uint32_t>(i * block.width()), count};
    }
  }
  const auto step = [codes = block.codes()](const Node* node, const Cursor& cursor) {
    return node + (node->left_offset +
                   (codes[cursor.row + node->get_tested_offset()] > node->payload.first ? 1 : 0));
  };
  tree_building::traverse_trees<5>(
      cursors.data(), count, step,
      [](const Cursor& cursor) { return cursor.node->left_offset == 0; }, leaves,
      std::as_bytes(next_nodes));
}

void add_leaves(const Tree& tree, std::span<const Node* const> leaves, size_t width, double* sums) {
  if (width == 1) {
    for (const Node* leaf : leaves) *sums++ += std::bit_cast<double>(leaf->payload);
    return;
  }
  for (const Node* leaf : leaves) {
    const auto [first, count] = leaf->payload;
    if (count == 0) sums[first] += 1;
    for (size_t k = first; k < size_t{first} + count; ++k) {
      sums[tree.class_proportions.classes[k]] += tree.class_proportions.proportions[k];
    }
    sums += width;
  }
}

void accumulate_trees(std::span<const Tree> trees, const RowBlock& block, size_t width,
                      double* sums, const sdk::Context& context) {
  const size_t rows = block.rows();
  std::array<const Node*, kMaxBlockRows> leaves;
  for (size_t iteration = 0; !trees.empty(); ++iteration) {
    if (iteration % 32 == 0) context.check_stop();
    const auto batch = trees.first(std::clamp<size_t>(kMinCursors / rows, 1, trees.size()));
    trees = trees.subspan(batch.size());
    find_leaves(batch, block, trees.empty() ? std::span<const Node>() : trees[0].nodes,
                leaves.data());
    for (size_t t = 0; t < batch.size(); ++t) {
      add_leaves(batch[t], {&leaves[t * rows], rows}, width, sums);
    }
  }
}

}  // namespace

PredictionAccumulator::PredictionAccumulator(const sdk::Matrix& x, size_t class_count)
    : x_(x),
      class_count_(class_count),
      width_(has_multiclass_leaves(class_count) ? class_count : 1),
      sums_(x.rows() * width_) {}

void PredictionAccumulator::add(std::span<const Tree> trees, std::span<const uint32_t> columns,
                                const sdk::Context& context) {
  trees_ += trees.size();
  const size_t task_rows = x_.rows() / (x_.rows() / kMaxBlockRows + 1) + 1;
  context.parallel_blocks(x_.rows(), task_rows, [&](size_t begin, size_t end) {
    const size_t block_rows =
        std::clamp<size_t>(kMaxBlockElements / get_feature_offset(x_.cols()), 1, end - begin);
    RowBlock block(x_, columns, block_rows);
    for (; begin < end; begin += block_rows) {
      block.load_rows(begin, std::min(block_rows, end - begin));
      accumulate_trees(trees, block, width_, &sums_[begin * width_], context);
    }
  });
}

void PredictionAccumulator::write_mean(const sdk::Predictions& out) const {
  const auto count = static_cast<double>(trees_);
  std::vector<double> proba(class_count_);
  for (size_t row = 0; row < x_.rows(); ++row) {
    const double* sums = &sums_[row * width_];
    if (class_count_ == 0) {
      out.set_value(row, *sums / count);
      continue;
    }
    for (size_t k = 0; k < class_count_; ++k) {
      proba[k] = (width_ > 1 ? sums[k] : k == 0 ? count - *sums : *sums) / count;
    }
    out.set_proba(row, proba);
  }
}

}  // namespace foldwise::trees
