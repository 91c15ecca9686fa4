// A search stays responsive while another search, or its own strategy, is blocked.
#include <atomic>
#include <foldwise/sdk/plugin.hpp>
#include <future>
#include <thread>

#include "tests/capi/fixtures.hpp"

namespace foldwise::testing {
namespace {

// The blocking components wait until this is set. A timeout only turns a hang into a failure.
std::atomic<bool> is_released{false};
std::atomic<int> blocked_count{0};
constexpr std::chrono::seconds kHangTimeout{60};

void block_until_released() {
  ++blocked_count;
  blocked_count.notify_all();
  is_released.wait(false);
}

struct BlockingRegressor {
  static constexpr const char* manifest = R"({"name": "BlockingRegressor", "kind": "regressor",
    "params": {"tag": {"type": "int", "default": 0}}})";

  static BlockingRegressor fit(sdk::Params, const sdk::Dataset&, const sdk::Context&) {
    block_until_released();
    return {};
  }
  void predict(const sdk::Matrix& x, const sdk::Predictions& out, const sdk::Context&) const {
    for (size_t row = 0; row < x.rows(); ++row) out.set_value(row, 0);
  }
  template <class Archive>
  void state(Archive&) {}
};

struct BlockingStrategy {
  static constexpr const char* manifest = R"({"name": "blocking", "kind": "strategy"})";

  BlockingStrategy(sdk::Params, const fw_search_info&, const sdk::Context&) {}
  void ask(sdk::Batch&, const sdk::Context&) { block_until_released(); }
  void tell(const fw_observation&) {}
};

class Concurrency : public ::testing::Test {
 protected:
  void start_blocked_search(const Json& spec, int expected_blocked_count) {
    is_released = false;
    blocked_count = 0;
    check(fw_engine_register, engine_.get(),
          sdk::plugin<BlockingRegressor, BlockingStrategy>("blocking", "1"));
    search_ = engine_.create(kLine, spec);
    runner_ = std::jthread([this] { fw_search_run(search_.get(), nullptr, nullptr); });
    for (int count = 0; count < expected_blocked_count; count = blocked_count)
      blocked_count.wait(count);
  }

  // Expects `action` to end while the search is still blocked.
  void expect_completion(const std::function<void()>& action) {
    std::future<void> running = std::async(std::launch::async, action);
    EXPECT_EQ(running.wait_for(kHangTimeout), std::future_status::ready);
    fw_search_cancel(search_.get());
    is_released = true;
    is_released.notify_all();
    running.get();
  }

  Engine engine_{Json{{"threads", 2}, {"oversubscribe", true}}};
  std::shared_ptr<fw_search> search_;
  std::jthread runner_;
};

TEST_F(Concurrency, ASearchAndAPredictionEndWhileAnotherSearchOccupiesEveryThread) {
  start_blocked_search(json(R"({"target": "y", "task": "regression", "drop": ["colour"],
    "pipeline": ["BlockingRegressor"], "space": {"tag": [1, 2, 3]}, "strategy": "grid"})"),
                       2);
  expect_completion([&] {
    const Searched other = engine_.run(kLine, kLineSpec);
    const std::string rows = make_csv("x,colour", 10'000, [](int) { return "3,red"; });
    EXPECT_NEAR(other.model.predict(rows).back(), 17, 1e-3);
  });
}

TEST_F(Concurrency, ProgressDoesNotWaitForTheStrategy) {
  start_blocked_search(with(kLineSpec, R"({"space": {"ridge__alpha": [1, 2]},
    "strategy": "blocking", "budget": {"trials": 2}})"),
                       1);
  expect_completion([&] {
    const Json progress = json(obtain_text(fw_search_progress, search_.get()));
    EXPECT_EQ(progress["phase"], "search");
    EXPECT_EQ(progress["trials_done"], 0);
  });
}

}  // namespace
}  // namespace foldwise::testing
