add_library(faulty_plugin MODULE faulty.cpp)
target_link_libraries(faulty_plugin PRIVATE foldwise::sdk)
target_compile_options(faulty_plugin PRIVATE -O0)
set_target_properties(faulty_plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

foldwise_test(conformance SOURCES conformance_test.cpp LINKS test_support)
target_compile_definitions(test_conformance PRIVATE FAULTY_PLUGIN="$<TARGET_FILE:faulty_plugin>")
add_dependencies(test_conformance faulty_plugin foldwise_cli)

foreach(cpu best baseline)
  add_test(NAME own_plugins_conform_${cpu}
    COMMAND foldwise_cli check-plugin ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${FOLDWISE_PLUGIN_SUBDIR})
  set_tests_properties(own_plugins_conform_${cpu} PROPERTIES ENVIRONMENT FOLDWISE_CPU=${cpu})
endforeach()
