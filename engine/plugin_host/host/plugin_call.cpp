#include "engine/plugin_host/host/plugin_call.hpp"

#include "engine/data/split/splitter.hpp"
#include "engine/platform/parallel/threads.hpp"

namespace foldwise {
namespace {

// Sorts distinct rows below `count`, in linear time.
void sort_rows(Rows& rows, size_t count) {
  std::vector<bool> present(count);
  for (const int32_t row : rows) present[row] = true;
  rows.clear();
  for (size_t row = 0; row < count; ++row) {
    if (present[row]) rows.push_back(static_cast<int32_t>(row));
  }
}

}  // namespace

PluginCallContext::PluginCallContext(std::string_view component, ExecutionContext& execution,
                                     uint64_t seed, const Targets* train)
    : context_{
          .size = sizeof(fw_context),
          .host = this,
          .seed = seed,
          .memory_allowance = execution.allowance(),
          .should_stop = [](const fw_context* context) -> int32_t {
            return from_abi(context).execution_.should_stop() ? 1 : 0;
          },
          .parallel_for =
              [](const fw_context*, size_t count, void (*task)(void*, size_t), void* user) {
                parallel_for_isolated(count, [=](size_t index) { task(user, index); });
              },
          .split =
              [](const fw_context* context, const fw_split_request* request, const fw_split** out) {
                return from_abi(context).run_service(
                    [&] { *out = from_abi(context).split(*request); });
              },
          .add_work = [](const fw_context* context,
                         double work) { from_abi(context).execution_.add_work(work); },
          .warn =
              [](const fw_context* context, const char* code, const char* message) {
                PluginCallContext& call = from_abi(context);
                call.run_service([&] {
                  call.execution_.warn({code, fmt::format("{}: {}", call.component_, message)});
                });
              },
          .fail = [](const fw_context* context,
                     const char* message) { from_abi(context).set_error_message(message); },
      },
      component_(component),
      execution_(execution),
      train_(train) {}

void PluginCallContext::check(fw_status status) const {
  if (status == FW_OK) return;
  if (status == FW_CANCELLED) execution_.rethrow_memory_error();
  fail(status > FW_OK && status <= FW_INTERNAL_ERROR ? status : FW_FIT_FAILED, "{}: {}", component_,
       error_message_.empty() ? "it failed and gave no reason" : error_message_);
}

void PluginCallContext::set_error_message(const char* message) noexcept {
  const std::lock_guard lock(mutex_);
  sdk::guard(
      [&] {
        if (error_message_.empty() && message != nullptr) error_message_ = message;
      },
      [](fw_status, const char*) {});
}

const fw_split* PluginCallContext::split(const fw_split_request& request) {
  const bool is_single_split = request.folds == 1;
  if (train_ == nullptr || request.folds == 0 ||
      (is_single_split && !(request.test_fraction > 0 && request.test_fraction < 1))) {
    fail(FW_BAD_PLUGIN, "it asked for a split that makes no sense");
  }
  Splitter splitter{
      .scheme = is_single_split ? Splitter::Scheme::kShuffles : Splitter::Scheme::kFolds,
      .count = request.folds,
      .stratify = request.stratify != 0,
      .shuffle = request.shuffle != 0,
      .seed = static_cast<uint32_t>(context_.seed),
  };
  if (is_single_split) splitter.test_size = SplitSize{request.test_fraction};
  std::vector<Split> splits = splitter.split(*train_);
  std::vector<fw_split> abi_splits;
  for (Split& split : splits) {
    sort_rows(split.train, train_->rows());
    sort_rows(split.test, train_->rows());
    abi_splits.push_back(
        {split.train.data(), split.train.size(), split.test.data(), split.test.size()});
  }
  const std::lock_guard lock(mutex_);
  return splits_.emplace_front(std::move(splits), std::move(abi_splits)).second.data();
}

}  // namespace foldwise
