// Compiled against the frozen version 1 headers, so that sizeof gives what released callers pass.
#include <gtest/gtest.h>

#include "engine/plugin_host/registry/abi_sizes.hpp"

namespace foldwise {
namespace {

template <class Struct>
class AbiSizes : public ::testing::Test {};

using Structs =
    ::testing::Types<fw_attributes, fw_callbacks, fw_chain, fw_component, fw_estimator, fw_plugin,
                     fw_preparer, fw_recipe, fw_scorer, fw_state, fw_strategy, fw_transformer>;
TYPED_TEST_SUITE(AbiSizes, Structs);

TYPED_TEST(AbiSizes, TheVersion1SizeIsTheMinimum) {
  EXPECT_FALSE(has_version_1_members(TypeParam{.size = sizeof(TypeParam) - 1}));
  EXPECT_TRUE(has_version_1_members(TypeParam{.size = sizeof(TypeParam)}));
  EXPECT_TRUE(has_version_1_members(TypeParam{.size = sizeof(TypeParam) + sizeof(void*)}));
}

}  // namespace
}  // namespace foldwise
