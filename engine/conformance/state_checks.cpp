// Checks of saving and loading.
#include <sys/mman.h>
#include <unistd.h>

#include <foldwise/sdk/random.hpp>

#include "engine/conformance/cases.hpp"

namespace foldwise::conformance {
namespace {

// Stores bytes directly before a guard page, so that reading past their end always crashes.
class GuardedBuffer {
 public:
  explicit GuardedBuffer(size_t capacity)
      : page_size_(static_cast<size_t>(sysconf(_SC_PAGESIZE))),
        capacity_((capacity / page_size_ + 1) * page_size_) {
    void* pages =
        mmap(nullptr, capacity_ + page_size_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages, capacity_, PROT_READ | PROT_WRITE) != 0) {
      throw std::bad_alloc();
    }
    start_ = static_cast<char*>(pages);
  }
  ~GuardedBuffer() { munmap(start_, capacity_ + page_size_); }
  GuardedBuffer(const GuardedBuffer&) = delete;
  GuardedBuffer& operator=(const GuardedBuffer&) = delete;

  std::span<char> store(std::string_view bytes) {
    const std::span<char> stored(start_ + capacity_ - bytes.size(), bytes.size());
    std::copy(bytes.begin(), bytes.end(), stored.begin());
    return stored;
  }

 private:
  size_t page_size_;
  size_t capacity_;
  char* start_ = nullptr;
};

void survives_save_and_load(const CheckTarget& target) {
  for_each_case(target.component, Coverage::kChoices, [](const TestCase& test_case) {
    std::string state = test_case.fitted.save();
    const FittedComponent loaded(test_case.fitted, state);
    // Overwrites the state, which the loaded model must not keep pointing into.
    std::fill(state.begin(), state.end(), '\xff');
    require_same(test_case.outputs, loaded.apply(test_case.sample.test), kExactTolerance,
                 "after loading");
    require(loaded.save() == test_case.fitted.save(), "a loaded model saves other bytes");
  });
}

void refuses_truncated_state(const CheckTarget& target) {
  for_each_case(target.component, Coverage::kDefaults, [](const TestCase& test_case) {
    const std::string state = test_case.fitted.save();
    GuardedBuffer guarded_buffer(state.size());
    // Steps are single bytes near both ends, and longer between.
    for (size_t length = 0; length < state.size();
         length += 1 + std::min(length, state.size() - length) / 4) {
      const std::span<char> stored =
          guarded_buffer.store(std::string_view(state).substr(0, length));
      const auto load = [&] {
        const FittedComponent unused(test_case.fitted, {stored.data(), stored.size()});
      };
      require(capture_rejection(load).has_value(), "it loads the first {} of {} bytes", length,
              state.size());
    }
  });
}

// Any output or an error is acceptable: this check fails only by a crash or a hang.
void damaged_state_is_safe(const CheckTarget& target) {
  static constexpr size_t kAttempts = 120;
  for_each_case(target.component, Coverage::kDefaults, [](const TestCase& test_case) {
    const std::string state = test_case.fitted.save();
    GuardedBuffer guarded_buffer(state.size());
    sdk::Random random(state.size());
    for (size_t attempt = 0; attempt < std::min(kAttempts, 2 * state.size()); ++attempt) {
      const std::span<char> stored = guarded_buffer.store(state);
      // Sizes and counts tend to come first.
      const size_t offset = attempt % 2 == 0 ? attempt / 2 : random.below(stored.size());
      stored[offset] = static_cast<char>(stored[offset] ^ (1 + random.below(255)));
      sdk::guard(
          [&] {
            const FittedComponent loaded(test_case.fitted, {stored.data(), stored.size()});
            static_cast<void>(loaded.apply(test_case.sample.test));
          },
          [](fw_status, const char*) {});
    }
  });
}

}  // namespace

void add_state_checks(std::vector<Check>& checks) {
  checks.insert(
      checks.end(),
      {{"survives_save_and_load", "A loaded model gives, and saves, the same bits.",
        survives_save_and_load},
       {"refuses_truncated_state", "Stored state that is cut short is refused, and not read past.",
        refuses_truncated_state},
       {"damaged_state_is_safe", "Stored state with a wrong byte is refused, or is safe to use.",
        damaged_state_is_safe}});
}

}  // namespace foldwise::conformance
