// Quotes, lines and limits.
#include "engine/data/csv/records.hpp"

#include <random>

#include "engine/platform/parallel/threads.hpp"
#include "tests/engine/data/tables.hpp"

namespace foldwise::test {
namespace {

TEST(Records, QuotedCellsKeepDelimitersLineBreaksAndQuotes) {
  const auto table = csv("a,b\n\"x,\r\ny\",\"say \"\"hi\"\"\"\n\"Red\" or \"Blue\",5\" disk\n");
  EXPECT_EQ(table->get_field_text(0, 0), "x,\r\ny");
  EXPECT_EQ(table->get_field_text(0, 1), "say \"hi\"");
  EXPECT_EQ(table->get_field_text(1, 0), "\"Red\" or \"Blue\"");
  EXPECT_EQ(table->get_field_text(1, 1), "5\" disk");
  EXPECT_EQ(table->describe_row(1), "line 4");
}

TEST(Records, AStrayQuoteNeverSwallowsRows) {
  EXPECT_THAT(refusal("a,b\n1,x\n2,\"y\n3,z\n"), HasSubstr("line 3: the quote that opens cell 2"));
  EXPECT_THAT(refusal("a,b\n1,\"x\n2,y\n3,\"z\"\n"), HasSubstr("line 2: the quote"));
  EXPECT_THAT(refusal("a,\"b\n1,2\n"), HasSubstr("line 1: the quote"));
}

TEST(Records, RandomCellsSurviveAcrossChunksAndThreads) {
  std::mt19937 random(1);
  const Strings pieces{"a", "bc", ",", "\n", "\r\n", "\"", " ", "é", "1,2\n3,4\n"};
  Strings cells;
  std::string text = "p,q\n";
  while (text.size() < 1'200'000 || cells.size() % 2 == 1) {
    std::string& cell = cells.emplace_back("x");
    // One cell is longer than two chunks.
    for (size_t n = cells.size() == 9000 ? 300000 : random() % 12; n > 0; --n) {
      cell += pieces[random() % pieces.size()];
    }
    text += '"';
    for (const char c : cell) text.append(c == '"' ? 2 : 1, c);
    text += cells.size() % 2 == 1 ? "\"," : "\"\r\n";
  }
  std::unique_ptr<Table> table;
  Arena(4, true).run([&] { table = csv(text, {.header = true}); });
  ASSERT_EQ(table->rows(), cells.size() / 2);
  for (size_t i = 0; i < cells.size(); ++i)
    ASSERT_EQ(table->get_field_text(i / 2, i % 2), cells[i]);
}

TEST(Records, RowsPastTheLimitsAreRefused) {
  EXPECT_THAT(refusal(repeated("a,", kMaxColumns) + "a\n"), HasSubstr("at most 1000000 columns"));
  EXPECT_THAT(refusal("a,b\n1," + std::string(kMaxRecordBytes, 'x'), {.delimiter = ','}),
              AllOf(HasSubstr("line 2"), HasSubstr("64 MiB")));
  EXPECT_THAT(refusal(repeated("a,", 5000) + "a\n" + repeated("1\n", 5000),
                      {.header = true, .short_rows = true}),
              HasSubstr("lack over 99%"));
}

}  // namespace
}  // namespace foldwise::test
