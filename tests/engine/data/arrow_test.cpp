// Arrow arrays, laid out by hand as the columnar format specifies.
#include "engine/data/table/arrow.hpp"

#include <array>
#include <cstring>

#include "tests/engine/data/tables.hpp"

namespace foldwise::test {
namespace {

// An array named x, which does not own its buffers.
struct ArrowField {
  ArrowField(const char* format, int64_t length, std::vector<const void*> pointers)
      : buffers(std::move(pointers)),
        schema{.format = format, .name = "x", .release = [](ArrowSchema*) {}},
        array{.length = length,
              .null_count = -1,
              .n_buffers = std::ssize(buffers),
              .buffers = buffers.data(),
              .release = [](ArrowArray*) {}} {}

  // The contents of a batch of this one field, from row `offset` on.
  std::string read(int64_t offset = 0, const uint8_t* valid_rows = nullptr) {
    ArrowField batch("+s", array.length - offset, {valid_rows});
    ArrowSchema* child_schema = &schema;
    ArrowArray* child_array = &array;
    batch.schema.n_children = batch.array.n_children = 1;
    batch.schema.children = &child_schema;
    batch.array.children = &child_array;
    batch.array.offset = offset;
    TableBuilder builder(batch.array.length);
    add_arrow_columns(builder, batch.schema, std::array<const ArrowArray*, 1>{&batch.array});
    return contents(*std::move(builder).finish());
  }

  std::vector<const void*> buffers;
  ArrowSchema schema;
  ArrowArray array;
};

template <class T>
std::string read_arrow(const char* format, const std::vector<T>& values) {
  return ArrowField(format, std::ssize(values), {nullptr, values.data()}).read();
}

TEST(Arrow, PrimitivesKeepTheirValues) {
  EXPECT_EQ(read_arrow<int8_t>("c", {-1, 2}), "x number: -1 2; ");
  EXPECT_EQ(read_arrow<uint16_t>("S", {65535}), "x number: 65535; ");
  EXPECT_EQ(read_arrow<uint64_t>("L", {uint64_t{1} << 63}), "x number: 9.223372036854776e+18; ");
  EXPECT_EQ(read_arrow<uint16_t>("e", {0xc100}), "x number: -2.5; ");
  EXPECT_EQ(read_arrow<float>("f", {0.5F}), "x number: 0.5; ");
  EXPECT_EQ(read_arrow<__int128_t>("d:9,2", {-1234}), "x number: -12.34; ");
  EXPECT_EQ(read_arrow<int32_t>("tdD", {2}), "x date: 172800; ");
  EXPECT_EQ(read_arrow<int64_t>("tsn:UTC", {1709251200'500'000'000}), "x date: 1709251200.5; ");
  EXPECT_EQ(read_arrow<int64_t>("tDm", {-1500}), "x number: -1.5; ");
  EXPECT_EQ(ArrowField("n", 2, {}).read(), "x number: nan nan; ");
}

TEST(Arrow, DecimalsAreRoundedOnce) {
  constexpr __int128_t kScale18 = 1'000'000'000'000'000'000;
  for (int cents = -300'000; cents < 300'000; cents += 97) {
    ASSERT_EQ(read_arrow<__int128_t>("d:38,18", {cents * kScale18 / 100}),
              fmt::format("x number: {}; ", cents / 100.0));
  }
  EXPECT_EQ(read_arrow<__int128_t>("d:38,18", {2363 * kScale18, 0, 1}), "x number: 2363 0 1e-18; ");
  EXPECT_EQ(read_arrow<int32_t>("d:9,-2,32", {-12}), "x number: -1200; ");
  EXPECT_EQ(read_arrow<int64_t>("d:18,25,64", {15}), "x number: 1.5e-24; ");
  // -2^128 at the scale 30, in 256 bits.
  using Words = std::array<int64_t, 4>;
  EXPECT_EQ(read_arrow<Words>("d:76,30,256", {{0, 0, -1, -1}}),
            fmt::format("x number: {}; ", -340282366.920938463463374607431768211456));
}

TEST(Arrow, OffsetsAndNullsOfBatchAndFieldAddUp) {
  const uint8_t valid = 0b10111;
  const uint8_t truths = 0b00100;
  const uint8_t valid_rows = 0b0111;
  ArrowField field("b", 4, {&valid, &truths});
  field.array.offset = 1;
  EXPECT_EQ(field.read(), "x number: 0 1 nan 0; ");
  EXPECT_EQ(field.read(1), "x number: 1 nan 0; ");
  EXPECT_EQ(field.read(1, &valid_rows), "x number: 1 nan nan; ");
}

TEST(Arrow, StringsInEachLayout) {
  const uint8_t valid = 0b101;
  const char* const bytes = "abfourteen-bytes";
  const std::string expected = "x category: ab - fourteen-bytes; ";
  const std::array<int32_t, 4> bounds{0, 2, 2, 16};
  EXPECT_EQ(ArrowField("u", 3, {&valid, bounds.data(), bytes}).read(), expected);
  const std::array<int64_t, 4> large_bounds{0, 2, 2, 16};
  EXPECT_EQ(ArrowField("U", 3, {&valid, large_bounds.data(), bytes}).read(), expected);

  std::array<int32_t, 12> views{2, 0, 0, 0, 0, 0, 0, 0, 14, 0, 0, 2};
  std::memcpy(&views[1], "ab", 2);
  const int64_t size = 16;
  ArrowField viewed("vu", 3, {&valid, views.data(), bytes, &size});
  EXPECT_EQ(viewed.read(), expected);
  views[11] = 3;
  EXPECT_THAT(refusal_of([&] { viewed.read(); }), HasSubstr("does not fit its schema"));
}

TEST(Arrow, ADictionaryIsACategoryEvenOfNumbers) {
  const std::array<double, 2> entries{10, 2.5};
  ArrowField dictionary("g", 2, {nullptr, entries.data()});
  const uint8_t valid = 0b011;
  const std::array<int8_t, 3> indices{1, 0, 99};
  ArrowField field("c", 3, {&valid, indices.data()});
  field.schema.dictionary = &dictionary.schema;
  field.array.dictionary = &dictionary.array;
  EXPECT_EQ(field.read(), "x category: 2.5 10 -; ");
  field.buffers[0] = nullptr;
  EXPECT_THAT(refusal_of([&] { field.read(); }), HasSubstr("does not fit its schema"));
}

TEST(Arrow, OtherTypesAreRefusedByName) {
  ArrowField list("+l", 0, {nullptr, nullptr});
  EXPECT_THAT(refusal_of([&] { list.read(); }), HasSubstr("column \"x\": Arrow's format \"+l\""));
  EXPECT_THAT(refusal_of([&] { check_arrow_schema(list.schema); }), HasSubstr("struct array"));
}

}  // namespace
}  // namespace foldwise::test
