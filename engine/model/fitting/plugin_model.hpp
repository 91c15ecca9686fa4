// Owns a model that a plugin has made, and saves, loads and describes it.
#pragma once

#include "engine/data/matrix/frame.hpp"
#include "engine/model/fitting/node.hpp"
#include "engine/plugin_host/host/plugin_call.hpp"
#include "engine/plugin_host/registry/registry.hpp"

namespace foldwise {

fw_shape make_shape(const Schema& input, size_t class_count);

class PluginModel {
 public:
  PluginModel(const Descriptor& descriptor, void* model)
      : descriptor_(&descriptor), model_(model, descriptor.state->release) {}

  // Throws FW_BAD_PLUGIN if the plugin is missing or too old, FW_BAD_MODEL if the node is damaged.
  static PluginModel load(const Node& node, bool estimator, const fw_shape& shape,
                          const Registry& registry);

  [[nodiscard]] const Descriptor& descriptor() const { return *descriptor_; }
  [[nodiscard]] const void* get() const { return model_.get(); }
  [[nodiscard]] Node save() const;
  // {"type", "attributes"}
  [[nodiscard]] Json describe() const;

 private:
  const Descriptor* descriptor_;
  std::unique_ptr<void, void (*)(void*)> model_;
};

}  // namespace foldwise
