// Tables made of a program's own arrays.
#include "engine/data/table/memory_table.hpp"

#include <array>
#include <numeric>

#include "tests/engine/data/tables.hpp"

namespace foldwise::test {
namespace {

template <class T>
std::unique_ptr<Table> of_numbers(Element element, const std::vector<T>& values) {
  TableBuilder builder(values.size());
  builder.add_numbers("x", element, values.data(), sizeof(T));
  return std::move(builder).finish();
}

TEST(MemoryTable, TypedColumnsMatchTheSameFile) {
  const std::array<int64_t, 3> counts{3, 0, 5};
  const std::array<uint8_t, 3> gaps{0, 1, 0};
  const std::array<uint8_t, 3> flags{2, 0, 1};
  const std::array<double, 3> days{86400, 0, NAN};
  const std::array<int32_t, 3> codes{1, -1, 0};
  const Strings prices{"1.5", "", " 2"};
  TableBuilder builder(3);
  builder.add_numbers("n", Element::kInt64, counts.data(), 8, gaps.data());
  builder.add_numbers("ok", Element::kBool, flags.data(), 1);
  builder.add_dates("day", days.data());
  builder.add_codes("c", codes.data(), Strings{"z", "a", "unused"});
  builder.add_strings("n", [&](size_t row) { return std::string_view(prices[row]); });
  const auto table = std::move(builder).finish();
  EXPECT_EQ(
      contents(*table),
      contents(*csv("n,ok,day,c,n\n3,True,1970-01-02,a,1.5\n,False,1970-01-01,,\n5,True,,z,2")));
  EXPECT_EQ(table->get_field_text(0, 2), "1970-01-02");
  EXPECT_EQ(table->get_field_text(1, 0), "");
  EXPECT_THAT(read_one(*table, {.index = 1, .labels = true}).levels, ElementsAre("False", "True"));
}

TEST(MemoryTable, NumbersHaveTheirShortestSpellingAsCellsAndLevels) {
  const ColumnRequest category{0, FW_KIND_CATEGORY};
  EXPECT_THAT(
      row_levels(read_one(*of_numbers<double>(Element::kDouble, {1, 0.1, -0.0, NAN}), category)),
      ElementsAre("1", "0.1", "0", "-"));
  EXPECT_THAT(row_levels(read_one(*of_numbers<float>(Element::kFloat, {1, 0.1F}), category)),
              ElementsAre("1", "0.1"));
  const auto ids = of_numbers<int64_t>(Element::kInt64, {9007199254740993, 9007199254740992});
  EXPECT_EQ(ids->get_field_text(0, 0), "9007199254740993");
  EXPECT_EQ(read_one(*ids, category).levels.size(), 2);
}

// Stored models match their levels on this text.
TEST(MemoryTable, TheLevelTextOfANumberIsStable) {
  const ColumnRequest category{0, FW_KIND_CATEGORY};
  const Strings expected{"100000", "1000000000000000", "1e+16", "0.0001", "1e-05", "-1200000.5"};
  const auto doubles =
      of_numbers<double>(Element::kDouble, {1e5, 1e15, 1e16, 1e-4, 1e-5, -1200000.5});
  EXPECT_EQ(row_levels(read_one(*doubles, category)), expected);
  const auto file = csv("x\n100000.0\n1e+15\n1.0e16\n0.00010\n0.00001\n-1200000.50\n");
  EXPECT_EQ(row_levels(read_one(*file, category)), expected);
  EXPECT_THAT(row_levels(read_one(*of_numbers<float>(Element::kFloat, {1e5F, 1e6F}), category)),
              ElementsAre("100000", "1000000"));
}

TEST(MemoryTable, AnUnreadableColumnFailsOnlyWhenItsValuesAreNeeded) {
  const double value = 1;
  TableBuilder builder(1);
  builder.add_unreadable("tags", "tags holds lists");
  builder.add_numbers("x", Element::kDouble, &value, sizeof value);
  const auto table = std::move(builder).finish();
  EXPECT_THAT(read_one(*table, {1}).values, ElementsAre(1));
  EXPECT_EQ(read_one(*table, {.kind = FW_KIND_TEXT, .summary = true}).missing(), 1);
  EXPECT_EQ(refusal_of([&] { read_one(*table, {.allow_deferred = true}); }), "tags holds lists");
  EXPECT_EQ(refusal_of([&] { return table->get_field_text(0, 0); }), "tags holds lists");
}

TEST(MemoryTable, AMatrixIsCopiedUnlessItIsLent) {
  for (const bool lend : {false, true}) {
    std::array<float, 6> values{1, 2, 3, 4, 5, 6};
    TableBuilder builder(2);
    builder.add_matrix({Element::kFloat, values.data(), 2, 12, 4}, {}, lend);
    builder.add_matrix({Element::kFloat, &values[5], 2, -4, -12}, Strings{"p", "q"}, lend);
    const auto table = std::move(builder).finish();
    EXPECT_EQ(contents(*table), "x0 number: 1 4; x1 number: 2 5; p number: 6 5; q number: 3 2; ");
    values[0] = 9;
    EXPECT_EQ(table->get_field_text(0, 0), lend ? "9" : "1");
  }
}

TEST(MemoryTable, AnyRowsOfColumnsLeftInPlaceCanBeCopied) {
  constexpr size_t kRows = 30;
  constexpr size_t kTaken = 19;
  std::vector<float> values(kRows * 4);
  std::iota(values.begin(), values.end(), 0.0F);
  for (const auto& [row_step, col_step] : {std::pair(4, 1), std::pair(1, 30)}) {
    TableBuilder builder(kRows);
    builder.add_matrix({Element::kFloat, values.data(), 4, row_step * 4L, col_step * 4L}, {}, true);
    const auto table = std::move(builder).finish();
    EXPECT_EQ(read_one(*table, {.index = 2, .allow_deferred = true}).deferred_index, 2);
    const std::array<size_t, 4> columns{1, 2, 3, 0};
    std::vector<double> copied(kTaken * 4);
    table->copy_rows(columns, 5, 5 + kTaken, copied.data(), kTaken);
    for (size_t at = 0; at < copied.size(); ++at) {
      EXPECT_EQ(copied[at], (5 + at % kTaken) * row_step + columns[at / kTaken] * col_step);
    }
  }
}

TEST(MemoryTable, FaultyCellsAreRefusedWithTheirPlace) {
  EXPECT_THAT(refusal_of([] { contents(*of_numbers<double>(Element::kDouble, {1, INFINITY})); }),
              HasSubstr("row 1 (counting from 0), column \"x\""));
  TableBuilder builder(1);
  const int32_t code = 1;
  EXPECT_THAT(refusal_of([&] { builder.add_codes("c", &code, Strings{"a"}); }),
              HasSubstr("the code is 1"));
  builder.add_strings("s", [](size_t) { return "\xff"; });
  EXPECT_THAT(refusal_of([&] { contents(*std::move(builder).finish()); }), HasSubstr("not UTF-8"));
}

struct Csr {
  [[nodiscard]] SparseBlock block() const { return {cols, values, row_starts, indices}; }

  size_t cols;
  std::vector<double> values;
  std::vector<int64_t> row_starts;
  std::vector<int32_t> indices;
};

TEST(MemoryTable, SparseArraysInOrderAreCopiedUnlessTheyAreLent) {
  const Csr matrix{4, {1, 2, 4}, {0, 0, 2, 2, 3, 3}, {1, 3, 0}};
  for (const bool lend : {false, true}) {
    TableBuilder builder(5);
    builder.set_sparse(matrix.block(), lend);
    const auto table = std::move(builder).finish();
    EXPECT_THAT(table->sparse()->indices, ElementsAre(1, 3, 0));
    EXPECT_EQ(table->sparse()->values.data() == matrix.values.data(), lend);
  }
}

TEST(MemoryTable, SparseRowsAreSortedAndSummed) {
  TableBuilder builder(3);
  builder.set_sparse(Csr{4, {1, 2, 4, 8}, {0, 3, 3, 4}, {3, 0, 3, 3}}.block(), true);
  const auto table = std::move(builder).finish();
  EXPECT_THAT(table->sparse()->row_starts, ElementsAre(0, 2, 2, 3));
  EXPECT_THAT(table->sparse()->indices, ElementsAre(0, 3, 3));
  EXPECT_THAT(table->sparse()->values, ElementsAre(2, 5, 8));
}

TEST(MemoryTable, MalformedSparseBlocksAreRefused) {
  const auto refused = [](const Csr& matrix) {
    return refusal_of([&] { TableBuilder(2).set_sparse(matrix.block()); });
  };
  EXPECT_THAT(refused({2, {1}, {0, 2, 1}, {0}}), HasSubstr("offsets that rise"));
  EXPECT_THAT(refused({2, {1}, {0, 1}, {0}}), HasSubstr("3 row offsets"));
  EXPECT_THAT(refused({2, {1}, {0, 0, 1}, {2}}), HasSubstr("index 2 is outside"));
  EXPECT_THAT(refused({2, {NAN}, {0, 0, 1}, {1}}), HasSubstr("row 1, sparse column 1"));
}

}  // namespace
}  // namespace foldwise::test
