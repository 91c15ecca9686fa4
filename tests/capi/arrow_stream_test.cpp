// Training on, and predicting for, an Arrow C Stream.
#include "engine/data/table/arrow_stream.hpp"

#include <cerrno>
#include <cmath>

#include "tests/capi/fixtures.hpp"

namespace foldwise::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;

// A stream of batches that have one column of doubles, named x.
class MockArrowStream {
 public:
  explicit MockArrowStream(std::vector<std::vector<double>> batches, int final_error_code = 0)
      : batches_(std::move(batches)), final_error_code_(final_error_code) {}

  ArrowArrayStream* get() { return &stream_; }
  [[nodiscard]] int get_live_batch_count() const { return live_batch_count_; }

 private:
  struct Batch {
    MockArrowStream* owner;
    std::array<const void*, 2> buffers;
    ArrowArray column{};
    ArrowArray* column_pointer = &column;
  };

  static int get_schema(ArrowArrayStream* stream, ArrowSchema* out) {
    *out = {.format = "+s",
            .n_children = 1,
            .children = &static_cast<MockArrowStream*>(stream->private_data)->field_pointer_,
            .release = [](ArrowSchema* schema) { schema->release = nullptr; }};
    return 0;
  }

  static void release_batch(ArrowArray* array) {
    const std::unique_ptr<Batch> batch(static_cast<Batch*>(array->private_data));
    --batch->owner->live_batch_count_;
    array->release = nullptr;
  }

  static int get_next(ArrowArrayStream* stream, ArrowArray* out) {
    auto& self = *static_cast<MockArrowStream*>(stream->private_data);
    *out = {};
    if (self.next_index_ == self.batches_.size()) return self.final_error_code_;
    const std::vector<double>& values = self.batches_[self.next_index_++];
    auto* const batch = new Batch{&self, {nullptr, values.data()}};
    batch->column = {
        .length = std::ssize(values), .n_buffers = 2, .buffers = batch->buffers.data()};
    *out = {.length = std::ssize(values),
            .n_children = 1,
            .children = &batch->column_pointer,
            .release = release_batch,
            .private_data = batch};
    ++self.live_batch_count_;
    return 0;
  }

  std::vector<std::vector<double>> batches_;
  int final_error_code_;
  size_t next_index_ = 0;
  int live_batch_count_ = 0;
  ArrowSchema field_{.format = "g", .name = "x"};
  ArrowSchema* field_pointer_ = &field_;
  ArrowArrayStream stream_{get_schema, get_next, [](ArrowArrayStream*) { return "disk removed"; },
                           [](ArrowArrayStream*) { ADD_FAILURE() << "released"; }, this};
};

class ArrowStreams : public ::testing::Test {
 protected:
  static constexpr const char* kSpec = R"({"target": "y", "pipeline": ["LinearRegression"]})";

  auto create_predictor(MockArrowStream& stream, fw_response response = FW_VALUES) const {
    return obtain(fw_arrow_predictor_release, fw_arrow_predictor_create, doubler_.handle.get(),
                  stream.get(), response);
  }

  static std::vector<double> predict_next(const std::shared_ptr<fw_arrow_predictor>& predictor) {
    const double* values = nullptr;
    size_t row_count = 0;
    check(fw_arrow_predictor_next, predictor.get(), &values, &row_count);
    return {values, values + row_count};
  }

 private:
  Model doubler_ = engine().fit("x,y\n0.5,1\n1.25,2.5\n2.75,5.5\n", json(kSpec));
};

TEST_F(ArrowStreams, ABuilderHoldsTheRowsOfEveryBatch) {
  MockArrowStream stream({{1, 2}, {}, {4}});
  const auto builder = obtain(fw_builder_release, fw_builder_from_arrow_stream, stream.get());
  EXPECT_EQ(stream.get_live_batch_count(), 0);
  ASSERT_EQ(fw_builder_row_count(builder.get()), 3);
  const double y[] = {1.5, 3, 6};
  check(fw_builder_add_numbers, builder.get(), "y", FW_DOUBLE, y, 8);
  const auto table = obtain(fw_table_release, fw_builder_finish, builder.get());
  fw_model* model = nullptr;
  check(fw_model_fit, engine().get(), table.get(), kSpec, &model, nullptr);
  const auto binding = bind_columns({.handle = {model, fw_model_release}}, {"x"});
  EXPECT_NEAR(predict_row(binding.get(), {{10}}), 15, 1e-9);
}

TEST_F(ArrowStreams, APredictorReleasesEachBatchBeforeItReadsTheNext) {
  MockArrowStream stream({{1, 2}, {}, {4}});
  const auto predictor = create_predictor(stream);
  EXPECT_THAT(predict_next(predictor), ElementsAre(DoubleNear(2, 1e-9), DoubleNear(4, 1e-9)));
  EXPECT_EQ(stream.get_live_batch_count(), 0);
  EXPECT_THAT(predict_next(predictor), ElementsAre(DoubleNear(8, 1e-9)));
  EXPECT_THAT(predict_next(predictor), ElementsAre());
  EXPECT_THAT(predict_next(predictor), ElementsAre());
}

TEST_F(ArrowStreams, ABadCellIsLocatedInTheWholeStreamAndEndsIt) {
  MockArrowStream stream({{1, 2}, {3, INFINITY}, {4}});
  const auto predictor = create_predictor(stream);
  predict_next(predictor);
  EXPECT_THAT(refusal_of([&] { predict_next(predictor); }).message, HasSubstr("row 3 "));
  EXPECT_EQ(stream.get_live_batch_count(), 0);
  EXPECT_EQ(refusal_of([&] { predict_next(predictor); }).status, FW_BAD_ARGUMENT);
}

TEST_F(ArrowStreams, AProducersFailureIsNotTakenForTheEnd) {
  MockArrowStream stream({{1, 2}}, EIO);
  const Refusal refused =
      refusal_of([&] { obtain(fw_builder_release, fw_builder_from_arrow_stream, stream.get()); });
  EXPECT_EQ(refused.status, FW_IO_ERROR);
  EXPECT_THAT(refused.message, HasSubstr("disk removed"));
  EXPECT_EQ(stream.get_live_batch_count(), 0);
  const auto predictor = create_predictor(stream);
  EXPECT_EQ(refusal_of([&] { predict_next(predictor); }).status, FW_IO_ERROR);
}

TEST_F(ArrowStreams, BadArgumentsAreRefusedBeforeAnyBatchIsRead) {
  MockArrowStream stream({});
  EXPECT_EQ(refusal_of([&] { create_predictor(stream, FW_PROBA); }).status, FW_BAD_SPEC);
  stream.get()->release = nullptr;
  EXPECT_EQ(refusal_of([&] { create_predictor(stream); }).status, FW_BAD_ARGUMENT);
  fw_builder* builder = nullptr;
  EXPECT_EQ(fw_builder_from_arrow_stream(nullptr, &builder, nullptr), FW_BAD_ARGUMENT);
  const double* values = nullptr;
  size_t row_count = 0;
  EXPECT_EQ(fw_arrow_predictor_next(nullptr, &values, &row_count, nullptr), FW_BAD_ARGUMENT);
}

}  // namespace
}  // namespace foldwise::testing
