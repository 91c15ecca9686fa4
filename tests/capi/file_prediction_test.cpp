// Streaming prediction gives what the whole file gives, wherever the blocks end.
#include <fmt/format.h>

#include <random>

#include "tests/support/client.hpp"

namespace foldwise::testing {
namespace {

// A tree, so that a misread cell changes the prediction.
const Model& get_sales_model() {
  static const Model model = engine().fit(
      make_csv("id,count,price,day,town,y", 300,
               [](int i) {
                 return fmt::format("{},{},{}.5,{:02}/{:02}/2024,{},{}", i, i * 37 % 3000,
                                    i * 53 % 2000, i * 5 % 28 + 1, i % 12 + 1, "abc"[i % 3], i);
               }),
      json(R"({"target": "y", "id": "id", "drop": ["town"], "task": "regression",
               "pipeline": ["DateParts", "SimpleImputer", "DecisionTreeRegressor"]})"));
  return model;
}

// The output and the warnings, or the error without the name of its source.
std::string capture_outcome(const std::function<std::string(fw_buffer**)>& predict) {
  try {
    fw_buffer* warnings = nullptr;
    const std::string text = predict(&warnings);
    const std::shared_ptr<fw_buffer> owner(warnings, fw_buffer_release);
    return text + fw_buffer_data(warnings);
  } catch (const Refusal& refusal) {
    return refusal.message;
  }
}

int32_t append_output(void* text, const char* data, size_t length) {
  static_cast<std::string*>(text)->append(data, length);
  return 0;
}

std::string predict_whole(const std::string& path, const Json& csv_options, const Json& options) {
  return capture_outcome([&](fw_buffer** warnings) {
    const auto table = obtain(fw_table_release, fw_table_read_csv, engine().get(), path.c_str(),
                              csv_options.dump().c_str());
    fw_buffer* text = nullptr;
    check(fw_model_predict_csv, get_sales_model().handle.get(), table.get(), options.dump().c_str(),
          &text, warnings);
    const std::shared_ptr<fw_buffer> owner(text, fw_buffer_release);
    return std::string(fw_buffer_data(text));
  });
}

std::string predict_streaming(const std::string& path, const Json& csv_options,
                              const Json& options) {
  return capture_outcome([&](fw_buffer** warnings) {
    std::string text;
    check(fw_model_predict_stream, get_sales_model().handle.get(), path.c_str(),
          csv_options.dump().c_str(), options.dump().c_str(), append_output, &text, warnings);
    return text;
  });
}

// Expects both paths to agree, and returns their outcome. A named encoding makes the source
// sequential, as a pipe is.
std::string compare_paths(const std::string& text, const std::string& csv_changes = "{}",
                          const std::string& keep = "town") {
  const Scratch scratch;
  const std::string path = scratch.write("rows.csv", text);
  Json csv_options = with(json(R"({"expected_names": ["count", "price", "day"]})"), csv_changes);
  Json options{{"keep", {keep}}};
  const std::string expected = predict_whole(path, csv_options, options);
  for (const bool is_sequential : {false, true}) {
    if (is_sequential) csv_options["encoding"] = "utf-8";
    for (const size_t block_bytes : {61, 4096}) {
      options["block_bytes"] = block_bytes;
      const std::string actual = predict_streaming(path, csv_options, options);
      const size_t offset = std::ranges::mismatch(actual, expected).in1 - actual.begin();
      EXPECT_EQ(actual.substr(offset, 200), expected.substr(offset, 200))
          << "at byte " << offset << " with " << options << csv_options;
    }
  }
  return expected;
}

constexpr int kSalesRowCount = 2000;
const std::string kSalesHeader = "id,count,price,day,town";

std::string make_sales_row(int i) {
  return fmt::format("{},{},{}.25,2024-{:02}-11,a", i, i % 97, i % 1500, i % 12 + 1);
}

std::string make_sales_csv() {
  return make_csv(kSalesHeader, kSalesRowCount, make_sales_row);
}

TEST(FilePrediction, RandomFilesMatchTheWholeFilePath) {
  std::mt19937 random(7);
  const auto draw = [&](size_t count) { return random() % count; };
  for (int round = 0; round < 24; ++round) {
    SCOPED_TRACE(round);
    const std::string line_end = std::array{"\n", "\r\n", "\r", "\r\r\n"}[round % 4];
    const char delimiter = ",;\t"[round % 3];
    const std::string header = fmt::format("id{0}count{0}price{0}day{0}town", delimiter) + line_end;
    std::string text = (draw(2) == 0 ? fmt::format("\ufeffSales{0}{0}", line_end) : "") + header;
    for (int i = 0; i < kSalesRowCount; ++i) {
      if (draw(150) == 0) text += line_end;
      if (draw(300) == 0) text += std::string(4, delimiter) + line_end;
      if (draw(300) == 0) text += fmt::format("Region{}{}", line_end, header);
      text +=
          fmt::format("{1}{0}{2}{0}{3}{4}5{0}{5}.{6}.2024", delimiter, i, draw(3000), draw(2000),
                      delimiter == ';' ? ',' : '.', draw(i < 1500 ? 12 : 28) + 1, draw(12) + 1);
      if (draw(50) > 0) {
        text += delimiter;
        text += std::array{"Gävle", "\"a\r\n\"\"b\"\"\n,;\"", "\"\"", "5\" disk"}[draw(4)];
      }
      text += line_end;
    }
    text += "Source: the census" + line_end + "Draft";
    const Json options{{"short_rows", true},
                       {"skip_first", draw(2) * 300},
                       {"skip_last", 2 + draw(2) * 300},
                       {"empty_rows", draw(2) == 0 ? "keep" : "skip"}};
    EXPECT_THAT(compare_paths(text, options.dump()), ::testing::StartsWith("id,town,prediction\n"));
  }
}

TEST(FilePrediction, ALateCellDecidesTheNotationOfEarlierRows) {
  const auto make_file = [](const std::string& cells, const std::string& decisive_cells,
                            int decisive_row) {
    return make_csv(kSalesHeader, kSalesRowCount, [&](int i) {
      return fmt::format("{},{},a", i, i == decisive_row ? decisive_cells : cells);
    });
  };
  for (const int row : {0, 1000, kSalesRowCount - 1}) {
    SCOPED_TRACE(row);
    // The model was trained on decimal points, with the day first.
    EXPECT_EQ(compare_paths(make_file("\"1,234\",2,2024-01-02", "\"1,5\",2,2024-01-02", row)),
              compare_paths(make_file("1.234,2,2024-01-02", "1.5,2,2024-01-02", row)));
    EXPECT_EQ(compare_paths(make_file("1,2,01/09/2024", "1,2,01/13/2024", row)),
              compare_paths(make_file("1,2,2024-01-09", "1,2,2024-01-13", row)));
    EXPECT_EQ(compare_paths(make_file("1,2,2024", "1,2,45352", row)),
              compare_paths(make_file("1,2,1905-07-16", "1,2,2024-03-01", row)));
  }
  EXPECT_THAT(compare_paths(make_file("1,2,01-09-2024", "1,2,01-09-2024", 0)),
              HasSubstr("line 2, column \"day\""));
}

TEST(FilePrediction, LateFaultsHaveTheirLinesAndRemedies) {
  const std::string rows = make_sales_csv();
  const std::string more_rows = rows.substr(kSalesHeader.size() + 1);
  for (const auto& [tail, message] : std::vector<std::pair<std::string, std::string>>{
           {"1,many,2,2024-01-01,a\n", "line 2002, column \"count\""},
           {"1,2,3,2024-01-01,a,b\n", "line 2002 has 6 cells"},
           {"1,2\n" + more_rows, "line 2002 has 2 of 5 cells"},
           {make_csv("note", 199, [](int) { return "note"; }), "--skip-last 200"},
           {",,,,\n" + more_rows, "line 2002 has no values"},
           {"1,2,3,2024-01-01,\"a\n" + more_rows, "line 2002: the quote"},
           {"Total,1,2,,\n", "line 2002, column \"id\": \"Total\" starts"},
           // The sums of i % 97 and of i % 1500 + 0.25.
           {",94890,1249500,,\n", "line 2002, column \"count\": \"94890\" starts"}}) {
    EXPECT_THAT(compare_paths(rows + tail), HasSubstr(message));
  }
  EXPECT_THAT(compare_paths(rows + ",94890,1249400,,\n"), ::testing::EndsWith("[]"));
  EXPECT_THAT(compare_paths(rows + "Total,1,2,,\n" + more_rows + "Total,1,2,,\n"),
              ::testing::EndsWith("[]"));
}

TEST(FilePrediction, AnUnnamedColumnMayGetItsFirstValueLate) {
  const std::string text = make_csv("," + kSalesHeader + ",", kSalesRowCount, [](int i) {
    return (i == 1900 ? "late," : ",") + make_sales_row(i) + ",last";
  });
  EXPECT_THAT(compare_paths(text, "{}", "column_1"), HasSubstr("\n1900,late,"));
  EXPECT_THAT(compare_paths(text, "{}", "column_7"), HasSubstr("\n0,last,"));
}

TEST(FilePrediction, SkippedLinesAndEmptyTablesMatch) {
  EXPECT_EQ(compare_paths(kSalesHeader), "id,town,prediction\n[]");
  EXPECT_THAT(compare_paths(""), HasSubstr("the file is empty"));
  const std::string preamble = make_csv("\"open", 999, [](int) { return "x"; });
  EXPECT_EQ(compare_paths(preamble + make_sales_csv(), R"({"skip": 1000})"),
            compare_paths(make_sales_csv()));
}

TEST(FilePrediction, TheCallbackStopsIt) {
  const Scratch scratch;
  int call_count = 0;
  const fw_write_callback stop = [](void* count, const char*, size_t) {
    return ++*static_cast<int*>(count);
  };
  EXPECT_EQ(fw_model_predict_stream(
                get_sales_model().handle.get(), scratch.write("rows.csv", make_sales_csv()).c_str(),
                nullptr, R"({"block_bytes": 1000})", stop, &call_count, nullptr, nullptr),
            FW_CANCELLED);
  EXPECT_EQ(call_count, 1);
}

}  // namespace
}  // namespace foldwise::testing
