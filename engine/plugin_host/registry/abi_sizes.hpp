// The sizes that version 1 gave the structs that callers and plugins fill in.
//
// These structs may grow at their end, so a size check compares with this minimum and not with
// sizeof. A member that is added later may be read only if the struct's `size` covers it.
#pragma once

#include <foldwise/ext/attributes.h>
#include <foldwise/ext/chain.h>
#include <foldwise/ext/estimator.h>
#include <foldwise/ext/prepare.h>
#include <foldwise/ext/recipe.h>
#include <foldwise/ext/scorer.h>
#include <foldwise/ext/state.h>
#include <foldwise/ext/strategy.h>
#include <foldwise/ext/transformer.h>
#include <foldwise/foldwise.h>

#include <cstddef>

namespace foldwise {

template <class Struct>
constexpr size_t get_version_1_size() = delete;

#define FOLDWISE_VERSION_1_ENDS_AT(Struct, last_member)                 \
  template <>                                                           \
  constexpr size_t get_version_1_size<Struct>() {                       \
    return offsetof(Struct, last_member) + sizeof(Struct::last_member); \
  }
// NOLINTBEGIN(bugprone-sizeof-expression): the members are pointers
FOLDWISE_VERSION_1_ENDS_AT(fw_attributes, list)
FOLDWISE_VERSION_1_ENDS_AT(fw_callbacks, log)
FOLDWISE_VERSION_1_ENDS_AT(fw_chain, footprint)
FOLDWISE_VERSION_1_ENDS_AT(fw_component, data)
FOLDWISE_VERSION_1_ENDS_AT(fw_estimator, predict)
FOLDWISE_VERSION_1_ENDS_AT(fw_plugin, components)
FOLDWISE_VERSION_1_ENDS_AT(fw_preparer, fit_transform)
FOLDWISE_VERSION_1_ENDS_AT(fw_recipe, plan)
FOLDWISE_VERSION_1_ENDS_AT(fw_scorer, score)
FOLDWISE_VERSION_1_ENDS_AT(fw_state, release)
FOLDWISE_VERSION_1_ENDS_AT(fw_strategy, release)
FOLDWISE_VERSION_1_ENDS_AT(fw_transformer, columns)
// NOLINTEND(bugprone-sizeof-expression)
#undef FOLDWISE_VERSION_1_ENDS_AT

template <class Struct>
bool has_version_1_members(const Struct& value) {
  return value.size >= get_version_1_size<Struct>();
}

}  // namespace foldwise
