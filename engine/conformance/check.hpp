// A check of one property, and how it fails.
#pragma once

#include <functional>

#include "engine/plugin_host/registry/registry.hpp"

namespace foldwise::conformance {

// A violation of the ABI's contract. A Failure, by contrast, is a call that the component rejected
// with an error, which fails a check only if the check does not catch it.
struct CheckFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class... Args>
void require(bool holds, fmt::format_string<Args...> message, Args&&... args) {
  if (!holds) throw CheckFailure(fmt::format(message, std::forward<Args>(args)...));
}

// Runs `body`, and prefixes `context` to the message of any CheckFailure or Failure.
inline void run_with_context(std::string_view context, const std::function<void()>& body) {
  try {
    body();
  } catch (const std::runtime_error& error) {
    throw CheckFailure(fmt::format("{}: {}", context, error.what()));
  }
}

// Runs `body`. Returns the message if the component rejects the call with a Failure.
inline std::optional<std::string> capture_rejection(const std::function<void()>& body) {
  try {
    body();
    return std::nullopt;
  } catch (const Failure& failure) {
    return failure.what();
  }
}

struct CheckTarget {
  const Descriptor& component;
  const Registry& registry;
};

struct Check {
  const char* name;
  const char* doc;
  void (*run)(const CheckTarget&);
};

// For estimators and transformers.
void add_input_checks(const Descriptor& component, std::vector<Check>& checks);
void add_repeatability_checks(const Descriptor& component, std::vector<Check>& checks);
void add_state_checks(std::vector<Check>& checks);
void add_chain_checks(const Descriptor& component, std::vector<Check>& checks);

void add_strategy_checks(std::vector<Check>& checks);
void add_recipe_checks(std::vector<Check>& checks);
void add_scorer_checks(std::vector<Check>& checks);

}  // namespace foldwise::conformance
