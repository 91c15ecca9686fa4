// One table, saved in the ways that people save it, gives one result.
#include <unistd.h>
#include <zlib.h>

#include <cstdio>
#include <fstream>

#include "tests/engine/data/tables.hpp"

namespace foldwise::test {
namespace {

constexpr std::string_view kClean = "size,town,day\n1.5,Gävle,2024-01-31\n,Oslo,2024-02-01\n";
constexpr std::string_view kCleanContents =
    "size number: 1.5 nan; town category: Gävle Oslo; day date: 1706659200 1706745600; ";

TEST(Forms, EveryWayOfSavingGivesTheCleanResult) {
  const std::string clean(kClean);
  for (const std::string& text : Strings{
           clean,
           "size;town;day\n1,5;Gävle;31.01.2024\n;Oslo;01.02.2024\n",
           "size\ttown\tday\n1.5\tGävle\t1/31/2024\n\tOslo\t2/1/2024\n",
           "size|town|day\n1.5|Gävle|31 Jan 2024\nNA|Oslo|1 Feb 2024\n",
           "size,town,day\n\"1,5\",Gävle,2024/01/31\n#DIV/0!,Oslo,2024/02/01\n",
           "size,town,day\r\n1.5,Gävle,2024-01-31\r\n?,Oslo,2024-02-01",
           "size,town,day\r1.5,Gävle,2024-01-31\rNaN,Oslo,2024-02-01\r",
           "size,town,day\r\r\n15e-1,Gävle,2024-01-31\r\r\n-,Oslo,2024-02-01\r\r\n\x1a",
           "\ufeff\"size\",town,day\n\"1.5\",Gävle,\"2024-01-31\"\n\"\",Oslo,2024-02-01\n",
           " size , town , day \n 1.5 , \"Gävle\" , 2024-01-31\n ,Oslo\u00a0, 2024-02-01 \n",
           "size,town,day\n+1.5,Ga\u0308vle,2024-01-31\n,Oslo,2024-02-01\n",
           "\nsize,town,day,,\n\n1.5,Gävle,2024-01-31,,\n,,,,\n  \n,Oslo,2024-02-01,,\n,,,,\n\n",
           "size,town,day\n1.5,Gävle,2024-01-31,\n,Oslo,2024-02-01,\n",
           ",size,town,day\n,1.5,Gävle,2024-01-31\n,,Oslo,2024-02-01\n",
           "size;town;day;;,,\n1,5;Gävle;2024-01-31;;,\n;Oslo;2024-02-01;;\n;;;;,,\n",
           "Towns\n\n" + clean,
           "Towns,,\n,,\n" + clean,
           "Source,The census\n# revised, twice, by, the, office\n" + clean,
           "sep=:\nsize:town:day\n1.5:Gävle:2024-01-31\n:Oslo:2024-02-01\n",
           "East\nsize,town,day\n1.5,Gävle,2024-01-31\n\nWest\nsize,town,day\n,Oslo,2024-02-01\n",
       }) {
    SCOPED_TRACE(text);
    EXPECT_EQ(contents(*csv(text)), kCleanContents);
  }
}

std::string gzip(std::string text) {
  z_stream stream{};
  deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(text.data());
  stream.avail_in = text.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

TEST(Forms, GzipIsUnpackedWholeOrRefused) {
  const std::string clean(kClean);
  EXPECT_EQ(contents(*csv(gzip(clean))), kCleanContents);
  EXPECT_EQ(contents(*csv(gzip(clean.substr(0, 20)) + gzip(clean.substr(20)))), kCleanContents);
  EXPECT_EQ(csv(gzip("a,b\n" + repeated("1,2\n", 40000)))->rows(), 40000);
  EXPECT_THAT(refusal(gzip(clean).substr(0, 40)), HasSubstr("damaged or cut short"));
}

TEST(Forms, GzipMayBePaddedWithZerosOnly) {
  for (const size_t zero_count : {1, 512, 200'000}) {
    const std::string padded = gzip(std::string(kClean)) + std::string(zero_count, '\0');
    EXPECT_EQ(contents(*csv(padded)), kCleanContents);
    EXPECT_THAT(refusal(padded + "more"), HasSubstr("damaged or cut short"));
  }
}

// `text` after a byte-order mark, in code units of `unit_size` bytes.
std::string encode_with_bom(const std::u32string& text, size_t unit_size, bool is_big_endian) {
  std::string bytes;
  for (const char32_t unit : U"\ufeff" + text) {
    for (size_t i = 0; i < unit_size; ++i)
      bytes += static_cast<char>(unit >> 8 * (is_big_endian ? unit_size - 1 - i : i));
  }
  return bytes;
}

TEST(Forms, AByteOrderMarkNamesTheEncoding) {
  const std::u32string text = U"size\ttown\tday\r\n1.5\tGävle\t2024-01-31\r\n\tOslo\t2024-02-01";
  for (const size_t unit_size : {2, 4}) {
    for (const bool is_big_endian : {false, true}) {
      const std::string bytes = encode_with_bom(text, unit_size, is_big_endian);
      EXPECT_EQ(contents(*csv(bytes)), kCleanContents);
      EXPECT_EQ(contents(*csv(gzip(bytes))), kCleanContents);
      EXPECT_THAT(refusal(bytes + "x"), HasSubstr("line 3: the text is not \"UTF-"));
    }
  }
}

TEST(Forms, DecodingLosesNoCharacter) {
  EXPECT_EQ(csv("x,y\n1,yes\n2,no", {.encoding = "windows-1258"})->get_field_text(1, 1), "no");
  EXPECT_EQ(csv("x,y\n1,\xec\xe0", {.encoding = "windows-1255"})->get_field_text(0, 1),
            "\u05dc\u05d0");
  // Rows of five bytes, so that two-byte characters straddle the decoder's chunks.
  const auto table = csv("x,y\n" + repeated("1,\x93\xfa\n", 70'000), {.encoding = "shift_jis"});
  EXPECT_EQ(table->rows(), 70'000);
  EXPECT_THAT(read_one(*table, {1}).levels, ElementsAre("\u65e5"));
}

TEST(Forms, OtherFormatsAreNamed) {
  using namespace std::string_literals;
  for (const auto& [bytes, format] : std::vector<std::pair<std::string, std::string>>{
           {"{\"a\": 1, \"b\": 2}\n{\"a\": 3, \"b\": 4}\n", "JSON Lines"},
           {"[\n  {\n    \"a\": 1\n  }\n]", "JSON"},
           {"ARROW1\0\0\xff"s, "Feather"},
           {"\xff\xff\xff\xff\x10\0"s, "Arrow"},
           {"PAR1\x15\x04", "Parquet"},
           {"BZh91AY&SY\x80", "bzip2"},
           {"\xfd\x37zXZ\0\0"s, "xz"},
           {"\x28\xb5\x2f\xfd\x20", "zstd"},
           {"PK\x03\x04\x14\0data.csv"s, "zip archive"},
           {"PK\x03\x04\x14\0[Content_Types].xml"s, "xlsx"}}) {
    for (const std::string& file : {bytes, gzip(bytes)})
      EXPECT_THAT(refusal(file), AllOf(HasSubstr(format), Not(HasSubstr("--"))));
  }
  EXPECT_THAT(names_of(*csv("{a},[b],BZh9\n1,2,3\n")), ElementsAre("{a}", "[b]", "BZh9"));
}

TEST(Forms, ATablePastTheMemoryLimitIsRefusedWithASizeThatSuffices) {
  const std::string text = "a,b,c\n" + repeated("1.25,2.5,3.75\n", 700'000);
  for (const std::string& bytes : {text, gzip(text)}) {
    // The text alone exceeds the first limit, its index the second, and its columns the third.
    for (const size_t limit_mb : {32, 48, 70}) {
      const auto read_all = [&](size_t memory_mb) {
        return csv(bytes, {.memory_limit = memory_mb << 20})
            ->read(std::vector<ColumnRequest>{{0}, {1}, {2}});
      };
      const std::string message = refusal_of([&] { read_all(limit_mb); });
      ASSERT_THAT(message, HasSubstr(fmt::format("\"memory_mb\" allows {}", limit_mb)));
      const size_t required_mb = std::stoul(message.substr(message.find("about ") + 6));
      EXPECT_LT(required_mb, 100);
      EXPECT_EQ(read_all(required_mb)[2].values.size(), 700'000);
    }
  }
}

TEST(Forms, AFileAndStandardInputGiveTheSame) {
  const std::string path = ::testing::TempDir() + "foldwise-" + std::to_string(getpid()) + ".csv";
  std::ofstream(path) << kClean;
  EXPECT_EQ(contents(*read_csv(path, {})), kCleanContents);
  ASSERT_NE(std::freopen(path.c_str(), "r", stdin), nullptr);
  EXPECT_EQ(contents(*read_csv("-", {})), kCleanContents);
  std::remove(path.c_str());
  EXPECT_THAT(refusal_of([&] { read_csv(path, {}); }),
              AllOf(HasSubstr(path), HasSubstr("No such file")));
}

TEST(Forms, AnotherEncodingIsRefusedUntilItIsNamed) {
  const std::string western = "size,town,day\n1.5,G\xe4vle,2024-01-31\n,Oslo,2024-02-01\n";
  EXPECT_THAT(refusal(western), AllOf(HasSubstr("line 2, byte 6"), HasSubstr("--encoding")));
  EXPECT_EQ(contents(*csv(western, {.encoding = "windows-1252"})), kCleanContents);
  EXPECT_THAT(refusal(western, {.encoding = "ascii"}), HasSubstr("line 2"));
  EXPECT_THAT(refusal(std::string("a,b\n1,x\0y\n", 10)), HasSubstr("line 2 has a NUL byte"));
  EXPECT_THAT(refusal(western, {.encoding = "nonesuch"}), HasSubstr("is unknown"));

  std::string wide;
  for (const char c : western) wide += {c, '\0'};
  EXPECT_THAT(refusal(wide), HasSubstr("--encoding utf-16le"));
  EXPECT_EQ(contents(*csv(wide, {.encoding = "utf-16le"})), kCleanContents);
  EXPECT_EQ(contents(*csv("\xff\xfe" + wide, {.encoding = "utf-16"})), kCleanContents);
}

TEST(Forms, NamesMatchExactlyFirstAndThenByCaseAndAccent) {
  const auto table = csv("Unit,UNIT,Größe,caf\u00e9\n1,2,3,4\n");
  EXPECT_EQ(table->find("Unit"), 0);
  EXPECT_EQ(table->find("UNIT"), 1);
  EXPECT_EQ(table->find("UNIT "), 1);
  EXPECT_EQ(table->find("unit"), std::nullopt);
  EXPECT_EQ(table->find("GRÖSSE"), 2);
  EXPECT_EQ(table->find("Cafe\u0301"), 3);
}

TEST(Forms, BlankAndRepeatedNamesStayAddressable) {
  const auto table = csv(",x,x,x_2,y\n1,2,3,4,5\n");
  EXPECT_THAT(names_of(*table), ElementsAre("column_1", "x", "x_2_", "x_2", "y"));
  EXPECT_EQ(table->warnings().at(0).code, "name_repeated");
}

TEST(Forms, TheLayoutSaysHowTheFileWasRead) {
  using ::testing::Pair;
  EXPECT_THAT(csv("Title\n\na;b;c\n1,5;2;3\n\n4;5;6\n")->layout(),
              ElementsAre(Pair("encoding", "UTF-8"), Pair("delimiter", ";"), Pair("decimal", ","),
                          Pair("header", "line 3"), Pair("empty_rows", "1")));
}

}  // namespace
}  // namespace foldwise::test
