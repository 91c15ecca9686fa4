# Never built. It puts in compile_commands.json, for clang-tidy and editors, the sources that only
# other builds compile.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/examples/*.c ${PROJECT_SOURCE_DIR}/examples/*.cpp
  ${PROJECT_SOURCE_DIR}/tests/fuzz/*.cpp)
list(FILTER sources EXCLUDE REGEX "/CMakeFiles/")
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/)
add_library(lint_only OBJECT EXCLUDE_FROM_ALL ${sources})
set_target_properties(lint_only PROPERTIES UNITY_BUILD OFF)
target_link_libraries(lint_only PRIVATE foldwise::sdk PkgConfig::xxhash)
target_compile_definitions(lint_only PRIVATE
  FOLDWISE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" PLUGIN_VERSION="${PROJECT_VERSION}")

add_test(NAME imports COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/imports.py)
