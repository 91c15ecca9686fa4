#include "engine/conformance/learner.hpp"

#include "engine/model/fitting/input.hpp"

namespace foldwise::conformance {
namespace {

constexpr uint64_t kFitSeed = 7;

// Runs one call of the component. Only a fit has training rows, and a seed.
void call_with_options(const CallOptions& options, const Descriptor& component,
                       const Targets* train, uint64_t seed,
                       const std::function<fw_status(const fw_context*)>& function) {
  ExecutionContext execution(nullptr, options.allowance);
  execution.set_deadline(options.deadline);
  const PluginCallContext call(component.name, execution, seed, train);
  fw_context context = *call.context();
  if (options.reverse_tasks) {
    context.parallel_for = [](const fw_context*, size_t count, void (*task)(void*, size_t),
                              void* user) {
      while (count > 0) task(user, --count);
    };
  }
  const fw_status status = function(&context);
  require(status != FW_CANCELLED || execution.should_stop(), "it stopped without being asked to");
  call.check(status);
}

// Receives the results of one chain.
class ChainRecorder {
 public:
  ChainRecorder(std::span<const Setting> settings, const fw_fold& fold, Outputs outputs)
      : entries_(settings.size()) {
    for (const Setting& setting : settings) params_.push_back(setting->abi());
    for (Entry& entry : entries_) {
      for (const fw_matrix* set : std::span(fold.scored, fold.scored_count)) {
        entry.sets.emplace_back(set->rows, fold.train->class_count, outputs);
      }
      for (Predictions& set : entry.sets) entry.abi_buffers.push_back(set.abi());
    }
  }

  fw_members abi() {
    return {sizeof(fw_members),
            this,
            params_.size(),
            params_.data(),
            [](const fw_members* all, size_t member, size_t set) -> const fw_predictions* {
              return &get_entry(all, member).abi_buffers.at(set);
            },
            [](const fw_members*, size_t, const char*, const char*) {},
            [](const fw_members* all, size_t member, const char* error) {
              Entry& entry = get_entry(all, member);
              // The host reads the buffers now, so what is written later must not count.
              entry.finished.push_back(entry.sets);
              if (error != nullptr) entry.error = error;
            }};
  }

  // `rejection` is the error message of the call, if it failed.
  void report(const std::optional<std::string>& rejection,
              std::vector<MemberOutputs>& results) const {
    for (const Entry& entry : entries_) {
      const size_t finish_count = entry.finished.size();
      require(finish_count == 1 || (finish_count == 0 && rejection),
              "a member was finished {} times", finish_count);
      MemberOutputs& member = results.emplace_back();
      member.error = finish_count == 0 ? rejection : entry.error;
      if (member.error) continue;
      for (const Predictions& set : entry.finished.front()) {
        const OutputMatrix set_outputs = to_output_matrix(set);
        member.outputs.insert(member.outputs.end(), set_outputs.begin(), set_outputs.end());
      }
    }
  }

 private:
  struct Entry {
    std::vector<Predictions> sets;
    std::vector<fw_predictions> abi_buffers;
    std::vector<std::vector<Predictions>> finished;
    std::optional<std::string> error;
  };

  static Entry& get_entry(const fw_members* all, size_t member) {
    return static_cast<ChainRecorder*>(all->host)->entries_.at(member);
  }

  std::vector<const fw_value*> params_;
  std::vector<Entry> entries_;
};

}  // namespace

Outputs get_declared_outputs(const Descriptor& component) {
  return {true, component.has_ability(Ability::kProba), component.has_ability(Ability::kDecision)};
}

FittedComponent::FittedComponent(const Descriptor& component, const Params& params,
                                 const Sample& sample, const CallOptions& options)
    : options_(options),
      input_(sample.train->schema()),
      classes_(sample.targets.class_count()),
      training_output_(std::make_unique<OutputCollector>(sample.train->rows())),
      model_(component, fit(component, params, sample)) {}

FittedComponent::FittedComponent(const FittedComponent& original, std::string_view state)
    : input_(original.input_),
      classes_(original.classes_),
      model_(original.component(), load(original.component(), state)) {}

void* FittedComponent::fit(const Descriptor& component, const Params& params,
                           const Sample& sample) {
  const TrainingSet train(component, sample.train, sample.targets, ExecutionContext());
  std::shared_ptr<void> prepared;
  if (const Params* other = options_.prepared_for) {
    void* shared_input = nullptr;
    size_t bytes = 0;
    call_with_options(options_, component, &sample.targets, 0, [&](const fw_context* context) {
      return component.preparer->prepare(component.component, context, other->abi(), train.abi(),
                                         &shared_input, &bytes);
    });
    prepared = {shared_input, component.preparer->release};
  }
  void* model = nullptr;
  call_with_options(options_, component, &sample.targets, kFitSeed, [&](const fw_context* context) {
    if (prepared) {
      return component.preparer->fit_transform(component.component, context, params.abi(),
                                               train.abi(), prepared.get(), training_output_->abi(),
                                               &model);
    }
    if (component.is_estimator()) {
      return component.estimator->fit(component.component, context, params.abi(), train.abi(),
                                      &model);
    }
    return component.transformer->fit_transform(component.component, context, params.abi(),
                                                train.abi(), training_output_->abi(), &model);
  });
  return model;
}

void* FittedComponent::load(const Descriptor& component, std::string_view state) const {
  const fw_shape shape = make_shape(*input_, classes_);
  void* model = nullptr;
  call_with_options(options_, component, nullptr, 0, [&](const fw_context* context) {
    return component.state->load(component.component, context, &shape, component.state->version,
                                 state.data(), state.size(), &model);
  });
  return model;
}

Predictions FittedComponent::predict(const FramePtr& x, Outputs outputs) const {
  Predictions predictions(x->rows(), classes_, outputs);
  const fw_predictions buffers = predictions.abi();
  call_with_options(options_, component(), nullptr, 0, [&](const fw_context* context) {
    return component().estimator->predict(model_.get(), context, x->abi(), &buffers);
  });
  return predictions;
}

OutputMatrix FittedComponent::apply(const FramePtr& x) const {
  if (component().is_estimator())
    return to_output_matrix(predict(x, get_declared_outputs(component())));
  const std::vector<fw_kind> kinds = output_kinds();
  OutputCollector collector(x->rows());
  call_with_options(options_, component(), nullptr, 0, [&](const fw_context* context) {
    return component().transformer->transform(model_.get(), context, x->abi(), collector.abi());
  });
  return collector.to_matrix(kinds);
}

std::vector<fw_kind> FittedComponent::output_kinds() const {
  const fw_shape shape = make_shape(*input_, classes_);
  std::vector<fw_kind> kinds;
  const auto add = [](void* sink, fw_string, fw_kind kind) {
    static_cast<std::vector<fw_kind>*>(sink)->push_back(kind);
  };
  call_with_options(options_, component(), nullptr, 0, [&](const fw_context* context) {
    return component().transformer->columns(model_.get(), context, &shape, add, &kinds);
  });
  return kinds;
}

std::vector<MemberOutputs> fit_chains(const Descriptor& component,
                                      const std::vector<Setting>& settings, const Sample& sample,
                                      const CallOptions& options) {
  const fw_chain& chain = *component.chain;
  const TrainingSet train(component, sample.train, sample.targets, ExecutionContext());
  const std::array scored{sample.test->abi(), train.abi()->x};
  const fw_fold fold{sizeof(fw_fold), train.abi(), scored.size(), scored.data()};
  void* shared_input = nullptr;
  if (chain.prepare != nullptr) {
    size_t bytes = 0;
    const auto rejection = capture_rejection([&] {
      call_with_options(options, component, &sample.targets, 0, [&](const fw_context* context) {
        return chain.prepare(component.component, context, settings.front()->abi(), &fold,
                             &shared_input, &bytes);
      });
    });
    if (rejection) return {settings.size(), MemberOutputs{{}, rejection}};
  }
  const std::unique_ptr<void, void (*)(void*)> prepared(shared_input, chain.release);

  std::vector<MemberOutputs> results;
  for (auto first = settings.begin(); first != settings.end();) {
    const auto last = std::find_if(first, settings.end(), [&](const Setting& other) {
      return other->chain_key() != (*first)->chain_key();
    });
    ChainRecorder recorder({first, last}, fold, get_declared_outputs(component));
    const fw_members members = recorder.abi();
    const auto rejection = capture_rejection([&] {
      call_with_options(
          options, component, &sample.targets, kFitSeed, [&](const fw_context* context) {
            return chain.fit(component.component, context, &fold, prepared.get(), &members);
          });
    });
    recorder.report(rejection, results);
    first = last;
  }
  return results;
}

}  // namespace foldwise::conformance
