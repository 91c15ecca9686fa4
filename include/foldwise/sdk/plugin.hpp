// Turns plain classes into a plugin: FOLDWISE_PLUGIN("name", "1.0", First, Second).
//
// Every class has `static constexpr manifest`: JSON text, or a std::array of parts to merge. What
// else it defines decides what it is; brackets mark the optional. Report a failure by throwing.
//
// An estimator:
//   static T fit(Params, const Dataset&, const Context&), or a constructor that takes those
//   void predict(const Matrix&, const Predictions&, const Context&) const
//   [static void fit_chain(const Members&, const Fold&, [const Prepared&,] const Context&)]
//   [static Prepared prepare(Params, const Fold&, const Context&)], with Prepared::bytes()
//   [static size_t footprint(Params, const Dataset&)]
// A transformer:
//   static fit as above, or
//     static T fit_transform(Params, const Dataset&, const Output&, const Context&)
//   [static Prepared prepare(Params, const Dataset&, const Context&)], with Prepared::bytes();
//     fit_transform then takes a const Prepared& after the Dataset
//   void transform(const Matrix&, const Output&, const Context&) const
//   [void columns(const Shape& input, const Columns&) const], else one number for each input
// Either of those:
//   template <class Archive> void state(Archive&), as in archive.hpp
//   [void restore(const Shape&)], which checks a loaded state and rebuilds its lookups
//   [static constexpr uint32_t state_version]
//   [void attributes(const Attributes&) const]
// A strategy:
//   T(Params, const fw_search_info&, const Context&)
//   void ask(Batch&, const Context&)
//   [void tell(const fw_observation&)]
// A scorer:
//   static double score(span truth, const fw_predictions&, span weights, size_t positive_class)
// A recipe:
//   static std::string plan(std::string_view request)
#pragma once

#include <array>
#include <foldwise/sdk/interfaces.hpp>
#include <string>
#include <string_view>

namespace foldwise::sdk {

template <class T>
const void* find_extension(const fw_component* /*component*/, const char* wanted) {
  const std::string_view name = wanted;
  if constexpr (requires { &T::predict; }) {
    if (name == FW_EXT_ESTIMATOR) return &interfaces::Estimator<T>::table;
  }
  if constexpr (requires { &T::transform; }) {
    if (name == FW_EXT_TRANSFORMER) return &interfaces::Transformer<T>::table;
    if constexpr (requires { &T::prepare; }) {
      if (name == FW_EXT_PREPARE) return &interfaces::Preparer<T>::table;
    }
  }
  if constexpr (requires(T model, Writer writer) { model.state(writer); }) {
    if (name == FW_EXT_STATE) return &interfaces::State<T>::table;
  }
  if constexpr (requires { &T::fit_chain; }) {
    if (name == FW_EXT_CHAIN) return &interfaces::Chain<T>::table;
  }
  if constexpr (requires { &T::attributes; }) {
    if (name == FW_EXT_ATTRIBUTES) return &interfaces::Learned<T>::table;
  }
  if constexpr (requires { &T::score; }) {
    if (name == FW_EXT_SCORER) return &interfaces::Scorer<T>::table;
  }
  if constexpr (requires { &T::plan; }) {
    if (name == FW_EXT_RECIPE) return &interfaces::Recipe<T>::table;
  }
  if constexpr (requires { &T::ask; }) {
    if (name == FW_EXT_STRATEGY) return &interfaces::Strategy<T>::table;
  }
  return nullptr;
}

inline std::string manifest_text(const char* whole) {
  return whole;
}

inline std::string manifest_text(std::span<const char* const> parts) {
  std::string text = "[";
  for (const char* part : parts) text.append(text.size() > 1 ? "," : "").append(part);
  return text + "]";
}

// The class as a component, for a plugin's list or for fw_engine_register.
template <class T>
const fw_component* component() {
  static const std::string manifest = manifest_text(T::manifest);
  static const fw_component described{sizeof(fw_component), manifest.c_str(), find_extension<T>,
                                      nullptr};
  return &described;
}

template <class... Components>
const fw_plugin* plugin(const char* name, const char* version) {
  static const std::array components{component<Components>()...};
  static const fw_plugin described{sizeof(fw_plugin), FW_ABI_VERSION,    name,
                                   version,           components.size(), components.data()};
  return &described;
}

}  // namespace foldwise::sdk

#define FOLDWISE_PLUGIN(name, version, ...)                   \
  extern "C" const fw_plugin* foldwise_plugin(void) {         \
    return foldwise::sdk::plugin<__VA_ARGS__>(name, version); \
  }
