// Searches through the C API: callbacks, cancelling, work units, studies and the host's components.
#include <foldwise/sdk/plugin.hpp>
#include <thread>

#include "tests/capi/fixtures.hpp"

namespace foldwise::testing {
namespace {

Json progress_of(const fw_search* search) {
  return json(obtain_text(fw_search_progress, search));
}

TEST(Searches, CallBackOnTheCallersThreadUntilToldToCancel) {
  struct Heard {  // NOLINT(bugprone-exception-escape): a Json only asserts as it moves
    std::thread::id caller = std::this_thread::get_id();
    std::string last;
    std::vector<std::string> codes;
  } heard;
  const fw_callbacks callbacks{sizeof(fw_callbacks), &heard,
                               [](void* user, const char* text) -> int32_t {
                                 auto& to = *static_cast<Heard*>(user);
                                 EXPECT_EQ(std::this_thread::get_id(), to.caller);
                                 to.last = text;
                                 return json(text)["trials_done"] > 0 ? 1 : 0;
                               },
                               [](void* user, const char* code, const char*) {
                                 auto& to = *static_cast<Heard*>(user);
                                 EXPECT_EQ(std::this_thread::get_id(), to.caller);
                                 to.codes.emplace_back(code);
                               }};
  const auto search = engine().create(sample_table("binary"), kEndless);
  check(fw_search_run, search.get(), &callbacks);
  const Json result = json(obtain_text(fw_search_result, search.get()));
  EXPECT_GE(result["best_score"], json(heard.last)["best_score"]);
  std::vector<std::string> codes;
  for (const Json& warning : result["warnings"]) codes.push_back(warning["code"]);
  EXPECT_FALSE(codes.empty());
  EXPECT_EQ(heard.codes, codes);
}

TEST(Searches, ArePolledAndCancelledFromAnotherThread) {
  const auto search = engine().create(sample_table("binary"), kEndless);
  const std::jthread watcher([&] {
    while (progress_of(search.get())["trials_done"] < 3) std::this_thread::yield();
    fw_search_cancel(search.get());
  });
  const Json result = engine().finish(search.get()).result;
  EXPECT_GE(result["trials"].size(), 3);
  EXPECT_GT(result["best_score"], 0.5);
}

TEST(Searches, CancelledBeforeAnyTrialHaveNoResult) {
  const auto search = engine().create(sample_table("binary"), kTuning);
  fw_search_cancel(search.get());
  EXPECT_EQ(fw_search_run(search.get(), nullptr, nullptr), FW_CANCELLED);
  EXPECT_EQ(refusal_of([&] { obtain_text(fw_search_result, search.get()); }).status,
            FW_BAD_ARGUMENT);
}

// Has the workers compute every unit, one at a time and last first, and gives how many there were.
size_t hand_out(fw_search* search, const std::vector<std::shared_ptr<fw_search>>& workers) {
  for (size_t handed = 0;;) {
    const auto units = obtain(fw_units_release, fw_search_take_units, search);
    if (fw_units_count(units.get()) == 0) return handed;
    // The first of several is lost, so must be offered again.
    const size_t lost = fw_units_count(units.get()) > 1 ? 1 : 0;
    for (size_t i = fw_units_count(units.get()); i-- > lost; ++handed) {
      const fw_string unit = fw_units_bytes(units.get(), i);
      fw_search* worker = workers[fw_units_affinity(units.get(), i) % workers.size()].get();
      const auto done = obtain(fw_units_release, fw_search_compute_units, worker, &unit, size_t{1});
      for (int repeat = 0; repeat < 2; ++repeat) {
        check(fw_search_submit_unit, search, unit, fw_units_bytes(done.get(), 0));
      }
    }
  }
}

TEST(WorkUnits, GiveTheLocalResultBitForBit) {
  const std::string csv = sample_table("binary");
  const Engine other(json(R"({"threads": 1, "cache_mb": 0})"));
  for (const Json& spec : {kTuning, with(kTuning, R"({"strategy": "halving", "outer_cv": 2})")}) {
    const auto search = engine().create(csv, spec);
    EXPECT_GT(hand_out(search.get(), {engine().create(csv, spec), other.create(csv, spec)}), 16);
    const Searched remote = engine().finish(search.get());
    const Searched local = engine().run(csv, spec);
    EXPECT_EQ(timeless(remote.result), timeless(local.result));
    EXPECT_EQ(remote.model.bytes(), local.model.bytes());
  }
}

TEST(WorkUnits, AreRefusedByAnotherSearchAndWithAnothersResult) {
  const std::string csv = sample_table("binary");
  const auto search = engine().create(csv, kTuning);
  const auto units = obtain(fw_units_release, fw_search_take_units, search.get());
  const fw_string first = fw_units_bytes(units.get(), 0);
  const auto compute = [&](fw_search* worker) {
    return obtain(fw_units_release, fw_search_compute_units, worker, &first, size_t{1});
  };
  const auto stranger = engine().create(csv, with(kTuning, R"({"seed": 5})"));
  EXPECT_THAT(refusal_of([&] { compute(stranger.get()); }).message, HasSubstr("another spec"));
  EXPECT_EQ(fw_search_submit_unit(search.get(), fw_units_bytes(units.get(), 1),
                                  fw_units_bytes(compute(search.get()).get(), 0), nullptr),
            FW_BAD_ARGUMENT);
  EXPECT_EQ(fw_units_bytes(units.get(), fw_units_count(units.get())).data, nullptr);
}

TEST(Studies, FindTheLeastOfTheCallersObjective) {
  const auto study = obtain(fw_study_release, fw_study_create, engine().get(),
                            R"({"space": {"x": [1, 2, 3, 4]}, "strategy": "grid"})");
  for (Json trial; !(trial = json(obtain_text(fw_study_ask, study.get()))).is_null();) {
    const double x = trial["params"]["x"];
    check(fw_study_tell, study.get(), trial["number"].get<size_t>(), (x - 3) * (x - 3));
  }
  EXPECT_EQ(json(obtain_text(fw_study_result, study.get()))["best_params"], json(R"({"x": 3})"));
  EXPECT_EQ(fw_study_tell(study.get(), 0, 1, nullptr), FW_BAD_ARGUMENT);
}

struct RowCount {
  static constexpr const char* manifest =
      R"({"name": "row_count", "kind": "scorer", "task": "regression", "reads": "values"})";

  static double score(std::span<const double> truth, const fw_predictions& /*predicted*/,
                      std::span<const double> /*weights*/, size_t /*positive*/) {
    return static_cast<double>(truth.size());
  }
};

TEST(HostComponents, BelongToTheEngineThatTheyWereRegisteredWith) {
  const Engine own;
  check(fw_engine_register, own.get(), sdk::plugin<RowCount>("host", "1"));
  const Json spec = with(kLineSpec, R"({"scoring": "row_count"})");
  EXPECT_EQ(own.search(kLine, spec)["best_score"], 40 / 5);
  EXPECT_EQ(json(obtain_text(fw_engine_describe, own.get(), "row_count"))["plugin"], "host");
  EXPECT_EQ(json(obtain_text(fw_engine_check, own.get(), "row_count", "scores"))["passed"], true);
  EXPECT_EQ(
      json(obtain_text(fw_engine_check, own.get(), "row_count", "higher_is_better"))["passed"],
      false);
  EXPECT_EQ(refusal_of([&] { engine().search(kLine, spec); }).status, FW_BAD_SPEC);
}

}  // namespace
}  // namespace foldwise::testing
