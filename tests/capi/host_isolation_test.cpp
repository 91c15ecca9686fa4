// The library shares a process politely: with itself, and with the host's locale, modes and
// streams.
#include <cfenv>
#include <clocale>
#include <csignal>
#include <future>
#include <thread>

#include "tests/capi/fixtures.hpp"

// glibc's newlocale leaks its copy of LOCPATH.
extern "C" FW_EXPORT const char* __lsan_default_suppressions() {
  return "leak:argz_add_sep";
}

namespace foldwise::testing {
namespace {

// All that a search makes, times apart.
std::string tuned_by(const Engine& on) {
  const Searched searched = on.run(sample_table("binary"), kTuning);
  return timeless(searched.result).dump() + searched.model.bytes() +
         searched.model.predict_csv(sample_table("binary"));
}

TEST(Guest, SearchesAtOnceOnOneEngineAndOnSeveralGiveWhatEachGivesAlone) {
  const std::string alone = tuned_by(engine());
  std::vector<std::future<std::string>> running;
  for (int i = 0; i < 3; ++i) {
    running.push_back(std::async(std::launch::async, [] { return tuned_by(engine()); }));
    running.push_back(
        std::async(std::launch::async, [i] { return tuned_by(Engine(Json{{"threads", i + 1}})); }));
  }
  for (auto& search : running) EXPECT_TRUE(search.get() == alone);
}

TEST(Guest, PredictionsDoNotWaitForASearchToEnd) {
  const Model model = engine().fit(kLine, kLineSpec);
  const auto binding = bind_columns(model, {"x", "colour"});
  const std::string many = make_csv("x,colour", 10'000, [](int) { return "3,red"; });
  const auto search = engine().create(sample_table("binary"), kEndless);
  auto running = std::async(std::launch::async, [&] { engine().finish(search.get()); });
  while (json(obtain_text(fw_search_progress, search.get()))["trials_done"] == 0)
    std::this_thread::yield();
  {
    std::vector<std::jthread> callers(3);
    for (std::jthread& caller : callers) {
      caller = std::jthread([&] {
        for (int x = 0; x < 500; ++x) {
          ASSERT_NEAR(predict_row(binding.get(), {{1.0 * x}, {0, lend("blue")}}), 1 + 2 * x, 1e-3);
        }
        EXPECT_NEAR(model.predict(many).back(), 17, 1e-3);
      });
    }
  }
  EXPECT_EQ(running.wait_for(std::chrono::seconds(0)), std::future_status::timeout);
  fw_search_cancel(search.get());
  running.get();
}

TEST(Guest, ACommaDecimalLocaleChangesNothing) {
  const std::string plain = tuned_by(engine());
  const Scratch locales;
  const std::string compile = "localedef -i de_DE -f ISO-8859-1 " + locales.path("de_DE");
  // NOLINTNEXTLINE(bugprone-command-processor): the command holds only paths of the test
  if (std::system(compile.c_str()) != 0) GTEST_SKIP() << "the locales package is not installed";
  setenv("LOCPATH", locales.path().c_str(), 1);
  const std::locale before = std::locale::global(std::locale("de_DE"));
  const std::string german = tuned_by(Engine());
  const Refusal refused = refusal_of(
      [] { engine().search(kLine, with(kLineSpec, R"({"space": {"alpha": [-1234.5]}})")); });
  EXPECT_STREQ(std::localeconv()->decimal_point, ",");
  std::locale::global(before);
  unsetenv("LOCPATH");
  EXPECT_TRUE(german == plain);
  EXPECT_THAT(refused.message, HasSubstr("-1234.5"));
}

TEST(Guest, TheCallersFloatingPointModeIsNeitherUsedNorChanged) {
  const Searched usual = engine().run(kLine, kLineSpec);
  const double expected =
      predict_row(bind_columns(usual.model, {"x", "colour"}).get(), {{0.1}, {}});
  const auto search = engine().create(kLine, kLineSpec);
  std::fesetround(FE_UPWARD);
  const Searched upward = engine().finish(search.get());
  const double found = predict_row(bind_columns(upward.model, {"x", "colour"}).get(), {{0.1}, {}});
  const volatile double one = 1;
  const volatile double above_one = one + 1e-30;
  std::fesetround(FE_TONEAREST);
  const volatile double least = std::numeric_limits<double>::min();
  EXPECT_GT(above_one, 1);
  EXPECT_GT(least / 4, 0);
  EXPECT_EQ(found, expected);
  EXPECT_TRUE(upward.model.bytes() == usual.model.bytes());
}

TEST(Guest, NothingIsPrintedOrWrittenAndNoSignalIsHandled) {
  const auto handlers = [] {
    std::vector<void (*)(int)> all;
    for (int signal = 1; signal < 32; ++signal) {
      struct sigaction action{};
      sigaction(signal, nullptr, &action);
      all.push_back(action.sa_handler);
    }
    return all;
  };
  const auto before = handlers();
  const Scratch folder;
  const std::filesystem::path home = std::filesystem::current_path();
  std::filesystem::current_path(folder.path());
  ::testing::internal::CaptureStdout();
  ::testing::internal::CaptureStderr();
  tuned_by(Engine(Json{{"threads", 1000}}));
  EXPECT_EQ(::testing::internal::GetCapturedStdout() + ::testing::internal::GetCapturedStderr(),
            "");
  std::filesystem::current_path(home);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  EXPECT_EQ(handlers(), before);
}

TEST(Guest, HandlesOutliveWhatTheyWereMadeFrom) {
  std::shared_ptr<fw_search> search = Engine().create(kLine, kLineSpec);
  check(fw_search_run, search.get(), nullptr);
  Model model{nullptr, obtain(fw_model_release, fw_search_model, search.get())};
  search.reset();
  const auto binding = bind_columns(model, {"x", "colour"});
  model.handle.reset();
  EXPECT_NEAR(predict_row(binding.get(), {{3}, {0, lend("red")}}), 17, 1e-4);
}

}  // namespace
}  // namespace foldwise::testing
