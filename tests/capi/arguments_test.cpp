// NULL where a pointer is needed is a status, never a crash.
#include "engine/data/table/arrow.hpp"
#include "tests/capi/fixtures.hpp"
#include "tests/support/probe.hpp"

namespace foldwise::testing {
namespace {

// Calls `function` once for each pointer among `arguments`, with NULL in its place. Optional
// pointers are given as nullptr, and stay so.
template <class Function, class... Args>
void expect_each_pointer_needed(const char* name, Function function, Args... arguments) {
  const std::array is_pointer{std::is_pointer_v<Args>...};
  for (size_t nulled = 0; nulled < is_pointer.size(); ++nulled) {
    if (!is_pointer[nulled]) continue;
    size_t position = 0;
    std::tuple changed{arguments...};
    std::apply([&](Args&... each) { ((each = position++ == nulled ? Args{} : each), ...); },
               changed);
    const Refusal refused =
        refusal_of([&] { std::apply([&](auto... given) { check(function, given...); }, changed); });
    EXPECT_EQ(refused.status, FW_BAD_ARGUMENT)
        << name << ", argument " << nulled << ": " << refused.message;
  }
}

#define EXPECT_NEEDED(function, ...) expect_each_pointer_needed(#function, function, __VA_ARGS__)

class NullArguments : public ::testing::Test {
 protected:
  fw_engine* owner = engine().get();
  std::shared_ptr<fw_table> table = engine().table(kLine);
  std::string spec = kLineSpec.dump();
  fw_buffer* buffer = nullptr;
  fw_table* new_table = nullptr;
  fw_model* new_model = nullptr;
};

TEST_F(NullArguments, ToEnginesAndTables) {
  fw_engine* new_engine = nullptr;
  EXPECT_NEEDED(fw_json_check, lend("1"), "text", &buffer);
  EXPECT_NEEDED(fw_engine_create, nullptr, &new_engine);
  EXPECT_NEEDED(fw_engine_register, owner, probe_plugin());
  EXPECT_NEEDED(fw_engine_describe, owner, nullptr, &buffer);
  EXPECT_NEEDED(fw_engine_check, owner, "SVC", nullptr, &buffer);
  EXPECT_NEEDED(fw_table_read_csv, owner, "absent.csv", nullptr, &new_table);
  EXPECT_NEEDED(fw_table_parse_csv, owner, lend(kLine), nullptr, &new_table);
  EXPECT_NEEDED(fw_table_inspect, owner, table.get(), nullptr, &buffer);
  EXPECT_EQ(fw_table_parse_csv(owner, {nullptr, 5}, nullptr, &new_table, nullptr), FW_BAD_ARGUMENT);
}

TEST_F(NullArguments, ToBuilders) {
  const auto owned = obtain(fw_builder_release, fw_builder_create, size_t{1});
  fw_builder* builder = owned.get();
  const double number = 1;
  const int32_t zero = 0;
  const int64_t starts[] = {0, 1};
  const fw_string word = lend("word");
  const ArrowSchema schema{};
  const ArrowArray array{};
  EXPECT_NEEDED(fw_builder_create, size_t{1}, &builder);
  EXPECT_NEEDED(fw_builder_add_numbers, builder, "a", FW_DOUBLE, &number, 8);
  EXPECT_NEEDED(fw_builder_add_dates, builder, "a", &number);
  EXPECT_NEEDED(fw_builder_add_strings, builder, "a", &word);
  EXPECT_NEEDED(fw_builder_add_codes, builder, "a", &zero, &word, size_t{1});
  EXPECT_NEEDED(fw_builder_add_matrix, builder, nullptr, FW_DOUBLE, &number, size_t{1}, 8, 8, 0);
  EXPECT_NEEDED(fw_builder_add_csr, builder, size_t{1}, starts, &zero, &number);
  EXPECT_NEEDED(fw_builder_add_arrow, builder, &schema, &array);
  EXPECT_NEEDED(fw_builder_keep_spelling, builder);
  EXPECT_NEEDED(fw_builder_finish, builder, &new_table);
}

TEST_F(NullArguments, ToSearchesAndStudies) {
  const auto owned = engine().create(kLine, kLineSpec);
  fw_search* search = owned.get();
  fw_search* new_search = nullptr;
  fw_units* units = nullptr;
  const fw_string unit = lend("unit");
  EXPECT_NEEDED(fw_search_create, owner, table.get(), spec.c_str(), nullptr, &new_search);
  EXPECT_NEEDED(fw_search_run, search, nullptr);
  EXPECT_NEEDED(fw_search_progress, search, &buffer);
  EXPECT_NEEDED(fw_search_result, search, &buffer);
  EXPECT_NEEDED(fw_search_model, search, &new_model);
  EXPECT_NEEDED(fw_search_take_units, search, &units);
  EXPECT_NEEDED(fw_search_compute_units, search, &unit, size_t{1}, &units);
  EXPECT_NEEDED(fw_search_submit_unit, search, unit, unit);
  const fw_callbacks unsized{};
  EXPECT_EQ(fw_search_run(search, &unsized, nullptr), FW_BAD_ARGUMENT);

  const char* space = R"({"space": {"x": [1]}})";
  const auto study = obtain(fw_study_release, fw_study_create, owner, space);
  fw_study* new_study = nullptr;
  EXPECT_NEEDED(fw_study_create, owner, space, &new_study);
  EXPECT_NEEDED(fw_study_ask, study.get(), &buffer);
  EXPECT_NEEDED(fw_study_tell, study.get(), size_t{0}, 1.0);
  EXPECT_NEEDED(fw_study_result, study.get(), &buffer);
}

TEST_F(NullArguments, ToModelsAndBindings) {
  const Model fitted = engine().fit(kLine, kLineSpec);
  const std::string bytes = fitted.bytes();
  const Scratch scratch;
  const std::string path = scratch.write("m.fw", bytes);
  fw_model* model = fitted.handle.get();
  double out[40];
  EXPECT_NEEDED(fw_model_fit, owner, table.get(), spec.c_str(), &new_model, nullptr);
  EXPECT_NEEDED(fw_model_load, owner, path.c_str(), &new_model);
  EXPECT_NEEDED(fw_model_from_bytes, owner, lend(bytes), &new_model);
  EXPECT_NEEDED(fw_model_save, model, path.c_str());
  EXPECT_NEEDED(fw_model_to_bytes, model, &buffer);
  EXPECT_NEEDED(fw_model_describe, model, 0, &buffer);
  EXPECT_NEEDED(fw_model_predict, model, table.get(), FW_VALUES, out, size_t{40});
  EXPECT_NEEDED(fw_model_predict_csv, model, table.get(), nullptr, &buffer, nullptr);
  EXPECT_NEEDED(fw_model_predict_file, model, "absent.csv", nullptr, nullptr, "out.csv", nullptr);
  EXPECT_EQ(fw_model_predict_stream(model, "absent.csv", nullptr, nullptr, nullptr, nullptr,
                                    nullptr, nullptr),
            FW_BAD_ARGUMENT);
  EXPECT_NEEDED(fw_model_score, model, table.get(), nullptr, &buffer, nullptr);
  EXPECT_NEEDED(fw_model_explain, model, table.get(), nullptr, &buffer, nullptr);

  const char* const names[] = {"x", "colour"};
  const fw_cell row[2]{};
  fw_binding* binding = nullptr;
  EXPECT_NEEDED(fw_binding_create, model, names, size_t{2}, &binding);
  EXPECT_NEEDED(fw_binding_predict, bind_columns(fitted, {"x", "colour"}).get(), row, FW_VALUES,
                out, size_t{1});
}

TEST_F(NullArguments, ToFunctionsThatCannotFail) {
  fw_error_release(nullptr);
  fw_buffer_release(nullptr);
  fw_engine_release(nullptr);
  fw_table_release(nullptr);
  fw_builder_release(nullptr);
  fw_search_cancel(nullptr);
  fw_search_release(nullptr);
  fw_units_release(nullptr);
  fw_model_release(nullptr);
  fw_binding_release(nullptr);
  fw_study_release(nullptr);
  EXPECT_STRNE(fw_error_message(nullptr), "");
  EXPECT_STREQ(fw_buffer_data(nullptr), "");
  EXPECT_EQ(fw_model_class_label(nullptr, 0), nullptr);
  EXPECT_EQ(fw_buffer_length(nullptr) + fw_table_rows(nullptr) + fw_units_count(nullptr) +
                fw_units_bytes(nullptr, 0).length + fw_units_affinity(nullptr, 0) +
                fw_model_class_count(nullptr),
            0);
}

TEST(Calls, LeaveEitherAResultOrAnError) {
  fw_buffer* buffer = nullptr;
  fw_error* error = nullptr;
  ASSERT_EQ(fw_json_check(lend("{"), "my text", &buffer, &error), FW_BAD_SPEC);
  const std::shared_ptr<fw_error> failure(error, fw_error_release);
  EXPECT_THAT(fw_error_message(error), HasSubstr("my text"));

  ASSERT_EQ(fw_json_check(lend("[ 1 ]"), "my text", &buffer, &error), FW_OK);
  const std::shared_ptr<fw_buffer> result(buffer, fw_buffer_release);
  EXPECT_STREQ(fw_buffer_data(buffer), "[1]");
  EXPECT_EQ(error, nullptr);

  EXPECT_EQ(fw_json_check(lend("{"), "my text", &buffer, nullptr), FW_BAD_SPEC);
  EXPECT_EQ(buffer, nullptr);
}

TEST(Calls, ReportTheVersions) {
  EXPECT_EQ(fw_abi_version(), FW_ABI_VERSION);
  EXPECT_THAT(fw_version(), ::testing::MatchesRegex("[0-9]+\\.[0-9]+\\.[0-9]+"));
}

}  // namespace
}  // namespace foldwise::testing
