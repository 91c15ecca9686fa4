// A binding converts a cell as a table does.
#include <cmath>

#include "tests/capi/fixtures.hpp"

namespace foldwise::testing {
namespace {

TEST(BindingConversion, ALevelIsFoundHoweverItIsWritten) {
  const auto binding = bind_columns(engine().fit(kLine, kLineSpec), {"x", "colour"});
  for (const char* text : {"red", "Red", " red\t", "RED.", "\uff52ed"}) {
    EXPECT_NEAR(predict_row(binding.get(), {{100}, {0, lend(text)}}), 211, 1e-4) << text;
  }
  const auto predict_invalid = [&] { predict_row(binding.get(), {{100}, {0, lend("r\xe9")}}); };
  EXPECT_THAT(refusal_of(predict_invalid).message, HasSubstr("not UTF-8"));
}

TEST(BindingConversion, NumbersAndDatesAsTextAreReadInTheTrainingNotation) {
  // y is x plus the days since 1970.
  const Model model = engine().fit(
      "x;day;y\n1,5;13/01/1970;13,5\n2.000,5;01/02/1970;2.031,5\n"
      "3;20/03/1970;81\n8;02/01/1970;9\n",
      json(R"({"target": "y", "pipeline": ["StandardScaler", "LinearRegression"]})"));
  const auto binding = bind_columns(model, {"x", "day"});
  EXPECT_NEAR(predict_row(binding.get(), {{NAN, lend("1.234")}, {NAN, lend("02/03/1970")}}),
              1234 + 60, 1e-6);
  EXPECT_NEAR(predict_row(binding.get(), {{5}, {NAN, lend("1970-01-11")}}), 15, 1e-6);
  const Refusal refused =
      refusal_of([&] { predict_row(binding.get(), {{5}, {NAN, lend("soon")}}); });
  EXPECT_EQ(refused.status, FW_BAD_DATA);
  EXPECT_THAT(refused.message, HasSubstr(R"(column "day": "soon" is not a date)"));
}

}  // namespace
}  // namespace foldwise::testing
