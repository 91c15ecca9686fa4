// A model reads a row by the notation of its training table, alone or in the batches of a stream.
#include "engine/data/table/dates.hpp"
#include "engine/model/parsing_defaults.hpp"
#include "tests/engine/data/tables.hpp"

namespace foldwise::test {
namespace {

// Reads the column x of later files as a saved model that was trained on `training_text` does.
class TrainedColumn {
 public:
  TrainedColumn(std::string_view training_text, fw_kind kind, const CsvOptions& options = {})
      : kind_(kind) {
    const auto table = csv(training_text, options);
    ParsingDefaults learned(table->get_file_format());
    learned.learn("x", read_one(*table, {0, kind}));
    parsing_defaults_ = ParsingDefaults::load(learned.save());
  }

  Column read(const std::string& rows, FormatHistory* history = nullptr) const {
    const std::string_view name = "x";
    return parsing_defaults_.read(*csv("x,n\n" + rows, {.header = true}), {{0, kind_}}, {&name, 1},
                                  history)[0];
  }

  std::string read_first_date(const std::string& rows, FormatHistory* history = nullptr) const {
    return format_date(read(rows, history).values[0]);
  }

 private:
  fw_kind kind_;
  ParsingDefaults parsing_defaults_;
};

TEST(ModelNotation, TheCenturyComesFromTheTrainingDates) {
  for (const char* training :
       {"x,n\n1-Mar-50,0\n1-Mar-75,0\n1-Mar-65,0\n", "x,n\n1950-03-01,0\n1975-03-01,0\n"}) {
    EXPECT_EQ(TrainedColumn(training, FW_KIND_DATE).read_first_date("1-Mar-44,0\n"), "1944-03-01");
  }
  const TrainedColumn with_option("x,n\n1-Mar-10,0\n", FW_KIND_DATE, {.century_start = 1900});
  EXPECT_EQ(with_option.read_first_date("1-Mar-05,0\n"), "1905-03-01");
}

TEST(ModelNotation, WithoutAStoredCenturyTheWindowStartsIn1969WhateverTheOtherRows) {
  const TrainedColumn column("x,n\n2020-03-01,0\n", FW_KIND_DATE);
  EXPECT_EQ(column.read_first_date("1-Mar-68,0\n"), "2068-03-01");
  EXPECT_EQ(column.read_first_date("1-Mar-68,0\n1-Mar-69,0\n?,0\n-,0\n"), "2068-03-01");
}

TEST(ModelNotation, DayNumbersNeedNoLargeNeighbor) {
  const TrainedColumn column("x,n\n9000,0\n45352,0\n", FW_KIND_DATE);
  EXPECT_EQ(column.read_first_date("9000,0\n"), "1924-08-21");
}

TEST(ModelNotation, NaInTextIsMissingWhateverTheOtherRows) {
  const TrainedColumn column("x,n\nsee you at six,0\n", FW_KIND_TEXT);
  EXPECT_THAT(row_levels(column.read("NA,0\nOK,0\n")), ElementsAre("-", "OK"));
}

TEST(ModelNotation, AColumnKeepsItsDecimalMarkIfTheTrainingFileUsedBoth) {
  const TrainedColumn column("x,n\n\"1,5\",0.5\n2,0.5\n", FW_KIND_NUMBER);
  EXPECT_EQ(column.read("\"1,234\",0\n").values[0], 1.234);
  const TrainedColumn minority("x,n\n0.5,\"0,5\"\n2,\"0,5\"\n", FW_KIND_NUMBER);
  EXPECT_EQ(minority.read("1.234,0\n7,\"0,5\"\n").values[0], 1.234);
  EXPECT_EQ(minority.read("1.234,0\n0.5,0\n").values[0], 1.234);
}

TEST(ModelNotation, AnEarlierBatchSettlesALaterOne) {
  const TrainedColumn column("x,n\n13/01/2024,0\n", FW_KIND_DATE);
  FormatHistory history;
  EXPECT_EQ(column.read_first_date("01/14/2024,0\n", &history), "2024-01-14");
  EXPECT_EQ(column.read_first_date("02/03/2024,0\n", &history), "2024-02-03");
}

TEST(ModelNotation, ABatchThatContradictsAnEarlierOneIsRefused) {
  const TrainedColumn dates("x,n\n13/01/2024,0\n", FW_KIND_DATE);
  FormatHistory history;
  EXPECT_EQ(dates.read_first_date("02/03/2024,0\n", &history), "2024-03-02");
  EXPECT_THAT(refusal_of([&] { dates.read("01/14/2024,0\n", &history); }),
              HasSubstr("--month-first"));

  const TrainedColumn numbers("x,n\n0.5,0\n", FW_KIND_NUMBER);
  history.clear();
  EXPECT_EQ(numbers.read("1.234,0\n", &history).values[0], 1.234);
  EXPECT_THAT(refusal_of([&] { numbers.read("\"1.234,5\",0\n", &history); }),
              HasSubstr("--decimal"));
}

}  // namespace
}  // namespace foldwise::test
