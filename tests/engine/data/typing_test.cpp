// How a column gets its kind, and the messages when that is in doubt.
#include <set>

#include "engine/data/table/dates.hpp"
#include "tests/engine/data/tables.hpp"

namespace foldwise::test {
namespace {

// A file whose first column, x, holds `cells`.
std::unique_ptr<Table> with_cells(const Strings& cells, const CsvOptions& options = {}) {
  std::string text = "x,n\n";
  for (const std::string& cell : cells) text += "\"" + cell + "\",0\n";
  return csv(text, options);
}

Column typed(const Strings& cells, const ColumnRequest& request = {},
             const CsvOptions& options = {}) {
  return read_one(*with_cells(cells, options), request);
}

std::string refusal_of_cells(const Strings& cells, const ColumnRequest& request = {}) {
  return refusal_of([&] { typed(cells, request); });
}

const ColumnRequest kAsCategory{0, FW_KIND_CATEGORY};
const ColumnRequest kAsLabels{0, FW_KIND_CATEGORY, true};

TEST(Typing, AWordAmongNumbersIsRefusedUntilItIsSettled) {
  const Strings years{"1990", "2001", "PRESENT", "2010"};
  EXPECT_THAT(refusal_of_cells(years),
              AllOf(HasSubstr("line 4, column \"x\""), HasSubstr("--missing \"PRESENT\""),
                    HasSubstr("column_types")));
  EXPECT_THAT(typed(years, {}, {.missing = {"PRESENT"}}).values,
              ElementsAre(1990, 2001, IsNan(), 2010));
  EXPECT_EQ(typed(years, kAsCategory).levels.size(), 4);
  EXPECT_THAT(refusal_of_cells({"1", "2", "$3", "4 €"}), HasSubstr("line 5"));
}

TEST(Typing, AFaultSurfacesOnlyWhenItsColumnIsRead) {
  EXPECT_THAT(read_one(*with_cells({"1", "2", "3", "x"}), {1}).values, ElementsAre(0, 0, 0, 0));
}

TEST(Typing, LevelsAndCodesThatIncludeNumbersAreCategories) {
  const Column doors = typed({"2", "4", "more", "2", "4", "more", "2", "4", "more"});
  EXPECT_THAT(doors.levels, ElementsAre("2", "4", "more"));
  EXPECT_THAT(doors.warnings, IsEmpty());

  Strings tickets{"A1", "B2", "C3", "D4"};
  for (int i = 0; i < 12; ++i) tickets.push_back(std::to_string(i));
  EXPECT_EQ(typed(tickets).kind, FW_KIND_CATEGORY);
  EXPECT_EQ(typed(tickets).warnings.at(0).code, "mixed_column");
}

TEST(Typing, ALoneMarkBeforeThreeDigitsNeedsEvidenceOrAnOption) {
  EXPECT_THAT(refusal_of_cells({"12", "1,234"}),
              AllOf(HasSubstr("line 3"), HasSubstr("1234 or 1.234"), HasSubstr("--decimal")));
  EXPECT_THAT(typed({"1,234"}, {}, {.decimal = '.'}).values, ElementsAre(1234));
  EXPECT_THAT(typed({"1,234"}, {}, {.decimal = ','}).values, ElementsAre(1.234));
  EXPECT_THAT(typed({"1,234", "1,234,567"}).values, ElementsAre(1234, 1234567));
  EXPECT_THAT(typed({"1,234", "0,5"}).values, ElementsAre(1.234, 0.5));
  EXPECT_THAT(typed({"1.234"}).values, ElementsAre(1.234));
  EXPECT_THAT(refusal("a;b\n1.234;1\n"), HasSubstr("--decimal"));
  EXPECT_EQ(contents(*csv("a;b\n1,234;0,5\n")), "a number: 1.234; b number: 0.5; ");
}

TEST(Typing, DayOrMonthFirstNeedsEvidenceOrAnOption) {
  EXPECT_THAT(
      refusal_of_cells({"01/01/2024", "01/02/2024"}),
      AllOf(HasSubstr("line 3"), HasSubstr("2024-02-01 or 2024-01-02"), HasSubstr("--day-first")));
  EXPECT_EQ(typed({"01/02/2024"}, {}, {.day_first = true}).values[0], 1706745600);
  EXPECT_EQ(typed({"01/02/2024"}, {}, {.day_first = false}).values[0], 1704153600);
  EXPECT_EQ(typed({"01/02/2024", "13/02/2024"}).values[0], 1706745600);
  EXPECT_EQ(typed({"01/02/2024", "02/13/2024"}).values[0], 1704153600);
  EXPECT_THAT(refusal_of_cells({"13/02/2024", "02/13/2024"}, {0, FW_KIND_DATE}),
              HasSubstr("line 3"));
}

// 13 March of each year from `first_year` to `last_year`, with two-digit years.
Strings make_short_dates(int first_year, int last_year) {
  Strings cells;
  for (int year = first_year; year <= last_year; ++year) {
    cells.push_back(fmt::format("13/03/{:02}", year % 100));
  }
  return cells;
}

TEST(Typing, TwoDigitYearsAreReadAsOneContiguousRange) {
  for (const auto& [first_year, last_year, warning_count] : {std::tuple(1945, 1999, 1),
                                                             {1930, 2005, 1},
                                                             {1968, 1969, 1},
                                                             {1970, 2024, 0},
                                                             {2001, 2001, 0},
                                                             {1990, 2055, 1}}) {
    const Column column = typed(make_short_dates(first_year, last_year));
    for (int year = first_year; year <= last_year; ++year) {
      ASSERT_EQ(format_date(column.values[year - first_year]), fmt::format("{}-03-13", year));
    }
    ASSERT_EQ(column.warnings.size(), warning_count) << first_year;
    for (const Warning& warning : column.warnings) {
      EXPECT_THAT(warning.message, HasSubstr("--century-start"));
    }
  }
  EXPECT_EQ(format_date(typed({"1-Mar-60", "1-Mar-70"}).values[0]), "1960-03-01");
}

TEST(Typing, TwoDigitYearsWithoutAGapNeedAnOption) {
  const Strings cells = make_short_dates(1925, 2022);
  EXPECT_THAT(refusal_of_cells(cells),
              AllOf(HasSubstr("1968 or 2068"), HasSubstr("--century-start")));
  const Column column = typed(cells, {}, {.century_start = 1925});
  EXPECT_EQ(format_date(column.values.front()), "1925-03-13");
  EXPECT_EQ(format_date(column.values.back()), "2022-03-13");
}

TEST(Typing, AKnownLevelMatchesItsValueInAnotherElementType) {
  for (const auto& [cell, level] : {std::pair("True", "1"),
                                    {"0.1", "0.10000000149011612"},
                                    {"1152921504606846977", "1.152921504606847e+18"},
                                    {"2024-03-01T10:30:00", "2024-03-01 10:30:00"}}) {
    const Strings known{level};
    EXPECT_EQ(typed({cell}, {0, FW_KIND_CATEGORY, false, known}).levels, known);
  }
}

TEST(Typing, HugeAndInfiniteNumbersAreRefusedWithTheirPlace) {
  for (const std::string cell : {"1e39", "-inf", "Infinity", "1e999"}) {
    EXPECT_THAT(refusal_of_cells({"1", cell}), HasSubstr("line 3, column \"x\""));
    EXPECT_THAT(refusal_of_cells({cell}, {0, FW_KIND_NUMBER}), HasSubstr("beyond 3.4e38"));
  }
  EXPECT_THAT(typed({"3e38", "1e-999"}).values, ElementsAre(3e38, 0));
}

TEST(Typing, AMissingMarkThatIsANumberMatchesEverySpelling) {
  EXPECT_THAT(typed({"-200", "-200.0", "5"}, {}, {.missing = {"-200"}}).values,
              ElementsAre(IsNan(), IsNan(), 5));
  EXPECT_THAT(row_levels(typed({"-200.0", "a"}, {}, {.missing = {"-200"}})), ElementsAre("-", "a"));
}

TEST(Typing, NaIsACountryAmongOtherCodes) {
  EXPECT_THAT(row_levels(typed({"ZA", "NA", "", "BW"})), ElementsAre("ZA", "NA", "-", "BW"));
  EXPECT_THAT(row_levels(typed({"red", "NA", "None"})), ElementsAre("red", "-", "None"));
  const Strings countries{"BW", "NA"};
  EXPECT_THAT(row_levels(typed({"NA"}, {0, FW_KIND_CATEGORY, false, countries})),
              ElementsAre("NA"));
  const Strings states{"CA", "NY"};
  EXPECT_THAT(row_levels(typed({"NA", "CA"}, {0, FW_KIND_CATEGORY, false, states})),
              ElementsAre("-", "CA"));
}

TEST(Typing, TruthValuesAreNumbersAsFeaturesAndClassesAsLabels) {
  const Strings truths{"TRUE", "false", "", "True"};
  EXPECT_THAT(typed(truths).values, ElementsAre(1, 0, IsNan(), 1));
  EXPECT_THAT(typed(truths, {0, FW_KIND_NUMBER}).values, ElementsAre(1, 0, IsNan(), 1));
  EXPECT_THAT(row_levels(typed(truths, {.labels = true})),
              ElementsAre("TRUE", "false", "-", "TRUE"));
}

TEST(Typing, ANumberIsOneLevelHoweverItIsSpelled) {
  const Strings cells{"1.0", "1", "+1", "-1", "007", "7", "1234567890123456789"};
  EXPECT_THAT(typed(cells, kAsCategory).levels,
              ElementsAre("-1", "007", "1", "1234567890123456789", "7"));
  EXPECT_THAT(typed({"1.0", "1", "-1", "nan"}, kAsLabels).levels, ElementsAre("-1", "1.0"));
  const Strings classes{"+1", "-1"};
  EXPECT_THAT(typed({"1.0"}, {0, FW_KIND_CATEGORY, true, classes}).levels, ElementsAre("+1"));
}

TEST(Typing, IdsComeBackAsWritten) {
  const auto table = csv("id,x\n00123,1\n9007199254740993123,2\n");
  EXPECT_EQ(table->get_field_text(0, 0), "00123");
  EXPECT_EQ(table->get_field_text(1, 0), "9007199254740993123");
}

TEST(Typing, LabelsThatDifferOnlyInCaseNeedAnOption) {
  const Strings labels{"Yes", "no", "yes"};
  EXPECT_THAT(refusal_of_cells(labels, kAsLabels),
              AllOf(HasSubstr("line 4"), HasSubstr("\"Yes\" (line 2)"), HasSubstr("--label-case")));
  EXPECT_THAT(typed(labels, kAsLabels, {.merge_label_case = true}).levels,
              ElementsAre("Yes", "no"));
  EXPECT_EQ(typed(labels, kAsLabels, {.merge_label_case = false}).levels.size(), 3);
  EXPECT_EQ(typed(labels).warnings.at(0).code, "levels_differ_in_case");
}

TEST(Typing, LevelsThatLookAlikeAreWarnedOf) {
  for (const std::string other : {"big one.", "big  one", "\uff42ig one"}) {
    const Strings cells{"big one", "small", other};
    EXPECT_EQ(typed(cells, kAsCategory).warnings.at(0).code, "levels_look_alike");
    EXPECT_THAT(typed(cells, kAsLabels).warnings.at(0).message, HasSubstr("--label-case merge"));
    EXPECT_THAT(typed(cells, kAsLabels, {.merge_label_case = true}).levels,
                ElementsAre("big one", "small"));
  }
}

TEST(Typing, ALookAlikeIsAnotherLevelWhereTheModelTellsSuchApart) {
  const Strings grades{"A", "B", "a"};
  EXPECT_THAT(row_levels(typed({"b", "a"}, {0, FW_KIND_CATEGORY, false, grades})),
              ElementsAre("b", "a"));
}

TEST(Typing, ManyLevelsAreSortedAndKeepTheirRows) {
  Strings cells;
  for (uint32_t i = 0; i < 50'000; ++i) {
    const uint32_t number = i * 2654435761U % 40'009;
    cells.push_back(fmt::format("id{}{}{}", number % 2 == 0 ? "a" : "\u00e9",
                                repeated("/long", number % 20), number));
  }
  const Column column = typed(cells, kAsCategory);
  EXPECT_EQ(row_levels(column), cells);
  const std::set<std::string> sorted(cells.begin(), cells.end());
  EXPECT_EQ(column.levels, Strings(sorted.begin(), sorted.end()));
}

TEST(Typing, ALateCellChangesHowAllOfALongColumnIsRead) {
  Strings dates(5000, "01/02/2024");
  dates[4001] = "02/13/2024";
  EXPECT_EQ(typed(dates).values[0], 1704153600);
  Strings numbers(5000, "1.234");
  numbers[4001] = "1.234,5";
  EXPECT_EQ(typed(numbers).values[0], 1234);
}

TEST(Typing, ProseIsTextAndRepeatedPhrasesAreCategories) {
  EXPECT_EQ(typed({"see you at six", "call me now", "ok"}).kind, FW_KIND_TEXT);
  EXPECT_EQ(typed(Strings(5, "no known savings")).kind, FW_KIND_CATEGORY);
}

TEST(Typing, ASummaryAgreesOnKindAndMissingRows) {
  Strings ids{"", "NA"};
  for (int i = 0; i < 300; ++i) ids.push_back("u" + std::to_string(i));
  for (const bool summary : {false, true}) {
    const Column column = typed(ids, {.summary = summary});
    EXPECT_EQ(column.kind, FW_KIND_CATEGORY);
    EXPECT_EQ(column.missing(), 2);
    EXPECT_EQ(column.levels.size(), summary ? 0 : 300);
  }
}

TEST(Typing, AnAbsurdStackOfAccentsIsKeptAsWritten) {
  const std::string stack = "e" + repeated("\u0301\u0316", 16);
  EXPECT_THAT(typed({stack, "e\u0301"}).levels, ElementsAre(stack, "\u00e9"));
}

TEST(Typing, ARequestedKindOverridesWhatOneRowSuggests) {
  EXPECT_THAT(typed({"42"}, {0, FW_KIND_TEXT}).levels, ElementsAre("42"));
  EXPECT_THAT(typed({"20240301"}, {0, FW_KIND_DATE}).values, ElementsAre(1709251200));
  EXPECT_EQ(typed({""}, kAsCategory).kind, FW_KIND_CATEGORY);
  EXPECT_THAT(refusal_of_cells({"many"}, {0, FW_KIND_NUMBER}), HasSubstr("is not a number"));
}

}  // namespace
}  // namespace foldwise::test
