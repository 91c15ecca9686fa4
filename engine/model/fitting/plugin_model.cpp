#include "engine/model/fitting/plugin_model.hpp"

#include "engine/platform/parallel/huge_pages.hpp"

namespace foldwise {
namespace {

// The destination of a plugin's callback. A failure is stored in `status` until the plugin returns.
template <class Target>
struct Sink {
  template <class Write>
  static void run_service(void* sink, Write&& write) {
    auto& self = *static_cast<Sink*>(sink);
    if (self.status == FW_OK) self.status = self.call.run_service([&] { write(self.target); });
  }

  PluginCallContext& call;
  Target& target;
  fw_status status = FW_OK;
};

// Grows `state` in large steps, so that it faults in huge pages. Unwritten capacity costs nothing.
void grow_capacity(std::string& state, size_t extra_bytes) {
  std::string larger;
  reserve_large(larger, state.empty() ? extra_bytes : 3 * (state.size() + extra_bytes));
  state = std::move(larger += state);
}

Json matrix_to_json(const double* values, size_t rows, size_t cols) {
  Json all = Json::array();
  for (size_t row = 0; row < rows; ++row) {
    all.push_back(std::vector<double>(values + row * cols, values + (row + 1) * cols));
  }
  return rows == 1 ? all.front() : all;
}

}  // namespace

fw_shape make_shape(const Schema& input, size_t class_count) {
  return {sizeof(fw_shape), input.cols(), input.columns().data(), class_count};
}

PluginModel PluginModel::load(const Node& node, bool estimator, const fw_shape& shape,
                              const Registry& registry) {
  if (node.plugin.empty()) {
    fail(FW_BAD_MODEL, "it has a part of the unknown type \"{}\", version {}", node.type,
         node.version);
  }
  const Descriptor* descriptor = registry.find(node.type);
  if (descriptor == nullptr || descriptor->plugin != node.plugin) {
    fail(FW_BAD_PLUGIN,
         "the model needs {} from the plugin \"{}\", which is not loaded; give its path with "
         "--plugin or FOLDWISE_PLUGIN_PATH",
         node.type, node.plugin);
  }
  sdk::require_state(estimator ? descriptor->estimator != nullptr
                               : descriptor->transformer != nullptr);
  if (node.version > descriptor->state->version) {
    fail(FW_BAD_PLUGIN,
         "the model's {} has state version {}, but the plugin \"{}\" reads only up to {}; upgrade "
         "it",
         node.type, node.version, node.plugin, descriptor->state->version);
  }
  ExecutionContext execution;
  PluginCallContext call(descriptor->name, execution);
  void* model = nullptr;
  const fw_status status =
      descriptor->state->load(descriptor->component, call.context(), &shape, node.version,
                              node.bytes().data(), node.bytes().size(), &model);
  call.check(status == FW_OK ? FW_OK : FW_BAD_MODEL);
  return {*descriptor, model};
}

Node PluginModel::save() const {
  Node node{descriptor_->name, descriptor_->plugin, descriptor_->state->version, {}, {}};
  ExecutionContext execution;
  PluginCallContext call(descriptor_->name, execution);
  Sink<std::string> sink{call, node.state};
  const auto write = [](void* to, const void* bytes, size_t length) {
    Sink<std::string>::run_service(to, [&](std::string& state) {
      if (state.size() + length > state.capacity()) grow_capacity(state, length);
      state.append(static_cast<const char*>(bytes), length);
    });
  };
  call.check(descriptor_->state->save(get(), call.context(), write, &sink));
  call.check(sink.status);
  return node;
}

Json PluginModel::describe() const {
  Json attributes = Json::object();
  if (descriptor_->attributes != nullptr) {
    ExecutionContext execution;
    PluginCallContext call(descriptor_->name, execution);
    Sink<Json> sink{call, attributes};
    const auto add = [](void* to, const char* name, const double* values, size_t rows,
                        size_t cols) {
      Sink<Json>::run_service(to,
                              [&](Json& all) { all[name] = matrix_to_json(values, rows, cols); });
    };
    call.check(descriptor_->attributes->list(get(), call.context(), add, &sink));
    call.check(sink.status);
  }
  return {{"type", descriptor_->name}, {"attributes", std::move(attributes)}};
}

}  // namespace foldwise
