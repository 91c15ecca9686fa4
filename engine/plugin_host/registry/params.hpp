// A component's complete parameters, in the form that crosses the plugin ABI.
#pragma once

#include <forward_list>
#include <vector>

#include "engine/platform/json/digest.hpp"
#include "engine/plugin_host/registry/descriptor.hpp"

namespace foldwise {

// Parameters that are unspecified, inert or inactive take their defaults, so candidates that must
// produce the same fit have equal keys.
class Params {
 public:
  // `specified_params` is an object whose members have passed Descriptor::check.
  Params(const Descriptor& descriptor, Json specified_params);
  Params(const Params&) = delete;
  Params& operator=(const Params&) = delete;

  [[nodiscard]] const Json& specified() const { return specified_; }
  [[nodiscard]] const Json& operator[](std::string_view name) const;
  [[nodiscard]] bool is_active(size_t index) const;
  [[nodiscard]] const fw_value* abi() const { return &object_; }

  // Digests of the parameters that affect the prepared input; of those that the fits of one chain
  // share; and of all parameters.
  [[nodiscard]] Digest prepare_key() const { return prepare_key_; }
  [[nodiscard]] Digest chain_key() const { return chain_key_; }
  [[nodiscard]] Digest key() const { return key_; }

 private:
  fw_value convert_to_abi(const Json& json);

  const Descriptor& descriptor_;
  Json specified_;
  std::vector<const Json*> values_;
  std::forward_list<std::vector<fw_value>> items_;
  std::forward_list<std::vector<fw_string>> keys_;
  fw_value object_{};
  Digest prepare_key_;
  Digest chain_key_;
  Digest key_;
};

}  // namespace foldwise
