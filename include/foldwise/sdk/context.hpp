// The host's services for one call: threads, splits, stop checks and warnings.
#pragma once

#include <foldwise/plugin.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <foldwise/sdk/failure.hpp>
#include <span>
#include <string>
#include <vector>

namespace foldwise::sdk {

struct Split {
  std::span<const int32_t> train;
  std::span<const int32_t> test;
};

class Context {
 public:
  explicit Context(const fw_context& context) : context_(&context) {}

  [[nodiscard]] uint64_t seed() const { return context_->seed; }
  [[nodiscard]] size_t memory_allowance() const { return context_->memory_allowance; }
  void add_work(double work) const { context_->add_work(context_, work); }
  void warn(const char* code, const std::string& message) const {
    context_->warn(context_, code, message.c_str());
  }

  // Throws once the host wants the call to end.
  void check_stop() const {
    if (context_->should_stop(context_) != 0) throw Failure(FW_CANCELLED, "stopped");
  }

  // Runs task(0) to task(count - 1) on the host's threads, and rethrows the first exception.
  template <class Task>
  void parallel_for(size_t count, const Task& task) const {
    if (count == 1) return task(size_t{0});
    struct Loop {
      const Task* task;
      std::atomic<bool> failed{false};
      std::exception_ptr error{};
    } loop{&task};
    const auto run = [](void* user, size_t index) {
      auto& state = *static_cast<Loop*>(user);
      try {
        if (!state.failed.load(std::memory_order_relaxed)) (*state.task)(index);
      } catch (...) {
        if (!state.failed.exchange(true)) state.error = std::current_exception();
      }
    };
    context_->parallel_for(context_, count, run, &loop);
    if (loop.error) std::rethrow_exception(loop.error);
  }

  // Runs task(begin, end) over blocks of `block` items. The blocks do not depend on the number of
  // threads, so neither do sums that are combined block by block.
  template <class Task>
  void parallel_blocks(size_t count, size_t block, const Task& task) const {
    parallel_for((count + block - 1) / block,
                 [&](size_t index) { task(index * block, std::min(count, (index + 1) * block)); });
  }

  // Sets aside a share of the training rows, as for early stopping.
  [[nodiscard]] Split holdout(double test_fraction, bool stratify = true) const {
    return split({sizeof(fw_split_request), 1, test_fraction, stratify ? 1 : 0, 1}).front();
  }

  // Divides the training rows into folds, as for cross-fitting.
  [[nodiscard]] std::vector<Split> folds(uint32_t count, bool stratify, bool shuffle) const {
    return split({sizeof(fw_split_request), count, 0.0, stratify ? 1 : 0, shuffle ? 1 : 0});
  }

 private:
  [[nodiscard]] std::vector<Split> split(const fw_split_request& request) const {
    const fw_split* raw = nullptr;
    const fw_status status = context_->split(context_, &request, &raw);
    if (status != FW_OK) throw Failure(status, "the training rows cannot be split");
    std::vector<Split> splits;
    for (const fw_split& part : std::span(raw, request.folds)) {
      splits.push_back({{part.train, part.train_count}, {part.test, part.test_count}});
    }
    return splits;
  }

  const fw_context* context_;
};

// Runs body(Context) at the ABI's edge, where no exception may pass.
template <class Body>
fw_status serve(const fw_context* context, Body&& body) noexcept {
  return guard([&] { body(Context(*context)); },
               [&](fw_status, const char* message) { context->fail(context, message); });
}

}  // namespace foldwise::sdk
