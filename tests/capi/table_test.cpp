// Every form of table brings the same cells to an estimator.
#include <cmath>

#include "engine/data/table/arrow.hpp"
#include "tests/capi/fixtures.hpp"
#include "tests/support/probe.hpp"

namespace foldwise::testing {
namespace {

// Builds a table of three rows whose target is "y".
class TableForms : public ::testing::Test {
 protected:
  TableForms() {
    const double y[] = {0.5, 1.5, 2.5};
    check(fw_builder_add_numbers, builder(), "y", FW_DOUBLE, y, 8);
  }

  fw_builder* builder() { return builder_.get(); }
  std::shared_ptr<fw_table> finish() {
    return obtain(fw_table_release, fw_builder_finish, builder());
  }

  // The cells that reach an estimator, row by row.
  static Json seen(const std::shared_ptr<fw_table>& table) {
    take_sightings();
    fw_model* model = nullptr;
    check(fw_model_fit, engine().get(), table.get(),
          R"({"target": "y", "pipeline": [{"type": "ProbeRegressor"}]})", &model, nullptr);
    fw_model_release(model);
    return take_sightings().fits.at(0)->cells;
  }

 private:
  std::shared_ptr<fw_builder> builder_ = obtain(fw_builder_release, fw_builder_create, size_t{3});
};

TEST_F(TableForms, CsvFromAFileOrFromMemory) {
  const Scratch scratch;
  const std::string text = "a;y\n1,5;1\n;2\n3;4\n";
  const auto file = obtain(fw_table_release, fw_table_read_csv, engine().get(),
                           scratch.write("t.csv", text).c_str(), R"({"decimal": ","})");
  EXPECT_EQ(fw_table_rows(file.get()), 3);
  EXPECT_EQ(seen(file), json("[1.5, null, 3]"));
  EXPECT_EQ(seen(engine().table(text)), json("[1.5, null, 3]"));
  const Json about = json(obtain_text(fw_table_inspect, engine().get(), file.get(), nullptr));
  EXPECT_EQ(about["columns"][0]["missing"], 1);
}

TEST_F(TableForms, WarningsNameTheLinesLeftOut) {
  const auto warnings_of = [&](const std::string& text) {
    return json(obtain_text(fw_table_warnings, engine().table(text).get()));
  };
  EXPECT_EQ(warnings_of("a,y\n1,2\n3,4\n"), json("[]"));
  EXPECT_EQ(warnings_of("Sales\n\na,y\n1,2\n3,4\n")[0]["code"], "title_skipped");
}

TEST_F(TableForms, NumbersOfEveryElementAtAnyStride) {
  struct Record {
    float single;
    int64_t whole;
    uint64_t count;
    bool flag;
  };
  const Record rows[] = {{0.5F, -1, 7, true}, {NAN, -2, 8, false}, {2, -3, 9, true}};
  constexpr ptrdiff_t kStride = sizeof(Record);
  check(fw_builder_add_numbers, builder(), "a", FW_FLOAT, &rows[0].single, kStride);
  check(fw_builder_add_numbers, builder(), "b", FW_INT64, &rows[0].whole, kStride);
  check(fw_builder_add_numbers, builder(), "c", FW_UINT64, &rows[2].count, -kStride);
  check(fw_builder_add_numbers, builder(), "d", FW_BOOL, &rows[0].flag, kStride);
  EXPECT_EQ(seen(finish()), json("[0.5, -1, 9, 1,  null, -2, 8, 0,  2, -3, 7, 1]"));
}

TEST_F(TableForms, DatesStringsAndCodes) {
  const double seconds[] = {86400, NAN, 0};
  const fw_string strings[] = {lend("ab"), {}, {"cdef", 2}};
  const int32_t codes[] = {1, 0, -1};
  const fw_string levels[] = {lend("z"), lend("k")};
  check(fw_builder_add_dates, builder(), "when", seconds);
  check(fw_builder_add_strings, builder(), "word", strings);
  check(fw_builder_add_codes, builder(), "level", codes, levels, size_t{2});
  EXPECT_EQ(seen(finish()), json(R"([86400, "ab", "k",  null, null, "z",  0, "cd", null])"));
}

TEST_F(TableForms, StringsAreTidiedUntilTheirSpellingIsKept) {
  const fw_string strings[] = {lend(" a"), lend("a"), lend("b")};
  check(fw_builder_add_strings, builder(), "tidied", strings);
  check(fw_builder_keep_spelling, builder());
  check(fw_builder_add_strings, builder(), "kept", strings);
  EXPECT_EQ(seen(finish()), json(R"(["a", " a",  "a", "a",  "b", "b"])"));
}

TEST_F(TableForms, MatricesInEitherOrderAreCopiedUnlessLent) {
  double by_row[] = {1, 2, 3, 4, 5, 6};
  float by_column[] = {10, 20, 30, 40, 50, 60};
  const char* const names[] = {"c", "d"};
  check(fw_builder_add_matrix, builder(), nullptr, FW_DOUBLE, by_row, size_t{2}, 16, 8, 0);
  check(fw_builder_add_matrix, builder(), names, FW_FLOAT, by_column, size_t{2}, 4, 12, 1);
  by_row[0] = -1;
  EXPECT_EQ(seen(finish()), json("[1, 2, 10, 40,  3, 4, 20, 50,  5, 6, 30, 60]"));
}

TEST_F(TableForms, SparseRows) {
  const int64_t starts[] = {0, 2, 2, 3};
  const int32_t indices[] = {0, 2, 1};
  const double values[] = {1, 2, 3};
  check(fw_builder_add_csr, builder(), size_t{3}, starts, indices, values);
  EXPECT_EQ(seen(finish()), json("[1, 0, 2,  0, 0, 0,  0, 3, 0]"));
}

TEST_F(TableForms, ASparseMatrixPastTheLimitOnColumnsIsRefused) {
  const int64_t starts[] = {0, 0, 0, 0};
  check(fw_builder_add_csr, builder(), (size_t{1} << 22) + 1, starts, nullptr, nullptr);
  EXPECT_THAT(refusal_of([&] { seen(finish()); }).message, HasSubstr("past the limit of 4194304"));
}

TEST_F(TableForms, ArrowIsCopiedAndLeftToItsOwner) {
  const int32_t values[] = {4, 5, 6};
  const uint8_t valid = 0b101;
  const void* buffers[] = {&valid, values};
  const void* no_buffers[] = {nullptr};
  const auto keep_schema = [](ArrowSchema*) { ADD_FAILURE() << "released"; };
  const auto keep_array = [](ArrowArray*) { ADD_FAILURE() << "released"; };
  ArrowSchema field{.format = "i", .name = "a", .release = keep_schema};
  ArrowArray column{
      .length = 3, .null_count = 1, .n_buffers = 2, .buffers = buffers, .release = keep_array};
  ArrowSchema* fields[] = {&field};
  ArrowArray* columns[] = {&column};
  const ArrowSchema schema{
      .format = "+s", .n_children = 1, .children = fields, .release = keep_schema};
  const ArrowArray array{.length = 3,
                         .n_buffers = 1,
                         .n_children = 1,
                         .buffers = no_buffers,
                         .children = columns,
                         .release = keep_array};
  check(fw_builder_add_arrow, builder(), &schema, &array);
  EXPECT_EQ(seen(finish()), json("[4, null, 6]"));
}

TEST_F(TableForms, AFinishedBuilderTakesNoMore) {
  finish();
  const double values[3]{};
  EXPECT_EQ(fw_builder_add_dates(builder(), "late", values, nullptr), FW_BAD_ARGUMENT);
  EXPECT_EQ(refusal_of([&] { finish(); }).status, FW_BAD_ARGUMENT);
}

}  // namespace
}  // namespace foldwise::testing
