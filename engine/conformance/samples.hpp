// Synthetic rows in each layout that a component may receive.
#pragma once

#include "engine/data/matrix/frame.hpp"
#include "engine/data/split/targets.hpp"
#include "engine/plugin_host/registry/descriptor.hpp"

namespace foldwise::conformance {

struct SampleConfig {
  [[nodiscard]] std::string describe() const;

  fw_kind kind = FW_KIND_NUMBER;  // of every column
  size_t cols = 12;
  size_t classes = 0;
  size_t rows = 60;
  bool sparse = false;
  bool missing = false;
  bool constant = false;
};

// Numbers and targets are never negative, since some models take only counts.
struct Sample {
  explicit Sample(const SampleConfig& requested);

  SampleConfig config;
  FramePtr train;
  Targets targets;
  FramePtr test;
};

// The configs that the kind and abilities of `component` allow. It need not accept them all: a
// vectorizer rejects numbers.
std::vector<SampleConfig> list_sample_configs(const Descriptor& component);

}  // namespace foldwise::conformance
