// A fold as one estimator receives it, with the input that its chains share.
#pragma once

#include "engine/execution/fold_data.hpp"
#include "engine/model/fitting/input.hpp"

namespace foldwise {

class PreparedFold {
 public:
  // Unless `chained`, the plugin prepares nothing. A failure is recorded, except for FW_CANCELLED,
  // which is thrown.
  PreparedFold(const Step& estimator, FoldDataPtr data, bool chained, ExecutionContext& execution);
  ~PreparedFold();
  PreparedFold(const PreparedFold&) = delete;
  PreparedFold& operator=(const PreparedFold&) = delete;

  // Whether the plugin's chain interface is to be used.
  [[nodiscard]] bool uses_chain() const { return uses_chain_; }
  [[nodiscard]] const FoldData& data() const { return *data_; }
  [[nodiscard]] const FramePtr& train() const { return training_ ? training_->x() : data_->train; }
  // The test rows, and then the training rows if they are scored.
  [[nodiscard]] const std::vector<FramePtr>& evaluation_sets() const { return evaluation_sets_; }
  [[nodiscard]] const ClassMap& classes() const { return training_->classes(); }
  [[nodiscard]] const fw_fold* fold() const { return &fold_; }
  [[nodiscard]] const void* shared() const { return shared_; }

  [[nodiscard]] const std::string& error() const { return error_; }
  [[nodiscard]] const std::vector<Warning>& warnings() const { return warnings_; }
  [[nodiscard]] double seconds() const { return seconds_; }
  [[nodiscard]] size_t bytes() const { return bytes_; }

 private:
  void prepare(const Step& estimator, bool chained, ExecutionContext& execution);

  const fw_chain* chain_;
  FoldDataPtr data_;
  std::optional<TrainingSet> training_;
  std::vector<FramePtr> evaluation_sets_;
  std::vector<const fw_matrix*> matrices_;
  fw_fold fold_{};
  void* shared_ = nullptr;
  bool uses_chain_ = false;
  std::string error_;
  std::vector<Warning> warnings_;
  double seconds_ = 0;
  size_t bytes_ = 0;
};

}  // namespace foldwise
