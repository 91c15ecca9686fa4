foreach(step headers exports layout abidiff)
  add_test(NAME abi_${step} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${step} $<TARGET_FILE:foldwise>)
endforeach()

# The C examples, built on the frozen headers alone, run on today's library.
add_library(v1_plugin MODULE ${PROJECT_SOURCE_DIR}/examples/plugins/centroids.c)
add_executable(v1_client ${PROJECT_SOURCE_DIR}/examples/c/search.c)
target_link_libraries(v1_plugin PRIVATE m)
target_link_libraries(v1_client PRIVATE $<TARGET_LINKER_FILE:foldwise>)
add_dependencies(v1_client foldwise)
set_target_properties(v1_plugin v1_client PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_SOURCE_DIR}/v1 BUILD_RPATH ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_test(NAME abi_v1_plugin COMMAND foldwise_cli check-plugin $<TARGET_FILE:v1_plugin>)
# PASS_REGULAR_EXPRESSION would ignore the exit status.
add_test(NAME abi_v1_client COMMAND bash -o pipefail -c "\"$@\" | grep '\"best_score\":0\\.9'" --
  $<TARGET_FILE:v1_client> ${PROJECT_SOURCE_DIR}/examples/data/penguins.csv
  ${CMAKE_CURRENT_SOURCE_DIR}/spec.json)
set_tests_properties(abi_v1_client PROPERTIES
  ENVIRONMENT FOLDWISE_PLUGIN_PATH=${CMAKE_CURRENT_BINARY_DIR})

foldwise_test(abi_sizes SOURCES sizes_test.cpp)
target_include_directories(test_abi_sizes PRIVATE v1)
