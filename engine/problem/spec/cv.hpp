// A spec's "cv", "outer_cv" and "holdout", under scikit-learn's names and defaults.
#pragma once

#include "engine/data/split/splitter.hpp"
#include "engine/platform/json/fields.hpp"

namespace foldwise {

struct Cv {
  std::string path;
  Splitter splitter;
  bool needs_groups = false;
  bool needs_classes = false;
};

// `json` is null for the default. `seed` is used if parse_random_state is not set.
Cv parse_cv(const Json* json, const std::string& path, uint32_t seed);
Cv parse_holdout(const Json& json, uint32_t seed);

}  // namespace foldwise
