// An engine with the stub plugin, and the tables and checks that the engine's tests share.
#pragma once

#include <foldwise/sdk/random.hpp>
#include <set>

#include "tests/support/client.hpp"
#include "tests/support/probe.hpp"

namespace foldwise::testing {

using Numbers = std::vector<double>;
using Texts = std::vector<std::string>;

inline std::string stub_file(const std::string& name) {
  return FOLDWISE_BUILD_DIR "/tests/support/stub_plugins/" + name + ".so";
}

// It has one thread, so probes meet the folds in order.
inline const Engine& stub_engine() {
  static const Engine shared(Json{{"plugins", stub_file("stubs")}, {"threads", 1}});
  return shared;
}

// A spec that predicts "y" with one estimator, as written unless `changes` give a space.
inline Json spec_for(const std::string& estimator, std::string_view changes = "{}") {
  return with(json(R"({"target": "y", "space": {}, "pipeline": [{"type": ")" + estimator + "\"}]}"),
              changes);
}

// A CSV table of numbers: the header, then row(0) to row(count - 1).
inline std::string table_of(const std::string& header, int count,
                            const std::function<Numbers(int)>& row) {
  return make_csv(header, count, [&](int i) {
    const std::string list = Json(row(i)).dump();
    return list.substr(1, list.size() - 2);
  });
}

// Both "x" and "y" are the row's number.
inline std::string counting(int count) {
  return table_of("x,y", count, [](int i) { return Numbers(2, i); });
}

// One member of each of the result's trials; "/params/C" reaches deeper.
inline Json each_trial(const Json& result, const std::string& pointer) {
  Json all = Json::array();
  for (const Json& trial : result["trials"]) all.push_back(trial[Json::json_pointer(pointer)]);
  return all;
}

inline std::set<double> set_of(const Numbers& values) {
  return {values.begin(), values.end()};
}

inline bool disjoint(const Numbers& a, const Numbers& b) {
  return std::find_first_of(a.begin(), a.end(), b.begin(), b.end()) == a.end();
}

inline ::testing::AssertionResult refused(fw_status status, const Texts& phrases,
                                          const std::function<void()>& action) {
  const Refusal refusal = refusal_of(action);
  const auto said = [&](const std::string& phrase) {
    return refusal.message.find(phrase) != std::string::npos;
  };
  return ::testing::AssertionResult(refusal.status == status &&
                                    std::all_of(phrases.begin(), phrases.end(), said))
         << "status " << refusal.status << ": " << refusal.message;
}

// The search is refused when it is made, and so before any fit.
inline ::testing::AssertionResult refused_at_once(fw_status status, const Texts& phrases,
                                                  const std::string& csv, const Json& spec) {
  return refused(status, phrases, [&] { static_cast<void>(stub_engine().create(csv, spec)); });
}

}  // namespace foldwise::testing
