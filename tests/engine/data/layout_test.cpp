// Where the table lies in a file, and the messages when that is in doubt.
#include "tests/engine/data/tables.hpp"

namespace foldwise::test {
namespace {

TEST(CsvLayout, AFirstRowOfDataNeedsAnOption) {
  for (const std::string_view text : {"1,2.5,a\n2,?,b\n3,4,a\n", "low,red\nhigh,red\nlow,blue\n"}) {
    EXPECT_THAT(refusal(text), AllOf(HasSubstr("line 1"), HasSubstr("--no-header")));
    EXPECT_EQ(csv(text, {.header = false})->rows(), 3);
    EXPECT_EQ(csv(text, {.header = false})->names()[1], "column_2");
    EXPECT_EQ(csv(text, {.header = true})->rows(), 2);
  }
}

TEST(CsvLayout, NamesMayBeWordsAboveWordsOrCountOrYears) {
  EXPECT_THAT(names_of(*csv("from,to\nx,y\ny,z\n")), ElementsAre("from", "to"));
  EXPECT_THAT(names_of(*csv(",note\nann,x\nbob,y\n")), ElementsAre("column_1", "note"));
  EXPECT_THAT(names_of(*csv("0,1,2\n5,6,7\n")), ElementsAre("0", "1", "2"));
  EXPECT_EQ(csv("land,2001,2002,2003\nx,5,6,7\n")->rows(), 1);
  EXPECT_EQ(csv("400,410,y\n5,6,a\n", {.expected_names = {"Y"}})->rows(), 1);
}

TEST(CsvLayout, WhatIsLeftOutIsReported) {
  EXPECT_EQ(csv("Title\na,b\n1,2\n3,4\n")->warnings().at(0).code, "title_skipped");
  EXPECT_EQ(csv("a,b\n1,2\na,b\n3,4\n")->warnings().at(0).code, "header_repeated");
  EXPECT_EQ(csv("a,b\n1,2\n,\n3,4\n")->warnings().at(0).code, "empty_row_skipped");
  EXPECT_THAT(csv("a,b\n1,2\n\n3,4\n,\n")->warnings(), IsEmpty());
}

TEST(CsvLayout, ARepeatedHeaderTakesItsTitlesButNoLongRunOfRows) {
  const auto count_rows = [](size_t run_length) {
    return csv("a,b,c\n1,2,3\n" + repeated("x,,\n", run_length) + "a,b,c\n4,5,6\n",
               {.skip = 0, .skip_first = 0})
        ->rows();
  };
  EXPECT_EQ(count_rows(50), 2);
  EXPECT_EQ(count_rows(51), 53);
}

TEST(CsvLayout, ARowOfBareDelimitersIsAGapOrARecordAsTheOptionSays) {
  const std::string_view text = "a,b\n1,2\n,\n3,4\n,\n";
  EXPECT_THAT(refusal_of([&] { csv(text)->require_every_record(); }),
              AllOf(HasSubstr("line 3"), HasSubstr("--empty-rows")));
  const auto skipped = csv(text, {.keep_empty_rows = false});
  skipped->require_every_record();
  EXPECT_EQ(contents(*skipped), "a number: 1 3; b number: 2 4; ");
  EXPECT_THAT(skipped->warnings(), IsEmpty());
  EXPECT_EQ(contents(*csv(text, {.keep_empty_rows = true})),
            "a number: 1 nan 3 nan; b number: 2 nan 4 nan; ");
  EXPECT_EQ(csv(",\n1,2\n", {.header = false, .keep_empty_rows = true})->rows(), 2);
  EXPECT_THAT(refusal_of([] { csv(",\n1,2\n", {.header = false})->require_every_record(); }),
              HasSubstr("line 1"));
}

TEST(CsvLayout, SkippedLinesNeedNotBeCsvAndStillCount) {
  const auto table = csv("\"open, never closed\nx,y\na,b\n1,2\n", {.skip = 2});
  EXPECT_THAT(names_of(*table), ElementsAre("a", "b"));
  EXPECT_EQ(table->describe_row(0), "line 4");
}

TEST(CsvLayout, TotalsAreRecognisedByNameOrBySum) {
  const std::string rows = "k,a,b\np,1,10\nq,2,20\nr,3,30\ns,4,40\nt,5,50\n";
  for (const std::string last : {"Total:,99,99\n", ",15,150\n"}) {
    EXPECT_THAT(refusal(rows + last), AllOf(HasSubstr("line 7"), HasSubstr("--skip-last 1")));
    EXPECT_EQ(csv(rows + last, {.skip_last = 1})->rows(), 5);
    EXPECT_EQ(csv(rows + last, {.skip_last = 0})->rows(), 6);
  }
  EXPECT_EQ(csv(rows + "u,15,60\n")->rows(), 6);
  EXPECT_EQ(csv("sex,n\nTotal,3\nMen,1\nTotal,4\n")->rows(), 3);
}

TEST(CsvLayout, ARowOfUnitsNeedsAnOption) {
  const std::string_view text = "mass,length\nkg,m\n1,2\n3,4\n";
  EXPECT_THAT(refusal(text), AllOf(HasSubstr("line 2"), HasSubstr("--skip-first 1")));
  EXPECT_EQ(contents(*csv(text, {.skip_first = 1})), "mass number: 1 3; length number: 2 4; ");
  EXPECT_EQ(csv("a,b\nNA,NA\n1,2\n3,4\n")->rows(), 3);
}

TEST(CsvLayout, RowsOfAnotherWidthAreRefused) {
  EXPECT_THAT(refusal("a,b\n1,2\n3,4,5\n6,7\n"), HasSubstr("line 3 has 3 cells, but line 1 has 2"));
  EXPECT_THAT(refusal("a,b\n1,2,3\n4,5,6\n"), HasSubstr("line 2 has 3 cells"));
  const std::string_view short_row = "a,b\n1,2\n3\n5,6\n";
  EXPECT_THAT(refusal(short_row),
              AllOf(HasSubstr("line 3"), HasSubstr("column \"b\""), HasSubstr("--short-rows")));
  EXPECT_EQ(contents(*csv(short_row, {.short_rows = true})),
            "a number: 1 3 5; b number: 2 nan 6; ");
  EXPECT_THAT(refusal("a,b\n1,2\n3,4\n\nSource: us\nDraft\n"), HasSubstr("--skip-last 2"));
}

TEST(CsvLayout, OneColumnHasOneRowForEachRecord) {
  const auto table = csv("text\nhello\n\nwell, then\n\"\"\n\n", {.expected_names = {"text"}});
  EXPECT_THAT(row_levels(read_one(*table, {0, FW_KIND_TEXT})),
              ElementsAre("hello", "-", "well, then", "-"));
  EXPECT_EQ(csv("text\nhello\n\nbye\n")->rows(), 3);
  EXPECT_EQ(contents(*csv("x\n1,5\n2,5\n", {.expected_names = {"x"}})), "x number: 1.5 2.5; ");
}

TEST(CsvLayout, AHeaderAloneHasNoRowsAndNothingIsRefused) {
  EXPECT_EQ(contents(*csv("a,b")), "a number:; b number:; ");
  for (const std::string_view text : {"", "\n\n", "\ufeff", ",,\n"}) {
    EXPECT_EQ(refusal(text), "t.csv: the file is empty");
  }
}

}  // namespace
}  // namespace foldwise::test
