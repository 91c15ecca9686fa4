// Single numbers and dates. The dates' seconds are those that `date -u +%s` gives.
#include <array>
#include <bit>
#include <cstdlib>
#include <ctime>
#include <random>

#include "engine/data/csv/short_number.hpp"
#include "engine/data/table/dates.hpp"
#include "engine/data/table/numbers.hpp"
#include "tests/engine/data/tables.hpp"

namespace foldwise::test {
namespace {

TEST(ValueParsing, PlainNumbersHaveTheBitsThatStrtodGives) {
  std::mt19937 random(2);
  constexpr std::string_view kAlphabet = "0123456789012345678901234567890123456789...--+e/: ";
  size_t short_numbers = 0;
  for (int i = 0; i < 100000; ++i) {
    std::string padded(40, '7');
    const size_t size = 1 + random() % (i % 2 == 0 ? 10 : 25);
    for (size_t at = 0; at < size; ++at) padded[at] = kAlphabet[random() % kAlphabet.size()];
    const std::string text = padded.substr(0, size);
    char* end = nullptr;
    const auto expected = std::bit_cast<uint64_t>(std::strtod(text.c_str(), &end));
    const bool valid = *end == 0 && text[0] != ' ';

    const char decimal = i % 3 == 0 ? ',' : '.';
    std::replace(padded.begin(), padded.end(), '.', decimal);
    double value = 0;
    ASSERT_EQ(parse_plain_number({padded.data(), size}, decimal, value), valid) << text;
    ASSERT_TRUE(!valid || std::bit_cast<uint64_t>(value) == expected) << text;
    if (!parse_short_number({padded.data(), size}, decimal, value)) continue;
    ASSERT_TRUE(valid && std::bit_cast<uint64_t>(value) == expected) << text;
    ++short_numbers;
  }
  EXPECT_GT(short_numbers, 20000);
}

TEST(ValueParsing, NumbersAsASpreadsheetShowsThem) {
  const std::vector<std::pair<std::string_view, double>> numbers{
      {"1,234.5", 1234.5}, {"1 234 567", 1234567},
      {"1'234", 1234},     {"12,34,567", 1234567},
      {"-$1,200", -1200},  {"$-5", -5},
      {"7.5 €", 7.5},      {"12%", 12},
      {"(3.50)", -3.5},    {"\u22124", -4}};
  for (const auto& [text, value] : numbers) {
    EXPECT_EQ(parse_number(text, '.').value_or(ParsedNumber{}).value, value) << text;
  }
  EXPECT_EQ(parse_number("1.234.567,5", ',').value_or(ParsedNumber{}).value, 1234567.5);
  for (const std::string_view text :
       {"1,23", "0,123", "1234,567", "1,234 567", "--1", "0x1", "$", "(-1)"}) {
    EXPECT_FALSE(parse_number(text, '.')) << text;
  }
}

TEST(ValueParsing, IsoDatesAgreeWithTheSystemsCalendar) {
  for (time_t moment = -2'300'000'000; moment < 4'200'000'000; moment += 999'983) {
    std::tm parts{};
    std::array<char, 32> text{};
    std::strftime(text.data(), text.size(), "%FT%T", gmtime_r(&moment, &parts));
    ASSERT_EQ(parse_date(text.data(), false), moment) << text.data();
  }
}

TEST(ValueParsing, DatesInTheUsualForms) {
  for (const std::string_view text :
       {"2024-03-01", "2024/3/1", "2024-03", "01.03.2024", "1/3/24", "01-Mar-24", "1 March 2024",
        "Fri, March 1st, 2024", "Mar 2024", "2024-03-01T00:00:00Z", "2024-03-01 01:30+01:30",
        "2024-02-29T19:00:00.000-0500", "1/3/2024 12:00 AM", "Fri, 01 Mar 2024 00:00:00 GMT"}) {
    EXPECT_EQ(parse_date(text, true), 1709251200) << text;
  }
  EXPECT_EQ(parse_date("1/3/2024 1:02:03.5 pm", false), 1704286923.5);
  EXPECT_EQ(parse_date("2024-02-29 23:59:58", true), 1709251198);
  EXPECT_EQ(parse_date("31/12/69", true), -86400);
  for (const std::string_view text :
       {"2023-02-29", "13/13/2024", "1.2.10", "10-14", "may", "1 2 2024", "2024-03-01 x", "2024.03",
        "2024-0a-01", "2024-03-01 00:60:00"}) {
    EXPECT_EQ(parse_date(text, true), std::nullopt) << text;
  }
  EXPECT_EQ(format_date(1709251200), "2024-03-01");
  EXPECT_EQ(format_date(-0.5), "1969-12-31T23:59:59.500000");
}

}  // namespace
}  // namespace foldwise::test
