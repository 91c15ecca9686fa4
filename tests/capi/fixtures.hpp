// The tables and specs that the C API's tests share.
#pragma once

#include "tests/support/client.hpp"

namespace foldwise::testing {

inline fw_string lend(std::string_view text) {
  return {text.data(), text.size()};
}

// Several batches, so that later work depends on earlier results.
inline const Json kTuning = json(R"({"target": "target", "drop": ["weight"],
  "pipeline": [{"type": "StandardScaler"}, {"type": "SVC"}],
  "space": {"C": {"distribution": "loguniform", "low": 0.1, "high": 10},
            "gamma": {"distribution": "loguniform", "low": 0.01, "high": 1}},
  "strategy": "bayes", "budget": {"trials": 16}})");

// It ends only when it is cancelled.
inline const Json kEndless = with(kTuning, R"({"strategy": {"type": "random", "batch_size": 4},
                      "budget": {"trials": null, "seconds": 3600}})");

// y = 1 + 2x, plus 10 where the colour is red.
inline const std::string kLine = make_csv("x,colour,y", 40, [](int i) {
  return std::to_string(i) + (i % 2 == 0 ? ",red," : ",blue,") +
         std::to_string(1 + 2 * i + (i % 2 == 0 ? 10 : 0));
});

inline const Json kLineSpec = json(R"({"target": "y", "task": "regression", "space": {},
  "pipeline": [{"type": "ColumnTransformer", "remainder": "passthrough",
                "transformers": [{"type": "OneHotEncoder", "columns": ["colour"]}]},
               {"type": "Ridge", "alpha": 1e-9}]})");

inline std::shared_ptr<fw_binding> bind_columns(const Model& model,
                                                std::vector<const char*> names) {
  return obtain(fw_binding_release, fw_binding_create, model.handle.get(), names.data(),
                names.size());
}

inline double predict_row(const fw_binding* binding, std::vector<fw_cell> row) {
  double value = 0;
  check(fw_binding_predict, binding, row.data(), FW_VALUES, &value, size_t{1});
  return value;
}

}  // namespace foldwise::testing
