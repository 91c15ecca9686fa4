#include "engine/plugin_host/registry/params.hpp"

#include <algorithm>
#include <foldwise/sdk/value.hpp>

namespace foldwise {

Params::Params(const Descriptor& descriptor, Json specified_params)
    : descriptor_(descriptor), specified_(std::move(specified_params)) {
  const std::vector<Param>& declared = descriptor.params;
  values_.reserve(declared.size());
  for (const Param& param : declared) {
    const Json* value = param.role == Role::kInert ? nullptr : find_member(specified_, param.name);
    values_.push_back(value != nullptr ? value : &param.default_value);
  }
  std::vector<fw_value>& items = items_.emplace_front();
  std::vector<fw_string>& keys = keys_.emplace_front();
  items.reserve(declared.size());
  keys.reserve(declared.size());
  prepare_key_ = Digest().with_bytes(descriptor.name);
  for (size_t i = 0; i < declared.size(); ++i) {
    const Param& param = declared[i];
    if (!is_active(i)) values_[i] = &param.default_value;
    const Json& value = *values_[i];
    keys.push_back(sdk::lend(param.name));
    items.push_back(param.constraint.is_infinity(value)
                        ? fw_value{FW_VALUE_FLOAT, std::numeric_limits<double>::infinity()}
                        : convert_to_abi(value));
    // 1 differs from 1.0, but whether an integer is held as signed must not change the key.
    if (value.is_number_float() == param.default_value.is_number_float() &&
        value == param.default_value)
      continue;
    Digest& key = param.role == Role::kPrepare ? prepare_key_
                  : param.role == Role::kFit   ? chain_key_
                                               : key_;
    key = key.with(i).with_json(value);
  }
  chain_key_ = chain_key_.with(prepare_key_);
  key_ = key_.with(chain_key_);
  object_ = {FW_VALUE_OBJECT, 0, {}, items.size(), items.data(), keys.data()};
}

const Json& Params::operator[](std::string_view name) const {
  return *values_[descriptor_.find(name).value()];
}

bool Params::is_active(size_t index) const {
  const std::vector<Condition>& when = descriptor_.params[index].when;
  return std::all_of(when.begin(), when.end(), [&](const Condition& condition) {
    const Json& values = condition.values;
    return std::find(values.begin(), values.end(), *values_[condition.param]) != values.end();
  });
}

fw_value Params::convert_to_abi(const Json& json) {
  if (json.is_null()) return {FW_VALUE_NULL};
  if (json.is_boolean()) return {FW_VALUE_BOOL, json.get<bool>() ? 1.0 : 0.0};
  if (json.is_number()) {
    return {json.is_number_float() ? FW_VALUE_FLOAT : FW_VALUE_INT, json.get<double>()};
  }
  if (json.is_string()) return {FW_VALUE_STRING, 0, sdk::lend(json.get_ref<const std::string&>())};
  std::vector<fw_value>& items = items_.emplace_front();
  for (const Json& item : json) items.push_back(convert_to_abi(item));
  if (json.is_array()) return {FW_VALUE_LIST, 0, {}, items.size(), items.data()};
  std::vector<fw_string>& keys = keys_.emplace_front();
  for (const auto& entry : json.get_ref<const Json::object_t&>()) {
    keys.push_back(sdk::lend(entry.first));
  }
  return {FW_VALUE_OBJECT, 0, {}, items.size(), items.data(), keys.data()};
}

}  // namespace foldwise
