// Passes a plugin only input that its manifest declares it supports.
#pragma once

#include "engine/data/matrix/frame.hpp"
#include "engine/data/matrix/predictions.hpp"
#include "engine/data/split/targets.hpp"
#include "engine/plugin_host/host/execution_context.hpp"
#include "engine/plugin_host/registry/descriptor.hpp"

namespace foldwise {

// The frame, densified if necessary. Throws, naming the column and a remedy, if it has strings or
// missing values that `component` does not support.
FramePtr validate_input(const Descriptor& component, const FramePtr& x,
                        const ExecutionContext& execution);

// The classes that an estimator was fitted on, among the run's.
struct ClassMap {
  // The decision score of an absent class.
  static constexpr double kAbsentClassScore = std::numeric_limits<float>::lowest();

  [[nodiscard]] bool complete() const { return present.size() == all; }

  // Expands predictions over the present classes to all classes. An absent class is never
  // predicted.
  void expand_predictions(const Predictions& present_predictions,
                          const fw_predictions& all_predictions) const;

  template <class Archive>
  void state(Archive& archive) {
    archive(present, all);
  }

  std::vector<uint32_t> present;
  size_t all = 0;
};

// Training rows as one component receives them. `targets` must outlive it.
class TrainingSet {
 public:
  TrainingSet(const Descriptor& component, const FramePtr& x, const Targets& targets,
              const ExecutionContext& execution);
  TrainingSet(const TrainingSet&) = delete;
  TrainingSet& operator=(const TrainingSet&) = delete;

  [[nodiscard]] const fw_dataset* abi() const { return &dataset_; }
  [[nodiscard]] const FramePtr& x() const { return x_; }
  [[nodiscard]] const ClassMap& classes() const { return classes_; }

 private:
  FramePtr x_;
  ClassMap classes_;
  std::vector<double> remapped_y_;
  std::vector<fw_string> labels_;
  fw_dataset dataset_{};
};

}  // namespace foldwise
