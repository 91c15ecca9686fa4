// Runs plugin transformers, and checks what they produce.
#include <algorithm>
#include <cmath>

#include "engine/data/matrix/slice.hpp"
#include "engine/model/fitting/input.hpp"
#include "engine/model/fitting/layout.hpp"
#include "engine/model/fitting/plugin_model.hpp"

namespace foldwise {
namespace {

// The storage that a transformer writes to.
class OutputReceiver {
 public:
  OutputReceiver(PluginCallContext& call, const Frame& input) : call_(call), input_(input) {}
  OutputReceiver(const OutputReceiver&) = delete;
  OutputReceiver& operator=(const OutputReceiver&) = delete;

  [[nodiscard]] const fw_output* abi() const { return &output_; }

  FramePtr finish(const std::string& component, SchemaPtr schema) {
    if (!buffer_.values || buffer_.cols != schema->cols() || !is_sparse_valid() ||
        !are_strings_valid(*schema)) {
      fail(FW_BAD_PLUGIN, "{}: its output does not match the columns that it declares", component);
    }
    const size_t stored =
        buffer_.row_starts ? buffer_.row_starts[buffer_.rows] : buffer_.rows * buffer_.cols;
    const ValueScan found = scan_values({buffer_.values.get(), stored});
    if (const auto at = found.out_of_range) {
      fail(FW_BAD_DATA, "{} made the value {:g} in the column \"{}\", which is too large to use",
           component, buffer_.values[*at],
           schema->name(buffer_.row_starts ? buffer_.indices[*at] : *at / buffer_.rows));
    }
    return std::make_shared<Frame>(std::move(schema), std::move(buffer_), found.missing);
  }

 private:
  static OutputReceiver& from_abi(const fw_output* output) {
    return *static_cast<OutputReceiver*>(output->host);
  }

  static fw_status dense(const fw_output* output, size_t cols, double** values) {
    OutputReceiver& self = from_abi(output);
    return self.call_.run_service([&] {
      self.call_.execution().check_allocation(self.input_.rows() * cols * sizeof(double));
      self.buffer_ = MatrixBuffer::dense(self.input_.rows(), cols);
      *values = self.buffer_.values.get();
    });
  }

  static fw_status sparse(const fw_output* output, size_t cols, size_t entries, double** values,
                          int64_t** row_starts, int32_t** indices) {
    OutputReceiver& self = from_abi(output);
    return self.call_.run_service([&] {
      self.call_.execution().check_allocation(entries * (sizeof(double) + sizeof(int32_t)));
      self.buffer_ = MatrixBuffer::sparse(self.input_.rows(), cols, entries);
      self.entries_ = entries;
      *values = self.buffer_.values.get();
      *row_starts = self.buffer_.row_starts.get();
      *indices = self.buffer_.indices.get();
    });
  }

  static fw_status levels(const fw_output* output, size_t col, const fw_string* strings,
                          size_t count) {
    OutputReceiver& self = from_abi(output);
    return self.call_.run_service([&] {
      if (col >= self.buffer_.cols) fail(FW_BAD_PLUGIN, "it gave strings for no column");
      // Strings that are passed through need no copy.
      LevelsPtr column_levels = col < self.input_.cols() ? self.input_.levels(col) : nullptr;
      if (!column_levels || column_levels->strings.data() != strings ||
          column_levels->strings.size() != count) {
        std::vector<std::string> copies(count);
        std::transform(strings, strings + count, copies.begin(), sdk::view);
        column_levels = Levels::own(std::move(copies));
      }
      const std::lock_guard lock(self.mutex_);
      self.buffer_.set_levels(col, std::move(column_levels));
    });
  }

  [[nodiscard]] bool is_sparse_valid() const {
    const int64_t* starts = buffer_.row_starts.get();
    return starts == nullptr ||
           (starts[0] == 0 && std::is_sorted(starts, starts + buffer_.rows + 1) &&
            static_cast<size_t>(starts[buffer_.rows]) <= entries_);
  }

  [[nodiscard]] bool are_strings_valid(const Schema& schema) const {
    if (!schema.first_string_column()) return true;
    if (buffer_.row_starts) return false;
    for (size_t col = 0; col < buffer_.cols; ++col) {
      if (!sdk::holds_strings(schema.kind(col))) continue;
      const bool has_levels = !buffer_.levels.empty() && buffer_.levels[col];
      const auto count = static_cast<double>(has_levels ? buffer_.levels[col]->strings.size() : 0);
      if (std::any_of(buffer_.column(col), buffer_.column(col + 1),
                      [&](double code) { return code < 0 || code >= count; })) {
        return false;
      }
    }
    return true;
  }

  PluginCallContext& call_;
  const Frame& input_;
  MatrixBuffer buffer_;
  size_t entries_ = 0;
  std::mutex mutex_;
  fw_output output_{sizeof(fw_output), this, dense, sparse, levels};
};

SchemaPtr query_output_schema(const PluginModel& model, const fw_shape& input) {
  struct Collected {
    Schema::Builder builder;
    fw_status status = FW_OK;
  } collected;
  const auto add = [](void* sink, fw_string name, fw_kind kind) {
    auto& to = *static_cast<Collected*>(sink);
    if (kind < FW_KIND_NUMBER || kind > FW_KIND_DATE) to.status = FW_BAD_PLUGIN;
    sdk::guard([&] { to.builder.add(sdk::view(name), kind); },
               [&](fw_status status, const char*) { to.status = status; });
  };
  ExecutionContext execution;
  PluginCallContext call(model.descriptor().name, execution);
  call.check(model.descriptor().transformer->columns(model.get(), call.context(), &input, add,
                                                     &collected));
  call.check(collected.status);
  return collected.builder.build();
}

class PluginTransform : public Transform {
 public:
  PluginTransform(PluginModel model, const fw_shape& input)
      : Transform(query_output_schema(model, input)), model_(std::move(model)) {}

  [[nodiscard]] FramePtr apply(std::span<const FramePtr> inputs,
                               ExecutionContext& execution) const override {
    const Descriptor& descriptor = model_.descriptor();
    const FramePtr x = validate_input(descriptor, inputs.front(), execution);
    PluginCallContext call(descriptor.name, execution);
    OutputReceiver receiver(call, *x);
    call.check(
        descriptor.transformer->transform(model_.get(), call.context(), x->abi(), receiver.abi()));
    return receiver.finish(descriptor.name, schema());
  }

  void visit_components(const ComponentVisitor& visit) const override { visit(model_); }

  [[nodiscard]] Node save() const override { return model_.save(); }
  [[nodiscard]] Json describe() const override { return model_.describe(); }

 private:
  PluginModel model_;
};

FitTransformResult fit_plugin_transform(const Step& step, const FramePtr& x, const Targets& targets,
                                        uint64_t fold_seed, ExecutionContext& execution,
                                        const void* prepared) {
  const Descriptor& descriptor = *step.descriptor;
  const TrainingSet train(descriptor, x, targets, execution);
  PluginCallContext call(descriptor.name, execution, step.seed(fold_seed), &targets);
  OutputReceiver receiver(call, *train.x());
  void* model = nullptr;
  const fw_value* params = step.params->abi();
  call.check(prepared != nullptr
                 ? descriptor.preparer->fit_transform(descriptor.component, call.context(), params,
                                                      train.abi(), prepared, receiver.abi(), &model)
                 : descriptor.transformer->fit_transform(descriptor.component, call.context(),
                                                         params, train.abi(), receiver.abi(),
                                                         &model));
  auto fitted = std::make_unique<PluginTransform>(PluginModel(descriptor, model),
                                                  make_shape(*x->schema(), targets.class_count()));
  FramePtr transformed = receiver.finish(descriptor.name, fitted->schema());
  return {std::move(fitted), std::move(transformed)};
}

}  // namespace

Preparation prepare_transformer(const Step& step, const FramePtr& x, const Targets& targets,
                                ExecutionContext& execution) {
  if (x->cols() == 0) return {};
  const Descriptor& descriptor = *step.descriptor;
  const TrainingSet train(descriptor, x, targets, execution);
  PluginCallContext call(descriptor.name, execution, 0, &targets);
  void* shared_data = nullptr;
  size_t bytes = 0;
  call.check(descriptor.preparer->prepare(descriptor.component, call.context(), step.params->abi(),
                                          train.abi(), &shared_data, &bytes));
  return {{shared_data, descriptor.preparer->release}, bytes};
}

FitTransformResult fit_transform(const Op& op, std::span<const FramePtr> inputs,
                                 const Targets& targets, uint64_t fold_seed,
                                 ExecutionContext& execution, const void* prepared) {
  // As in scikit-learn, a transformer whose branch has no columns is skipped.
  if (op.kind == Op::Kind::kApply && inputs.front()->cols() > 0) {
    return fit_plugin_transform(*op.step, inputs.front(), targets, fold_seed, execution, prepared);
  }
  auto fitted =
      op.kind == Op::Kind::kJoin ? fit_join(op, inputs) : fit_select(op, *inputs.front()->schema());
  FramePtr train = fitted->apply(inputs, execution);
  return {std::move(fitted), std::move(train)};
}

std::unique_ptr<const Transform> load_transform(const Node& node, std::span<const SchemaPtr> inputs,
                                                size_t class_count, const Registry& registry) {
  if (auto layout = load_layout(node, inputs)) return layout;
  const fw_shape shape = make_shape(*inputs.front(), class_count);
  return std::make_unique<PluginTransform>(PluginModel::load(node, false, shape, registry), shape);
}

}  // namespace foldwise
