// A study of the C API, with a loop that runs it on an objective.
#pragma once

#include "tests/support/client.hpp"

namespace foldwise::testing {

using Loss = std::function<double(const Json& params)>;

class Study {
 public:
  explicit Study(const Json& spec)
      : handle_(obtain(fw_study_release, fw_study_create, engine().get(), spec.dump().c_str())) {}

  // Asks for up to `at_once` trials and tells them last first, until there are no more. Returns
  // the trials in the order asked.
  std::vector<Json> run(const Loss& loss, size_t at_once = 1) {
    std::vector<Json> asked;
    for (;;) {
      const size_t told = asked.size();
      while (asked.size() < told + at_once) {
        Json trial = json(obtain_text(fw_study_ask, handle_.get()));
        if (trial.is_null()) break;
        asked.push_back(std::move(trial));
      }
      if (asked.size() == told) return asked;
      for (size_t i = asked.size(); i-- > told;) {
        check(fw_study_tell, handle_.get(), asked[i]["number"].get<size_t>(),
              loss(asked[i]["params"]));
      }
    }
  }

  [[nodiscard]] Json result() const { return json(obtain_text(fw_study_result, handle_.get())); }

 private:
  std::shared_ptr<fw_study> handle_;
};

inline Json study_spec(const Json& strategy, std::string_view space, size_t trials, int seed = 0) {
  return {{"strategy", strategy},
          {"space", json(space)},
          {"budget", {{"trials", trials}}},
          {"seed", seed}};
}

// The space of `dimensions` numbers x0, x1, ... in [0, 1].
inline std::string unit_cube(int dimensions) {
  Json space;
  for (int d = 0; d < dimensions; ++d) {
    space["x" + std::to_string(d)] = {{"distribution", "uniform"}, {"low", 0}, {"high", 1}};
  }
  return space.dump();
}

// The distance from the point whose every number is 0.3.
inline double cone(const Json& params) {
  double squares = 0;
  for (const Json& value : params) {
    if (value.is_number()) squares += std::pow(value.get<double>() - 0.3, 2);
  }
  return std::sqrt(squares);
}

}  // namespace foldwise::testing
