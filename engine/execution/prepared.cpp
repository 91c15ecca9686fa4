#include "engine/execution/prepared.hpp"

#include "engine/execution/fit_failure.hpp"
#include "engine/plugin_host/host/plugin_call.hpp"

namespace foldwise {

PreparedFold::PreparedFold(const Step& estimator, FoldDataPtr data, bool chained,
                           ExecutionContext& execution)
    : chain_(estimator.descriptor->chain), data_(std::move(data)), error_(data_->error) {
  const double start = now();
  for (const Warning& warning : data_->warnings) execution.warn(warning);
  if (error_.empty()) error_ = capture_error([&] { prepare(estimator, chained, execution); });
  warnings_ = execution.warnings();
  if (!error_.empty()) error_ = append_warnings(error_, warnings_);
  seconds_ = now() - start;
}

PreparedFold::~PreparedFold() {
  if (shared_ != nullptr) chain_->release(shared_);
}

void PreparedFold::prepare(const Step& estimator, bool chained, ExecutionContext& execution) {
  const Descriptor& descriptor = *estimator.descriptor;
  bytes_ = data_->bytes();
  evaluation_sets_ = {data_->test};
  if (data_->train_for_scoring) evaluation_sets_.push_back(data_->train_for_scoring);
  if (descriptor.composite != Composite::kNone) return;

  training_.emplace(descriptor, data_->train, data_->targets->train, execution);
  for (FramePtr& set : evaluation_sets_) {
    set = set == data_->train ? training_->x() : validate_input(descriptor, set, execution);
    matrices_.push_back(set->abi());
  }
  if (training_->x() != data_->train)
    bytes_ += training_->x()->bytes() + evaluation_sets_.front()->bytes();
  fold_ = {sizeof(fw_fold), training_->abi(), matrices_.size(), matrices_.data()};
  uses_chain_ = chain_ != nullptr && classes().present.size() != 1;
  if (!uses_chain_ || !chained || chain_->prepare == nullptr) return;

  PluginCallContext call(descriptor.name, execution, 0, &data_->targets->train);
  void* shared_input = nullptr;
  size_t shared_bytes = 0;
  call.check(chain_->prepare(descriptor.component, call.context(), estimator.params->abi(), &fold_,
                             &shared_input, &shared_bytes));
  shared_ = shared_input;
  bytes_ += shared_bytes;
}

}  // namespace foldwise
