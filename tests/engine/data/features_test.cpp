// Frames cut from a table, a block of rows at a time.
#include "engine/model/features.hpp"

#include <numeric>

#include "engine/data/table/memory_table.hpp"
#include "tests/engine/data/tables.hpp"

namespace foldwise::test {
namespace {

Features features_of(const Table& table) {
  std::vector<ColumnRequest> requests;
  for (size_t i = 0; i < table.names().size(); ++i)
    requests.push_back({.index = i, .allow_deferred = true});
  std::vector<Column> columns = table.read(requests);
  Schema::Builder schema;
  for (const Column& column : columns) schema.add("", column.kind);
  for (size_t i = 0; table.sparse() != nullptr && i < table.sparse()->cols; ++i)
    schema.add("", FW_KIND_NUMBER);
  return {table, std::move(columns), schema.build()};
}

TEST(Features, ABlockHasItsOwnRowsAndOnlyTheirStrings) {
  std::vector<double> numbers(1000);
  std::iota(numbers.begin(), numbers.end(), 0);
  numbers[999] = INFINITY;
  TableBuilder builder(numbers.size());
  std::string word;
  builder.add_strings("s", [&](size_t row) -> std::string_view {
    return word = row == 502 ? "" : fmt::format("w{}", 999 - row / 2);
  });
  builder.add_numbers("n", Element::kDouble, numbers.data(), sizeof(double));
  const auto table = std::move(builder).finish();
  const Features features = features_of(*table);

  const FramePtr few = features.block(500, 504);
  EXPECT_THAT(few->view().values(), ElementsAre(1, 1, IsNan(), 0, 500, 501, 502, 503));
  ASSERT_EQ(few->view().levels(0).size(), 2);
  EXPECT_EQ(sdk::view(few->view().levels(0)[0]), "w748");
  EXPECT_TRUE(few->may_be_missing());
  const FramePtr many = features.block(100, 300);
  EXPECT_EQ(many->view().levels(0).size(), 100);
  EXPECT_EQ(many->view()(0, 0), 99);
  EXPECT_FALSE(many->may_be_missing());
  EXPECT_THAT(refusal_of([&] { return features.block(990, 1000); }),
              HasSubstr("row 999 (counting from 0), column \"n\""));
}

TEST(Features, AnyOneCellThatIsMissingOrTooLargeIsFoundInEitherLayout) {
  constexpr size_t kRows = 19;
  constexpr size_t kCols = 3;
  for (const MatrixView layout :
       {MatrixView{.cols = kCols, .row_stride = 8 * kCols, .col_stride = 8},
        MatrixView{.cols = kCols, .row_stride = 8, .col_stride = 8 * kRows}}) {
    const auto frame_with = [&](size_t row, size_t col, double value) {
      std::vector<double> cells(kRows * kCols, 1);
      cells[(row * layout.row_stride + col * layout.col_stride) / 8] = value;
      MatrixView matrix = layout;
      matrix.data = cells.data();
      TableBuilder builder(kRows);
      builder.add_matrix(matrix, {}, true);
      return features_of(*std::move(builder).finish()).to_frame(Ownership::kOwned);
    };
    for (size_t row = 0; row < kRows; ++row) {
      for (size_t col = 0; col < kCols; ++col) {
        EXPECT_EQ(frame_with(row, col, -3e38)->view()(row, col), -3e38);
        EXPECT_FALSE(frame_with(row, col, -3e38)->may_be_missing());
        EXPECT_TRUE(frame_with(row, col, NAN)->may_be_missing());
        EXPECT_THAT(refusal_of([&] { frame_with(row, col, -4e38); }),
                    HasSubstr(fmt::format("row {} (counting from 0), column \"x{}\"", row, col)));
      }
    }
  }
}

TEST(Features, ABlockOfSparseRowsFollowsTheNamedColumns) {
  const std::vector<double> numbers{7, 8, 9};
  const std::vector<double> values{1, 2, 3};
  const std::vector<int64_t> row_starts{0, 1, 3, 3};
  const std::vector<int32_t> indices{1, 0, 1};
  TableBuilder builder(3);
  builder.add_numbers("n", Element::kDouble, numbers.data(), sizeof(double));
  builder.set_sparse({2, values, row_starts, indices}, true);
  const auto table = std::move(builder).finish();
  const FramePtr block = features_of(*table).block(1, 3);
  EXPECT_THAT(block->view().values(), ElementsAre(8, 2, 3, 9));
  EXPECT_THAT(block->view().row(0).indices, ElementsAre(0, 1, 2));
}

}  // namespace
}  // namespace foldwise::test
